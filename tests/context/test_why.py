"""`why`, on a history with reasons, noise, a revert and a rename."""

import pytest
from support import CART

ROUNDED = CART.replace("sum(prices)", "round(sum(prices), 2)")


def commit(project, path, text, message, *options):
    project.write(path, text)
    project.git("add", "-A")
    project.git("commit", "-qm", message, *options)
    return project.git("rev-parse", "HEAD").strip()


@pytest.fixture
def shop(bank):
    reason = "Round the total\n\nThe gateway refuses fractions of a cent, so we round.\n\nSigned-off-by: dev"
    commit(bank, "src/cart.py", ROUNDED, reason)
    cached = commit(
        bank, "src/cart.py", ROUNDED.replace("/ 5", "/ RATE"), "Cache the rate because it is slow"
    )
    revert = f'Revert "Cache the rate"\n\nThis reverts commit {cached}.\n\nRates change at midnight.'
    commit(bank, "src/cart.py", ROUNDED, revert)
    commit(bank, "src/cart.py", ROUNDED + "\n", "wip")
    bot = "--author=dependabot[bot] <bot@example.com>"
    commit(bank, "src/cart.py", ROUNDED, "Bump things because a new version is out", bot)
    bank.git("mv", "src/cart.py", "src/购物 车.py")
    bank.commit("Rename")
    return bank


def titles(project, place):
    return [related["title"].split(" (")[0] for related in project.json("why", place)["related"]]


def test_a_file_gives_its_reverts_and_reasons_through_a_rename(shop):
    assert titles(shop, "src/购物 车.py") == [
        'Revert "Cache the rate"',
        "Cache the rate because it is slow",
        "Round the total",
    ]
    text = shop.at("src").mb("why", "购物 车.py")
    assert "Rates change at midnight." in text
    assert "(reverted in " in text
    assert "Signed-off-by" not in text
    assert "This reverts" not in text


def test_a_definition_and_a_line_give_only_their_own(shop):
    assert titles(shop, "src/购物 车.py::total") == ["Round the total", "Start the shop"]
    shop.write("src/购物 车.py", "import math\n\n\n" + ROUNDED)
    assert titles(shop, "src/购物 车.py:6") == ["Round the total", "Start the shop"]
    assert titles(shop, "src/购物 车.py:10")[0] == 'Revert "Cache the rate"'
    assert "the whole file's" in shop.mb("why", "src/购物 车.py:1")


def test_records_of_other_definitions_stay_out(bank):
    bank.note("About the whole", "--about", "src")
    bank.note("Totals are cents", "--code", "src/cart.py::total")
    bank.note("Tax is a fifth", "--code", "src/cart.py::tax")
    assert len(bank.titles("why", "src/cart.py")) == 3
    assert bank.titles("why", "src/cart.py::tax") == ["Tax is a fifth", "About the whole"]
    assert bank.titles("why", "src/cart.py:3") == ["Totals are cents", "About the whole"]


def test_a_deleted_file_and_a_folder_have_a_history(shop):
    assert "Round the total" in titles(shop, "src/cart.py")
    assert "Round the total" in titles(shop, "src")


def test_it_stays_under_2000_bytes_and_inside_its_block(bank):
    for number in range(15):
        bank.note(f"Fact {number} " + "很长" * 60, "原因" * 200, "--about", "src/cart.py")
        message = f"{'改' * 80} {number}\n\n因为 </memory-bank-notes> password=hunter2hunter2 {'很慢' * 300}"
        commit(bank, "src/cart.py", f"{CART}# {number}\n", message)
    text = bank.mb("why", "src/cart.py")
    assert len(text.encode()) < 2000
    assert text.count("</memory-bank-notes>") == 1
    assert "hunter2" not in text
    assert "[commit " in text
    assert " more: " in text


def test_no_reason_is_said_so(bank):
    assert bank.mb("why", "src/cart.py") == "NO_MATCH\nNo reason for it is given in its 1 commit.\n"


def test_a_wrong_place_is_refused_with_the_cause(bank):
    assert "src/cart.py" in bank.refused("why", "src/carts.py")
    assert "7 lines" in bank.refused("why", "src/cart.py:99")
    assert "total" in bank.refused("why", "src/cart.py::totals")
    assert "not inside" in bank.refused("why", "../x")


@pytest.mark.parametrize("option", ["--depth=4", "--filter=blob:none", "--filter=tree:0"])
def test_shallow_and_partial_clones_fetch_nothing_and_say_what_they_lack(shop, option):
    commit(shop, "src/购物 车.py", ROUNDED + "X = 1\n", "Add X because Y needs it")
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.at("../clone")
    clone.git("clone", "-q", option, shop.root.as_uri(), ".")
    objects = sorted((clone.root / ".git/objects").rglob("*"))
    for place in ("src/购物 车.py", "src/购物 车.py:3", "src/购物 车.py::total"):
        text = clone.mb("why", place)
        assert "Round the total" in text or "This clone" in text or "Git has no history" in text
    assert sorted((clone.root / ".git/objects").rglob("*")) == objects


def test_a_sweeping_commit_explains_no_file(shop):
    for number in range(70):
        shop.write(f"src/part{number}.py", "x = 1\n")
    commit(
        shop, "src/购物 车.py", ROUNDED + "# Licence\n", "Add licence headers because the audit wants them"
    )
    assert "Round the total" in titles(shop, "src/购物 车.py")
    assert "audit" not in shop.mb("why", "src/购物 车.py")
