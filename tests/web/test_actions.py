"""The page's actions and views over HTTP, with the command line as the witness."""

import html
import re

import pytest
from history.samples import ERROR, converse
from support import fill, snapshot
from web.demo import furnish


@pytest.fixture
def view(ask):
    """Opens a view, and gives its HTML."""

    def view(address):
        status, body = ask(address)
        assert status == 200, body
        return body

    return view


@pytest.fixture
def submit(ask):
    """Sends a form, and gives the words of the view that it leads to."""

    def submit(action, /, **form):
        status, body = ask(action, form, follow=True)
        assert status == 200, body
        return words(body)

    return submit


@pytest.fixture
def refused(bank, ask):
    """Sends a form that must change nothing, and gives the words of the refusal."""

    def refused(action, /, **form):
        before = snapshot(bank.root, bank.home, skip=(".local", ".git"))
        status, body = ask(action, form)
        assert status == 400, body
        assert snapshot(bank.root, bank.home, skip=(".local", ".git")) == before
        return words(body)

    return refused


def words(body):
    main = body.partition("<main")[2].partition(">")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", main)).split())


def edit_form(body):
    """The editor's fields, as a browser would send them."""
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', body)
    text = re.search(r"(?s)<textarea[^>]*>\n(.*)</textarea>", body)[1]
    text = re.sub(r"\r?\n", "\r\n", text)
    return {name: html.unescape(value) for name, value in [*hidden, ("text", text)]}


def with_text(form, old, new):
    assert old in form["text"]
    return form | {"text": form["text"].replace(old, new)}


def candidates(bank):
    return {candidate["kind"]: candidate["id"] for candidate in bank.json("reconcile")["candidates"]}


def state_a_rule_and_fix_a_failure(bank):
    fix = [("fail", "pytest", ERROR), ("pass", "pip install psycopg2"), ("pass", "pytest")]
    converse(bank, "Always keep dates in UTC.", *fix)


def test_edit_changes_only_what_was_typed(bank, view, submit):
    saved = bank.json("note", "Deploys", "Step one.\n<private>wombat</private>\nStep two.")
    before = (bank.root / saved["path"]).read_bytes()
    editor = view(f"edit?id={saved['id']}")
    assert "wombat" not in editor

    said = submit("edit", **with_text(edit_form(editor), "Step two", "第二步 & <more>"))

    assert "Saved." in said and "第二步" in said
    assert (bank.root / saved["path"]).read_bytes() == before.replace(b"Step two", "第二步 & <more>".encode())
    assert bank.titles("search", "第二步") == ["Deploys"]


def test_edit_keeps_both_sides_of_a_conflict(bank, ask, view, submit):
    saved = bank.json("note", "Deploys", "Step one.\nStep two.")
    mine = with_text(edit_form(view(f"edit?id={saved['id']}")), "Step two", "Mine")
    bank.edit(saved["path"], "Step one", "Theirs")

    status, conflict = ask("edit", mine)

    assert status == 409
    assert "Theirs" in words(conflict)
    assert "Theirs.\nStep two." in bank.json("show", saved["id"])["text"]
    submit("edit", **with_text(edit_form(conflict), "Step one", "Theirs"))
    assert "Theirs.\nMine." in bank.json("show", saved["id"])["text"]


def test_edit_refuses_an_empty_text(bank, view, refused):
    form = edit_form(view(f"edit?id={bank.note('Deploys')}"))
    assert "empty" in refused("edit", **form | {"text": ""})


def test_supersede_saves_the_new_record_and_keeps_the_old(bank, submit):
    old = bank.note("Totals are floats", "--type", "pattern")
    fields = {"text": "Floats drift.", "type": "pattern", "tags": "billing,money"}

    said = submit("supersede", id=old, title="Money is in cents", code="src/cart.py::tax, src", **fields)

    [new] = bank.json("list")["hits"]
    assert new["id"] in said and "Floats drift." in said
    assert (new["title"], new["type"]) == ("Money is in cents", "pattern")
    assert new["tags"] == ["billing", "money"]
    assert [cited.rstrip("/") for cited in new["code"]] == ["src/cart.py::tax", "src"]
    assert bank.json("show", old)["status"] == "superseded"


def test_supersede_keeps_a_private_record_private(bank, submit):
    old = bank.note("My shortcut", "--private")
    submit("supersede", id=old, title="My better shortcut", type="note")
    assert [(hit["title"], hit["scope"]) for hit in bank.json("list")["hits"]] == [
        ("My better shortcut", "private")
    ]


def test_a_refused_supersede_gives_back_what_was_typed(bank, refused):
    old = bank.note("Totals are floats")
    assert "A long reason" in refused("supersede", id=old, title="", text="A long reason")
    assert "src/gone.py" in refused("supersede", id=old, title="Cents", code="src/gone.py")


def test_confirm_makes_a_stale_record_fresh(bank, view, submit):
    record = bank.note("Tax is a fifth", "--code", "src/cart.py::tax")
    bank.edit("src/cart.py", "/ 5", "// 5")
    assert "src/cart.py::tax code changed" in words(view(f"record?id={record}"))

    said = submit("confirm", id=record)

    assert "Confirmed" in said and "unchanged" in said
    assert not bank.json("show", record)["stale"]


def test_confirm_refuses_when_the_code_is_gone(bank, refused):
    record = bank.note("Tax is a fifth", "--code", "src/cart.py::tax")
    (bank.root / "src/cart.py").unlink()
    assert "supersede" in refused("confirm", id=record)


def test_task_adds(bank, submit):
    assert "Upgrade the SDK" in submit("task", action="add", text="Upgrade the SDK")
    assert bank.states() == {"Upgrade the SDK": "open"}


def test_task_moves_through_every_state(bank, submit):
    first, _ = bank.plan("Refunds", "one", "two")["ids"]
    states = {"doing": "doing", "pause": "paused", "skip": "skipped", "done": "done", "open": "open"}
    for action, state in states.items():
        assert "Plans and tasks" in submit("task", action=action, id=first)
        assert bank.states() == {"one": state, "two": "open"}


def test_task_refuses_an_empty_text_and_an_unknown_action(bank, refused):
    [task] = bank.plan("Refunds", "one")["ids"]
    refused("task", action="add", text=" ")
    refused("task", action="delete", id=task)


@pytest.mark.parametrize(("checkbox", "scope"), [({}, "team"), ({"private": "on"}, "private")])
def test_promote_turns_a_candidate_into_a_record(bank, submit, checkbox, scope):
    state_a_rule_and_fix_a_failure(bank)
    rule = candidates(bank)["rule"]

    submit("promote", id=rule, title="Dates are UTC", text="Shops span zones.", type="pattern", **checkbox)

    [record] = bank.json("list", "--type", "pattern")["hits"]
    assert (record["title"], record["scope"]) == ("Dates are UTC", scope)
    assert "Shops span zones." in bank.json("show", record["id"])["text"]
    assert list(candidates(bank)) == ["fix"]


def test_dismiss_drops_a_candidate_for_good(bank, submit):
    state_a_rule_and_fix_a_failure(bank)

    # The button belongs to the form for promoting, so a browser sends those fields too.
    said = submit("dismiss", id=candidates(bank)["rule"], title="Dates are UTC", type="lesson")

    assert "Dismissed" in said
    bank.mb("capture")
    assert list(candidates(bank)) == ["fix"]
    assert bank.titles("list", "--type", "lesson") == []


def test_capture_reads_conversations_when_asked(bank, view, submit):
    submit("setup", mode="strict")
    state_a_rule_and_fix_a_failure(bank)
    assert "Nothing is waiting" in view("review")

    assert "Always keep dates in UTC." in submit("capture")

    assert set(candidates(bank)) == {"rule", "fix"}
    assert len(bank.titles("list", "--type", "conversation")) == 1


def test_setup_turns_capture_off_and_on_for_this_user_only(bank, view, submit, refused):
    submit("setup", mode="off")
    assert 'value="off" checked' in view("setup")
    assert "turned off" in bank.refused("capture")
    assert "turned off" in refused("capture")
    assert bank.git("status", "--porcelain") == ""

    submit("setup", mode="auto")
    bank.mb("capture")
    refused("setup", mode="sometimes")


def test_setup_says_when_the_project_overrules_it(bank, submit):
    bank.write(".env", "MB_AUTO_CAPTURE=off\n")
    assert "stays off" in submit("setup", mode="auto")
    assert "turned off" in bank.refused("capture")


def test_daily_writes_a_private_page(bank, submit):
    bank.mb("done", "Rounded the totals")
    assert "The day's page" in submit("daily")
    [page] = bank.json("list", "--type", "daily")["hits"]
    assert page["scope"] == "private"
    assert "Rounded the totals" in bank.json("show", page["id"])["text"]


def test_map_measures_the_codebase(bank, submit):
    assert "Mapped" in submit("map")
    pages = {hit["path"] for hit in bank.json("list", "--type", "map")["hits"]}
    again = bank.json("map")
    assert pages == set(again["paths"])
    assert again["changed"] == []


def test_an_unknown_id_is_refused(ask, refused):
    form = {"id": "nothing0", "title": "A title", "text": "A text", "action": "done"}
    for action in ("edit", "supersede", "confirm", "task", "promote", "dismiss"):
        assert "nothing0" in refused(action, **form), action
    for name in ("record", "edit"):
        assert ask(f"{name}?id=nothing0")[0] == 404


def test_what_an_action_said_is_shown_once(view, submit):
    assert "Added." in submit("task", action="add", text="Upgrade the SDK")
    assert "Added." not in view("plans")


def test_every_view_of_an_empty_bank(view):
    expected = {
        "": "No session has been closed yet.",
        "records": "Records",
        "plans": "No plan is open.",
        "timeline": "appears here",
        "map": "Measure the codebase",
        "review": "Nothing is waiting.",
        "agent": "None yet.",
        "setup": "Claude Code",
    }
    for address, phrase in expected.items():
        assert phrase in words(view(address)), address
    assert "{" in view("style.css")


def test_every_view_of_a_full_bank(bank, view):
    furnish(bank)
    expected = {
        "": ["Add the refund endpoint", "2 of 4", "In beta", "1 Stale records"],
        "records?q=webhooks": ["Payment webhooks are retried"],
        "record?id=ADR-001": ["Floats drifted", "return sum(prices)", "Linked from api Payment webhooks"],
        "edit?id=ADR-001": ["Type decision", "Floats drifted"],
        "plans": ["Partial refunds", "Send the refund receipt", "Upgrade the payment SDK"],
        "timeline": ["Refunds are modelled and stored", "Checkout work"],
        "map?id=.memory-bank/codebase/architecture.md": ["orders"],
        "review": ["Always keep dates in UTC.", "psycopg2"],
        "agent": ["Never edit an applied migration", "shares payment, webhook"],
        "agent?q=why+are+payment+webhooks+retried": ["chosen Payment webhooks"],
        "setup": [".claude/projects", "Health 1 Stale records"],
    }
    for address, phrases in expected.items():
        shown = words(view(address))
        assert [phrase for phrase in phrases if phrase not in shown] == [], address


def test_records_are_filtered(bank, view):
    bank.note("Walrus", "--type", "obstacle")
    bank.note("Wombat", "--tags", "billing")
    bank.note("Weasel", "--private")
    bank.write(".memory-bank/notes/old.md", "---\ncreated: 2020-01-01\n---\n# Whale\n")
    bank.write(".memory-bank/notes/expired.md", "---\nexpires: 2020-01-01\n---\n# Wolf\n")
    expected = {
        "q=&type=&tag=": {"Walrus", "Wombat", "Weasel", "Whale"},
        "q=whale": {"Whale"},
        "type=obstacle": {"Walrus"},
        "tag=billing": {"Wombat"},
        "scope=private": {"Weasel"},
        "since=7d": {"Walrus", "Wombat", "Weasel"},
        "q=wolf": set(),
        "q=wolf&archived=on": {"Wolf"},
    }
    for query, titles in expected.items():
        shown = words(view(f"records?{query}"))
        assert set(re.findall("Walrus|Wombat|Weasel|Whale|Wolf", shown)) == titles, query


def test_paging_shows_each_record_once(bank, view):
    fill(bank, 70)
    pages = [view(f"records?page={number}") for number in (1, 2, 3)]
    numbers = [int(number) for page in pages for number in re.findall(r">Widget (\d+) ", page)]
    assert sorted(numbers) == list(range(70))
    assert ['rel="next"' in page for page in pages] == [True, True, False]


@pytest.mark.parametrize("address", ["", "setup"])
def test_health_sums_up_stale_records_and_leads_to_their_screen(bank, view, address):
    for title in ("Tax is rounded once", "Tax is a fifth"):
        bank.note(title, "Why.", "--code", "src/cart.py::tax")
    bank.edit("src/cart.py", "/ 5", "// 5")
    page = view(address)
    assert re.search(r'>2</span> <a href="[^"]*/stale">', page)
    assert "memory-bank confirm" not in page
