import json
import sys

import pytest
from history.samples import ERROR, claude_lines, conversations, converse
from support import Project, linux_only, size

WORK = [
    "Move the orders table to Postgres",
    ("edit", "src/db.py"),
    ("fail", "pytest -q", ERROR),
    ("say", "The driver is next."),
]


def test_an_unfinished_conversation_is_handed_over_until_a_done(bank):
    converse(bank, *WORK)
    converse(bank, "thanks!", ago=30)
    brief = bank.hook("session-start")
    for part in (
        "unreviewed (claude-code",
        "Latest request: Move the orders",
        "Stopped at: The driver is next.",
        "src/db.py",
        "No module named 'psycopg2'",
    ):
        assert part in brief
    assert "thanks" not in brief
    assert "Move the orders" not in bank.read(".memory-bank/progress.md")
    progress = bank.read(next(bank.data.glob("projects/*/progress.md")))
    assert (
        "[Move the orders table to Postgres](" in progress and "claude-code · main · unreviewed" in progress
    )
    assert bank.git("status", "--porcelain") == ""
    assert bank.titles("search", "postgres") == [] != bank.titles("search", "postgres", "--sessions")
    bank.mb("done", "Took it over")
    assert "Unfinished" not in bank.mb("start")


def test_a_conversation_that_closed_or_is_the_current_one_is_not_handed_over(bank):
    converse(
        bank, *WORK, ("pass", 'memory-bank done "x"'), "now commit it please", ("pass", "git commit -am x")
    )
    own = converse(bank, "Rename the walrus module")
    assert "Unfinished" not in bank.hook("session-start", session_id=own.stem, source="compact")
    assert "Unfinished" not in bank.having(CLAUDE_CODE_SESSION_ID=own.stem).mb("start")


@pytest.mark.parametrize(("mode", "counts"), [("auto", [1, 1]), ("strict", [0, 1]), ("off", [0, 0])])
def test_modes(bank, mode, counts):
    converse(bank, *WORK)
    user = bank.having(MB_AUTO_CAPTURE=mode)
    user.hook("session-start")
    after_start = len(conversations(bank))
    user.mb("done", "x")
    assert [after_start, len(conversations(bank))] == counts
    user.mb("capture", code=int(mode == "off"))


def test_subfolders_and_worktrees_count_and_other_projects_do_not(bank, sandbox):
    bank.git("worktree", "add", "-q", sandbox / "side")
    nested = Project.create(bank.root / "vendor/lib", bank.home)
    for name, folder in (
        ("sub", bank.root / "src"),
        ("side", sandbox / "side"),
        ("twin", sandbox / "shop-2"),
        ("nested", nested.root),
    ):
        converse(bank, f"In {name}", folder=folder)
    bank.mb("capture")
    assert sorted(bank.titles("list", "--type", "conversation")) == ["In side", "In sub"]


def test_reading_resumes_at_the_last_whole_line(bank):
    path = converse(bank, *WORK)
    bank.mb("capture")
    more = "".join(
        claude_lines(
            bank.root, [("pass", "pip install psycopg2"), ("pass", "pytest -q"), "Now the invoices table"]
        )
    )
    with path.open("a") as file:
        file.write('{"type": "from-the-future"}\nnot json\n' + more[:-40])
    assert "1 damaged" in bank.mb("capture")
    assert "invoices" not in conversations(bank)[0]
    with path.open("a") as file:
        file.write(more[-40:])
    assert bank.json("capture")["problems"] == []
    [text] = conversations(bank)
    assert (
        text.count("- Cured:") == 1
        and "it passed after running `pip install psycopg2`" in text
        and "invoices" in text
    )


@linux_only
def test_500_megabytes_are_streamed(bank):
    path = converse(bank, *WORK)
    filler = "".join(claude_lines(bank.root, [("pass", "make build", "x" * 200_000)]))
    with path.open("a") as file:
        file.writelines([filler] * 2000)
        file.write(json.dumps({"type": "image", "data": "x" * 100_000_000}) + "\n")
        file.writelines(claude_lines(bank.root, [("say", "At the very end.")]))
    brief = bank.hook("session-start")
    assert "Latest request: Move the orders" in brief and "At the very end." in brief
    peak = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); "
        "print(resource.getrusage(-1).ru_maxrss)"
    )
    said = bank.run(sys.executable, "-c", peak, bank.program, "capture").stdout
    assert int(said.split()[-1]) < 150_000 and "1 damaged or oversized" in said
    assert bank.mb("capture").startswith("Nothing new")


def test_no_secret_is_kept(bank):
    token = "ghp_" + "a1B2" * 9
    converse(
        bank,
        ("pass", "login hunter2xyz"),
        "Always deploy with care. The password is hunter2xyz <private>and wombat</private>",
        ("fail", "psql postgres://app:s3cr3tpw@db/shop", f"error: bad token {token}"),
        ("say", "I used hunter2xyz."),
    )
    said = bank.mb("capture") + bank.mb("start") + bank.mb("daily") + bank.mb("reconcile")
    stored = b"".join(
        path.read_bytes() + path.name.encode()
        for top in (bank.bank, bank.data)
        for path in top.rglob("*")
        if path.is_file()
    )
    assert "Always deploy" in said
    assert not [
        each
        for each in ("hunter2xyz", "s3cr3tpw", token, "wombat")
        if each in said or each.encode() in stored
    ]


def test_the_memory_never_cites_itself(bank):
    bank.mb("remember", "Never feed the walrus")
    brief = bank.mb("start")
    for ago in range(5):
        converse(
            bank,
            f"Tidy the imports\n{brief}",
            ("fail", "memory-bank search walrus", brief),
            ("pass", "memory-bank search walrus", brief),
            ("say", brief),
            ago=60 + ago,
        )
    bank.mb("capture")
    assert "walrus" not in "".join(conversations(bank))
    assert bank.json("reconcile")["candidates"] == []
    assert size(bank.mb("start")) < 1500


def test_a_forgotten_conversation_stays_forgotten(bank):
    path = converse(bank, "Discuss the quokka merger")
    bank.mb("capture")
    bank.mb("forget", bank.json("list", "--type", "conversation")["hits"][0]["id"])
    with path.open("a") as file:
        file.writelines(claude_lines(bank.root, ["More on that"]))
    bank.mb("capture")
    assert not [each for each in bank.data.rglob("*") if each.is_file() and b"quokka" in each.read_bytes()]
