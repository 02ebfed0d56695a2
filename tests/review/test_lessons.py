"""What is drafted as a candidate lesson, what is dropped, and when the brief says so."""

import json

import pytest
from history.samples import ERROR, converse

from memory_bank.history.events import Event
from memory_bank.history.evidence import no_evidence
from memory_bank.history.gathering import Gatherer
from memory_bank.history.leads import leads_in, stored_leads
from memory_bank.history.stated_rules import requests_in, rules_in

MISSING = "ModuleNotFoundError: No module named 'psycopg2'"
EDIT_LOOP = [("fail", "pytest", ERROR), ("edit", "src/cart.py"), ("pass", "pytest")]


def leads_of(*events):
    evidence = no_evidence()
    gatherer = Gatherer(evidence, ["/shop"], "/shop", "/home/ann")
    for event in events:
        gatherer.add(event, 1_700_000_000)
    return list(leads_in(evidence))


def fails(command):
    return Event("command", command, failed=True, output=ERROR)


def passes(command):
    return Event("command", command, failed=False)


def candidates(bank):
    return bank.json("reconcile")["candidates"]


def commit(bank, message):
    bank.write("src/changing.txt", message)
    bank.commit(message)


@pytest.mark.parametrize(
    ("then", "cure"),
    [
        ([passes("pip install psycopg2"), passes("pytest")], "`pip install psycopg2` before `pytest`"),
        ([passes("uv sync | tail -3"), passes("pytest")], "`uv sync` before `pytest`"),
        ([passes("make build"), passes("ruff check"), passes("pytest")], "`make build` before `pytest`"),
        ([passes("export PYTHONPATH=lib"), passes("pytest")], "`export PYTHONPATH=lib` before `pytest`"),
        (
            [passes("uv lock"), fails("pytest"), passes("uv sync"), passes("pytest")],
            "`uv sync` before `pytest`",
        ),
        (
            [Event("edit", "cart.py"), fails("pytest"), passes("uv sync"), passes("pytest")],
            "`uv sync` before `pytest`",
        ),
        ([Event("edit", "pyproject.toml"), passes("uv sync"), passes("pytest")], "`uv sync` before `pytest`"),
        ([passes("DB=sqlite pytest")], "it as `DB=sqlite pytest`"),
        ([passes("pytest --no-db")], "it as `pytest --no-db`"),
        ([passes("pytest --db sqlite")], "it as `pytest --db sqlite`"),
        ([passes("uv run pytest")], "it as `uv run pytest`"),
        ([passes("uv sync && pytest")], "it as `uv sync && pytest`"),
    ],
)
def test_a_cure_is_worded_as_the_error_and_what_cured_it(then, cure):
    [lead] = leads_of(fails("pytest"), *then)
    assert (lead.kind, lead.gist, lead.text) == ("fix", MISSING, f"`{MISSING}` was cured by running {cure}")


@pytest.mark.parametrize(
    "then",
    [
        [],
        [passes("pytest")],
        [Event("edit", "cart.py"), passes("pytest")],
        [Event("edit", "cart.py"), passes("make build"), passes("pytest --no-db")],
        [passes("sed -i s/a/b/ cart.py"), passes("pytest")],
        [passes("sed -i s/a/b/ cart.py && pytest")],
        [passes("cat > cart.py <<EOF\nx = 1\nEOF"), passes("pytest")],
        [passes("python - <<EOF\nprint(1)\nEOF"), passes("pytest")],
        [passes("npm run format"), passes("pytest")],
        [passes("git stash"), passes("pytest")],
        [passes("curl localhost"), passes("mypy ."), passes("pytest")],
        [passes("pytest -q")],
        [passes("pytest --ignore=tests/db")],
        [passes("pytest --force")],
        [passes("cd api && pytest")],
        [passes("./deploy.sh"), *[passes("ls")] * 20, passes("pytest")],
    ],
)
def test_what_is_no_cure(then):
    [lead] = leads_of(fails("pytest"), *then)
    assert lead.kind in ("edit", "error")


def test_the_first_releases_edit_loops_are_not_read_as_cures():
    edited = "`pytest` failed with `Boom`; it passed after editing cart.py"
    cured = "`pytest` failed with `Boom`; it passed after running `uv sync`"
    stored = json.dumps([["fix", text, "Boom", text, 1, "key"] for text in (edited, cured)])
    assert [lead.kind for lead in stored_leads(stored)] == ["edit", "fix"]


def test_an_error_with_no_cure_is_a_candidate_once_it_recurs(bank):
    converse(bank, "Run the suite", *EDIT_LOOP, *EDIT_LOOP, ago=9000)
    converse(bank, "Load the settings", ("fail", "pytest", ERROR.replace("psycopg2", "yaml")), ago=5000)
    assert candidates(bank) == []
    converse(bank, "Make the report", ("fail", "python report.py", ERROR))
    [candidate] = candidates(bank)
    assert (candidate["kind"], candidate["ready"], candidate["sources"]) == ("error", True, 2)
    bank.mb("promote", candidate["id"], "Install the binary wheel")
    assert bank.titles("list", "--type", "obstacle") == ["Install the binary wheel"]


def test_an_error_recurs_at_another_line(bank):
    for place in ("cart.go:10:2", "tax.go:99:7"):
        converse(bank, "Lint it", ("fail", "make lint", f"{place}: return value is not checked (errcheck)"))
    assert [candidate["sources"] for candidate in candidates(bank)] == [2]


def test_dismissing_one_error_does_not_hide_a_similar_one(bank):
    cure = [("pass", "uv sync"), ("pass", "pytest")]
    converse(bank, "Run the suite", ("fail", "pytest", ERROR), *cure, ago=9000)
    bank.mb("reconcile", "--dismiss", candidates(bank)[0]["id"])
    converse(bank, "Run it again", ("fail", "pytest", ERROR), *cure, ago=5000)
    converse(bank, "And again", ("fail", "pytest", ERROR.replace("psycopg2", "yaml")), *cure)
    [candidate] = candidates(bank)
    assert "yaml" in candidate["text"]


@pytest.mark.parametrize(
    "text",
    [
        "Implement this plan:\n\n# Plan\n\nAlways lock the row first.\n\n## Tests\n\nNever mock the clock.",
        "Why does this fail?\n" + "step 4 of the job is done\n" * 20 + "Never run this as root.\nexit 1",
        "The reviewer says:\nAlways wrap errors. Add that to AGENTS.md.",
        'The banner reads "you must never share this code" in red.',
        "It crashed, and that should never happen.",
        "Also remember the plan file.",
        "它要能够记住历史记录",
    ],
)
def test_rule_words_that_state_no_rule_of_the_users(text):
    assert [*rules_in(text), *requests_in(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        "Always use pnpm.\n" + "a line of the log\n" * 30,
        "a line of the log\n" * 30 + "\nAlways use pnpm.",
        "Here is the error:\n```\nboom\n```\nAlways use pnpm.",
    ],
)
def test_a_rule_typed_beside_a_paste_counts(text):
    assert list(rules_in(text)) == ["Always use pnpm."]


@pytest.mark.parametrize(
    "text",
    [
        "add to AGENTS.md that we deploy from main",
        "Can you put that in CLAUDE.md?",
        'Please add "use pnpm" to the AGENTS.md',
        "update @AGENTS.md to say that tests need Docker",
        "note that down",
        "Staging is read-only, make a note of it",
        "Remember that staging is read-only",
        "save this to memory",
        "记下：测试要先启动数据库",
        "把这个坑记下来",
        "把这条写进 AGENTS.md",
    ],
)
def test_a_request_to_remember(text):
    assert list(requests_in(text)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Do you remember that bug?",
        "Did you add that to AGENTS.md?",
        "Read AGENTS.md first",
        "Add a map of the code to AGENTS.md",
        "The app should remember that choice",
        "Load it and store it in memory",
        "Note that the test is slow",
        "我记下了",
    ],
)
def test_what_is_no_request_to_remember(text):
    assert list(requests_in(text)) == []


def test_a_request_is_ready_at_once_and_the_brief_says_so(bank):
    converse(bank, "Add to AGENTS.md that releases are cut from main")
    assert "1 candidate lesson ready" in bank.mb("start")
    [candidate] = candidates(bank)
    assert (candidate["kind"], candidate["ready"]) == ("request", True)
    bank.mb("promote", candidate["id"], "Releases are cut from main")
    assert "candidate" not in bank.mb("start")


def test_a_bare_request_comes_with_what_it_points_at(bank):
    converse(bank, "Why is it slow?", ("say", "The proxy drops idle sockets."), "note that down", ago=9000)
    converse(bank, "Staging is wiped on Sundays. Note that down.")
    newer, older = candidates(bank)
    assert "wiped on Sundays" in newer["text"]
    assert "drops idle sockets" in older["text"]


def test_a_request_that_the_agent_has_saved_is_no_candidate():
    asks = Event("user", "Remember that staging is read-only")
    saves = passes("memory-bank note 'Staging is read-only'")
    assert leads_of(asks, saves) == []
    assert [lead.kind for lead in leads_of(asks, Event("user", "Now fix the cart"), saves)] == ["request"]


def test_the_brief_is_silent_until_a_candidate_is_ready(bank):
    converse(bank, "Always keep money in integer cents.", ago=9000)
    assert len(candidates(bank)) == 1
    assert "candidate" not in bank.mb("start")
    converse(bank, "We always keep money in cents.")
    assert "1 candidate lesson ready" in bank.mb("start")


def test_corrections_are_given_to_judge_and_are_never_ready(bank):
    stopped = [("refuse", "npm install left-pad", "we use pnpm in this repo")]
    corrected = [("edit", "src/cart.py"), "No, totals belong in the service layer"]
    ordinary = [
        ("say", "Moved."),
        "Now add the tax",
        ("interrupt",),
        "continue",
        ("interrupt",),
        "log " * 200,
    ]
    converse(bank, "Pad the totals", *stopped, *corrected, *ordinary, ago=9000)
    converse(bank, "Pad the names", *stopped)
    assert "candidate" not in bank.mb("start")
    found = bank.json("reconcile")
    assert found["candidates"] == []
    assert [row["ready"] for row in found["corrections"]] == [False] * 3
    text = bank.mb("reconcile")
    assert "“we use pnpm in this repo” after the agent tried `npm install left-pad`" in text
    assert "service layer” after the agent edited src/cart.py" in text

    ids = {row["text"]: row["id"] for row in found["corrections"]}
    saved = bank.json("promote", ids["we use pnpm in this repo"], "Use pnpm")
    assert "npm install left-pad" in bank.read(saved["path"])
    bank.mb("reconcile", "--dismiss", ids["No, totals belong in the service layer"])
    assert bank.json("reconcile")["corrections"] == []


def test_corrections_are_bounded(bank):
    for chat in range(4):
        steps = [step for n in range(12) for step in [("interrupt",), f"try way {n} of chat {chat}"]]
        converse(bank, "Start on the cart", *steps)
    assert len(bank.json("reconcile")["corrections"]) == 20
    assert bank.mb("reconcile").count("the user said") == 8


def test_only_a_few_fix_commits_that_give_a_reason_are_drafted(bank):
    commit(bank, "fix: export hung\n\nWindows keeps the file locked, so the rename never returned.")
    commit(bank, "fix: totals ignored the quantity")
    commit(bank, "fix: empty cart\n\n- add a check\n- add a test")
    commit(bank, "fix a typo\n\nIt was there because of a paste.")
    assert [candidate["text"] for candidate in candidates(bank)] == ["fix: export hung"]
    for part in ("tax", "refund", "invoice", "coupon", "basket"):
        commit(bank, f"fix: {part}\n\nIt failed because the key had no currency.")
    found = candidates(bank)
    assert len(found) == 3
    assert "fix: export hung" in [candidate["text"] for candidate in found]
    assert "candidate" not in bank.mb("start")
