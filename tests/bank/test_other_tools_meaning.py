import shutil

import pytest

from memory_bank.bank.active_context import digest
from memory_bank.bank.decision_log import decisions_in
from memory_bank.base.names import derived_id

ADR = "# 1. Use Postgres\n\nDate: 2025-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nWe need joins.\n"
CONTEXT = """# Active Context

This file tracks the project's current status, including recent changes.
2025-05-17 13:41:41 - Log of updates made.

## Current Focus

*
* [2025-05-17 17:01:00] - Writing the parser
* [2025-05-18 09:00:00] - Tuning the cache

## Open Questions/Issues

*
"""
PROGRESS = "# Progress\n\n## Next Steps\n\n- ✅ Buy a domain\n- Ship the exporter\n"
LOG = """# Decision Log

[2025-03-01 10:00:00] - Keep money in cents
Floats lose precision.

[2025-04-02 11:30:00] - Queue the mails
"""
TASKS = "# Tasks\n\n- [x] Set up CI\n- [ ] Add refunds\n\n## In Progress\n\n- Port the\n  importer\n"
INDEX = "# Index\n\n## Pending\n\n- [TASK002] Rotate keys - soon\n- [TASK003] Write the guide\n"


def cline_bank(project, folder):
    files = {
        "activeContext.md": CONTEXT,
        "progress.md": PROGRESS,
        "decisionLog.md": LOG,
        "tasks.md": TASKS,
        "tasks/_index.md": INDEX,
        "tasks/TASK001-logo.md": "# Draw a logo\n\n**Status:** Completed\n",
        "tasks/TASK002-keys.md": "# Rotate keys\n\n**Status:** In Progress  \n**Added:** 2025-01-01\n",
    }
    for name, text in files.items():
        project.write(f"{folder}/{name}", text)


def open_tasks(project):
    return {task["text"]: task["state"] for task in project.json("tasks")["tasks"]}


@pytest.mark.parametrize("folder", [".memory-bank", "memory-bank"])
def test_status_tasks_and_decisions(project, folder):
    cline_bank(project, folder)
    if folder == "memory-bank":
        project.mb("init")
    project.write(".memory-bank/STATUS.md", "# Status\n\nFrozen for the audit.\n")
    project.mb("import")
    assert project.json("import")["imported"] == []

    brief = project.json("start")["text"]
    order = ["Frozen for the audit", "Tuning the cache", "Writing the parser", "Ship the exporter"]
    assert sorted(order, key=brief.index) == order
    assert "This file tracks" not in brief
    assert "Buy a domain" not in brief
    assert project.read(".memory-bank/STATUS.md") == "# Status\n\nFrozen for the audit.\n"
    assert open_tasks(project) == {
        "Add refunds": "open",
        "Port the importer": "doing",
        "Rotate keys": "doing",
        "[TASK003] Write the guide": "open",
    }
    decisions = project.json("list", "--type", "decision")["hits"]
    assert [(hit["title"], hit["created"][:10]) for hit in decisions] == [
        ("Queue the mails", "2025-04-02"),
        ("Keep money in cents", "2025-03-01"),
    ]


def test_tasks_are_ticked_where_they_stand(project):
    cline_bank(project, ".memory-bank")
    ids = {task["id"] for task in project.json("tasks")["tasks"]}
    project.mb("task", "done", *ids)
    assert open_tasks(project) == {}
    assert ids < {task["id"] for task in project.json("tasks", "--all")["tasks"]}
    keys = project.read(".memory-bank/tasks/TASK002-keys.md")
    assert keys == "# Rotate keys\n\n**Status:** Completed  \n**Added:** 2025-01-01\n"


def test_an_imported_task_follows_its_source(bank):
    cline_bank(bank, "memory-bank")
    bank.mb("import")
    bank.edit("memory-bank/tasks.md", "[ ] Add refunds", "[x] Add refunds")
    bank.mb("import")
    assert "Add refunds" not in open_tasks(bank)


def copy_of(origin, source, body, kind="decision"):
    header = (
        f'id: c0py1\ntype: {kind}\nstatus: accepted\norigin: "{origin}"\norigin_sum: "{derived_id(source)}"'
    )
    return f"---\n{header}\n---\n\n{body}"


def test_a_log_that_was_imported_whole_gives_only_its_new_decisions(bank):
    bank.write("memory-bank/projectbrief.md", "")
    bank.write("memory-bank/decisionLog.md", LOG + "\n[2025-05-05 08:00:00] - Drop the fax\n")
    bank.write(".memory-bank/notes/log.md", copy_of("memory-bank/decisionLog.md", LOG, LOG))
    assert [row["title"] for row in bank.json("import")["imported"]] == ["Drop the fax"]


@pytest.mark.parametrize("added", ["", "Replicas lag by a minute.\n"])
def test_a_copy_of_an_adr_is_retired(bank, added):
    original = "docs/adr/0001-use-postgres.md"
    bank.write(original, ADR)
    report = bank.json("import")
    assert report["imported"] == []
    assert "read in place" in report["skipped"][0]["reason"]

    bank.write(".memory-bank/notes/copy.md", copy_of(original, ADR, ADR.replace("1. ", "") + added))
    bank.commit()
    bank.edit(original, "Accepted", "Superseded by 2")
    bank.edit(original, "We need joins.", "We needed joins.")
    assert "imported-copy" in [finding["code"] for finding in bank.json("doctor")["findings"]]
    assert "imported-copy" not in [finding["code"] for finding in bank.json("doctor", "--fix")["findings"]]
    assert bank.json("show", "ADR-001")["status"] == "superseded"
    assert bank.json("show", "c0py1")["status"] == "superseded"
    left = [bank.read(hit["path"]) for hit in bank.json("list")["hits"]]
    assert len(left) == (1 if added else 0)
    assert all(added in text and "joins" not in text for text in left)


def test_kilo_in_place(project, corpus):
    shutil.copytree(corpus / "imports/kilo-small/.kilocode/rules/memory-bank", project.bank)
    assert "Next:\n- Implementing" in project.json("start")["text"]


@pytest.mark.parametrize(
    "log",
    [
        "## [2025-01-02] - Use A\n**Decision:** yes\n### Rationale\nr1\n## 2025-02-03: Use B\n- r2\n",
        "## Use A (2025-01-02)\nr1\n### Notes\nmore\n## Use B\n**Date:** February 3, 2025\nr2\n",
        "## Decisions\n1. **[2025-01-02 10:00:00]** - Use A\n   - r1\n2. **[2025-02-03]** - Use B\n   - r2\n",
        "* **[2025-01-02 10:00] - Decision:** Use A\n  * r1\n"
        "* **[2025-02-03 10:00] - Decision:** Use B\n  * r2\n",
        "| Date | Decision | Why |\n|--|--|--|\n| 2025-01-02 | Use A | r1 |\n| 2025-02-03 | Use B | r2 |\n",
        "## 2025-01-02\n### Use A\nr1\n## 2025-02-03\n### Use B\nr2\n### Update Log\n2025-03-04 - Edited\n",
        "## Decision\n* [2025-01-02 10:00] - Use A\n* [2025-02-03 10:00] - Use B\n"
        "## Rationale\n* [2025-01-02 10:00] - r1\n* [2025-02-03 10:00] - r2\n",
        "## Decision\n*\n## Rationale\n*\n[2025-01-02 10:00] - Use A\nr1\n## Decision\n2025-02-03 - Use B\n"
        "## Rationale\nr2\n",
    ],
)
def test_shapes_of_a_decision_log(log):
    text = f"# Decision Log\n2025-01-01 09:00:00 - Log of updates made.\n\n{log}"
    lines = text.split("\n")
    found = decisions_in(text)
    assert [(one.title, one.date[:10]) for one in found] == [("Use A", "2025-01-02"), ("Use B", "2025-02-03")]
    for decision, reason in zip(found, ("r1", "r2"), strict=True):
        assert any(reason in lines[number] for number in decision.numbers)


def test_an_older_state_below_the_new_one_is_left_out():
    context = "## Current Focus\nNew\n## Next Steps\n### Soon\n1. One\n"
    context += "## Current Focus\nOld\n## Next Steps\n- Gone\n"
    assert digest(context) == ["Focus:", "- New", "Next:", "- One"]


def test_headings_in_another_language():
    assert digest("# Kontext\n## Aktuell\n- Der Export\n") == ["Aktuell:", "- Der Export"]


def test_tasks_in_a_table_and_tasks_with_the_same_words(project):
    table = "| ID | Task | Status |\r\n|--|--|--|\r\n| T1 | Pay | ✅ |\r\n| T2 | Ship | Pending |\r\n"
    project.write(".memory-bank/tasks.md", f"{table}\r\n## To do\r\n- Test\r\n- [ ] Test\r\n".encode())
    tasks = project.json("tasks")["tasks"]
    assert [task["text"] for task in tasks] == ["T2 Ship", "Test", "Test"]
    project.mb("task", "done", tasks[0]["id"], tasks[1]["id"])
    assert [task["id"] for task in project.json("tasks")["tasks"]] == [tasks[2]["id"]]
    assert b"| T2 | Ship | Completed |\r\n" in (project.bank / "tasks.md").read_bytes()


def test_a_task_without_a_box_keeps_its_id_when_reworded(project):
    project.write(".memory-bank/tasks.md", "## Pending\n- Pay\n\n| Task | Status |\n|-|-|\n| Ship | Todo |\n")
    ids = [task["id"] for task in project.json("tasks")["tasks"]]
    for task_id in ids:
        project.mb("task", "edit", task_id, "Reworded")
    assert [(task["id"], task["text"]) for task in project.json("tasks")["tasks"]] == [
        (ids[0], "Reworded"),
        (ids[1], "Reworded"),
    ]
