"""Back, reload, a double click and a restart, in real Chromium and Firefox."""

import os
from contextlib import suppress

import pytest
from clients import browsers
from history.samples import converse
from selenium.common.exceptions import WebDriverException
from support import clean_environment
from web.demo import serving

RULES = ("Always keep dates in UTC.", "Never commit generated files.", "Always run the linter before a push.")
ALERT = '[role="alert"]'


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def start_browser(request, tmp_path_factory):
    """Each kind is started once, in a home of its own."""
    drivers = {}

    def start(keeps_pages):
        if keeps_pages not in drivers:
            env = clean_environment(tmp_path_factory.mktemp("browser"), os.environ)
            drivers[keeps_pages] = getattr(browsers, request.param)(env, keeps_pages)
            drivers[keeps_pages].set_window_size(500, 750)
        return browsers.Tab(drivers[keeps_pages])

    yield start
    for driver in drivers.values():
        driver.quit()


@pytest.fixture
def tab(start_browser):
    return start_browser(keeps_pages=True)


@pytest.fixture
def forgetful_tab(start_browser):
    """Back fetches the page anew, as it does once the browser has dropped its copy."""
    return start_browser(keeps_pages=False)


@pytest.fixture
def address(bank):
    with serving(bank) as address:
        yield address


def text_of(bank, record):
    return bank.json("show", record)["text"]


def edit_while_an_agent_appends(bank, address, tab):
    record = bank.note("Deploys", "One")
    tab.open(f"{address}edit?id={record}")
    tab.type("text", "One, mine")
    tab.click("Timeline")
    bank.mb("set", record, "--append", "Theirs")
    tab.back()
    return record


def test_edit_then_append_then_back_then_save_keeps_both(bank, address, tab):
    record = edit_while_an_agent_appends(bank, address, tab)
    assert tab.values("text") == ["One, mine"]
    tab.click("Save")
    assert "Saved." not in tab.text and "Theirs" in text_of(bank, record)
    assert tab.is_in_view(ALERT)
    assert "- Theirs" in tab.text and "+ One, mine" in tab.text and tab.values("text") == ["One, mine"]
    tab.type("text", "One, mine\nTheirs")
    tab.click("Save")
    assert "Saved." in tab.text and text_of(bank, record).endswith("One, mine\nTheirs")


def test_a_page_fetched_anew_takes_no_text_that_was_typed_on_an_older_version(bank, address, forgetful_tab):
    record = edit_while_an_agent_appends(bank, address, forgetful_tab)
    assert forgetful_tab.values("text") == ["One\n\nTheirs"]
    forgetful_tab.click("Save")
    assert "Theirs" in text_of(bank, record)


def test_a_reload_of_the_editor_overwrites_nothing(bank, address, tab):
    record = bank.note("Deploys", "One")
    tab.open(f"{address}edit?id={record}")
    tab.type("text", "Mine")
    bank.mb("set", record, "--append", "Theirs")
    tab.reload()
    tab.click("Save")
    assert "Theirs" in text_of(bank, record)


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_promote_then_back_puts_the_wording_on_no_other_candidate(bank, address, start_browser, keeps_pages):
    converse(bank, *RULES)
    tab = start_browser(keeps_pages)
    tab.open(f"{address}review")
    _first, *others = tab.values("title")
    tab.type("title", "My wording")
    tab.type("text", "My reason")
    tab.click("Promote")
    tab.back()
    assert tab.values("title") == (["My wording", *others] if keeps_pages else others)
    assert tab.values("text")[-2:] == ["", ""]
    tab.click("Promote")
    assert bank.titles("list", "--type", "lesson").count("My wording") == 1
    assert len(bank.json("reconcile")["candidates"]) == (2 if keeps_pages else 1)


@pytest.mark.parametrize("gap", [0, 0.15])
def test_a_double_click_on_supersede_makes_one_successor(bank, address, tab, gap):
    old = bank.note("Totals are floats")
    tab.open(f"{address}record?id={old}")
    tab.unfold("Supersede with a new record")
    tab.type("title", "Totals are cents")
    tab.double_click("Supersede", gap)
    assert "The old record is kept" in tab.text
    assert len(list(bank.bank.glob("notes/*.md"))) == 2


@pytest.mark.parametrize("gap", [0, 0.15])
def test_a_double_click_does_not_press_what_comes_under_the_pointer(bank, address, tab, gap):
    bank.plan("Refunds", "one", "two")
    tab.open(f"{address}plans")
    tab.double_click("one", gap)
    tab.reload()
    assert bank.states() == {"one": "done", "two": "open"}


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_reload_and_back_add_nothing_twice(bank, address, start_browser, keeps_pages):
    tab = start_browser(keeps_pages)
    tab.open(f"{address}add")
    tab.type("title", "Cents")
    tab.click("Save")
    tab.reload()
    tab.back()
    if tab.values("title") != [""]:  # the browser's own copy, and not a new form
        tab.click("Save")
    assert bank.titles("list") == ["Cents"]


@pytest.mark.parametrize("keeps_pages", [True, False])
def test_words_that_were_not_sent_are_there_after_back(address, start_browser, keeps_pages):
    tab = start_browser(keeps_pages)
    tab.open(f"{address}add")
    tab.type("text", "Half a thought")
    tab.click("Timeline")
    tab.back()
    assert tab.values("text") == ["Half a thought"]


def test_private_parts_keep_their_places_in_a_conflict(bank, address, tab):
    saved = bank.json("note", "Hosts", "Staging:\n<private>wombat</private>\nEnd")
    tab.open(f"{address}edit?id={saved['id']}")
    mine = tab.values("text")[0] + "!"
    tab.type("text", mine)
    bank.edit(saved["path"], "Staging:", "Live:\n<private>walrus</private>\nStaging:")
    tab.click("Save")
    assert not [word for word in ("wombat", "walrus") if word in tab.driver.page_source]
    theirs = [line.text[2:] for line in tab.driver.find_elements("css selector", ".differences .theirs")]
    tab.type("text", "\n".join([*theirs[:2], mine]))
    tab.click("Save")
    assert bank.read(saved["path"]).endswith(
        "Live:\n<private>walrus</private>\nStaging:\n<private>wombat</private>\nEnd!\n"
    )


def test_it_still_holds_confirms_only_the_code_that_was_shown(bank, address, tab):
    record = bank.note("Tax is a fifth", "--code", "src/cart.py::tax")
    bank.edit("src/cart.py", "/ 5", "// 5")
    tab.open(f"{address}record?id={record}")
    bank.edit("src/cart.py", "// 5", "// 4")
    tab.click("It still holds")
    assert "Nothing was confirmed" in tab.text and "// 4" in tab.text and tab.is_in_view(".notice")
    assert bank.json("show", record)["stale"]
    tab.click("It still holds")
    assert not bank.json("show", record)["stale"]


def test_typed_text_outlives_a_restart(bank, tab):
    record = bank.note("Deploys", "One")
    with serving(bank) as address:
        tab.open(f"{address}edit?id={record}")
        tab.type("text", "An hour's work\n第二行")
    with serving(bank) as address:
        tab.click("Save")
        assert tab.find("h1").text == "Not saved yet" and "An hour's work" not in text_of(bank, record)
        assert (
            tab.find(".card").value_of_css_property("border-top-width") == "1px"
        )  # the policy lets its style in
        tab.type("_address", address)
        tab.click("Send it again")
        assert "Saved." in tab.text and text_of(bank, record).endswith("An hour's work\n第二行")


def test_text_that_was_sent_while_nothing_listened_is_there_after_back(bank, tab):
    with serving(bank) as address:
        tab.open(f"{address}add")
        tab.type("title", "An hour's work")
    with suppress(WebDriverException):  # a driver may report the browser's error page
        tab.click("Save")
    with serving(bank) as address:
        tab.back()
        tab.click("Save")
        tab.type("_address", address)
        tab.click("Send it again")
    assert bank.titles("list") == ["An hour's work"]


def test_a_refused_form_far_down_comes_back_filled_and_in_view(bank, address, tab):
    record = bank.note("Deploys", "\n\n".join(["A long record."] * 60))
    tab.open(f"{address}record?id={record}")
    tab.unfold("Supersede with a new record")
    tab.type("title", "Cents")
    tab.type("code", "nowhere.py")
    tab.click("Supersede")
    assert tab.wait(lambda: tab.is_in_view(ALERT))
    assert tab.values("title") == ["Cents"]
