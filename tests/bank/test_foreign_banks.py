"""Banks made by other tools: read in place, written to, and migrated."""

import shutil
from collections import Counter

import pytest
from support import size

SAMPLES = ["author-new-large", "author-new-plans", "author-old-ru", "lookalike-ru"]
LOG = """# Log

## 2026-03-02 (refunds)

### Done
- Refunds use idempotency keys.
- **Next step**: Wire the button

## 2026-01-05

### Imports
- The walrus importer works.

## 2026-04-01

### Auto-capture 2026-04-01 (git-6efc12fb)
- Session ended without /mb done
"""


def opened(project, corpus, sample):
    shutil.copytree(corpus / "banks" / sample, project.root, dirs_exist_ok=True)
    project.commit()
    return project


def all_lines(project):
    paths = project.git("ls-files", "-co", "--exclude-standard", ".memory-bank").splitlines()
    return Counter(
        line
        for path in paths
        if (project.root / path).exists()
        for line in (project.root / path).read_bytes().splitlines()
    )


@pytest.fixture
def old(project):
    files = {
        "STATUS.md": "# Shop\n\nIn beta.\n",
        "status.md": "# Status\n\n<!-- blank template -->\n",
        "checklist.md": (
            "# Checklist\r\n\r\n<!-- mb-plan:gone.md -->\r\n## Stage 1\r\n- ⬜ one\r\n- ✅ two ⬜ left\r\n"
        ),
        "progress.md": LOG,
        "BACKLOG.md": (
            "# Backlog\n\n## Ideas\n\n### I-001 — Gift cards [LOW, DONE, 2026-01-01]\n\nSoon.\n\n## "
            "ADR\n\n- ADR-004: Cents — no floats [2026-01-02]\n"
        ),
        "research.md": "# R\n\n| ID | Claim | Status |\n|---|---|---|\n| H-001 | Caching helps | ✅ yes |\n",
    }
    for name, text in files.items():
        if not (project.bank / name).exists():  # the two names are one file on macOS and Windows
            project.write(f".memory-bank/{name}", text)
    project.commit()
    return project


def test_long_files_are_read_entry_by_entry(old):
    brief = old.mb("start")
    assert "Next step: Wire the button" in brief and "In beta." in brief and "Auto-capture" not in brief
    found = {(hit["type"], hit["label"], hit["status"]) for hit in old.json("list")["hits"]}
    assert found >= {
        ("idea", "I-001", "done"),
        ("decision", "ADR-004", "accepted"),
        ("hypothesis", "H-001", "confirmed"),
    }
    [hit] = old.json("search", "walrus")["hits"]
    assert (hit["title"], hit["line"], hit["created"]) == ("Imports", 12, "2026-01-05")
    assert "Refunds" not in old.mb("show", hit["id"])
    assert "checklist-disagrees" in old.mb("doctor")


def test_writing_ticks_in_place_and_appends_links(old):
    old.mb("done", "Wired it", "--next", "Release", "--task", old.json("tasks")["tasks"][0]["id"])
    assert old.json("adr", "New")["label"] == "ADR-005"
    old.mb("task", "add", "three")
    assert b"- \xe2\x9c\x85 one\r\n" in (old.bank / "checklist.md").read_bytes()
    added = old.read(".memory-bank/progress.md").removeprefix(LOG).strip()
    assert "[Wired it](sessions/" in added and "\n" not in added
    assert old.states() == {"one": "done", "two ⬜ left": "done", "three": "open"}
    assert old.titles("search", "wired") == ["Wired it", "refunds"]
    assert not (old.bank / "INDEX.md").exists()


def test_the_known_count(project, corpus):
    states = Counter(
        task["state"] for task in opened(project, corpus, "author-old-ru").json("tasks", "--all")["tasks"]
    )
    assert (states["open"], states["done"]) == (22, 174)


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_bank_opens_migrates_and_compacts_whole(project, corpus, sample):
    bank = opened(project, corpus, sample)
    brief = bank.mb("start")
    assert 1000 < size(brief) <= 7500 and "## Status" in brief and "Auto-capture 2026" not in brief
    assert sample != "author-new-large" or "Done: openspec-adapter T4/T5/T6 DONE" in brief
    for command in (["init"], ["doctor"], ["compact"], ["search", "план plan"], ["migrate", "--dry-run"]):
        bank.mb(*command)
    assert bank.git("status", "--porcelain") == ""

    lines, tasks = (
        all_lines(bank),
        {(task["id"], task["state"]) for task in bank.json("tasks", "--all")["tasks"]},
    )
    bank.mb("migrate")
    assert bank.json("migrate")["changes"] == []
    assert not lines - all_lines(bank)
    bank.commit()
    teammate = bank.clone("teammate")
    assert not (teammate.bank / "progress.md").exists()
    assert {(task["id"], task["state"]) for task in teammate.json("tasks", "--all")["tasks"]} == tasks

    def state():
        broken = [each for each in bank.json("doctor")["findings"] if each["code"] == "broken-link"]
        return len(bank.titles("list", "--archived")), len(broken)

    before = state()
    bank.mb("compact", "--apply")
    after = state()
    assert after[0] == before[0] and after[1] <= before[1]
