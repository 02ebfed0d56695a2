import json
import shutil

import pytest
from support import snapshot

from memory_bank.bank.foreign.tracked import is_template
from memory_bank.base.frontmatter import Document
from memory_bank.base.names import derived_id


def issue(key, *links, **fields):
    dependencies = [{"type": kind, "depends_on_id": target} for kind, target in links]
    return {"id": key, "title": key, "status": "open", "priority": 2, "dependencies": dependencies, **fields}


def write_issues(bank, *issues):
    bank.write(".beads/issues.jsonl", "".join(json.dumps(one) + "\n" for one in issues))


def ready(bank):
    return [task["text"] for task in bank.json("tasks", "--ready")["tasks"]]


def tasks(bank):
    return {task["text"]: task for task in bank.json("tasks", "--all")["tasks"]}


def states(bank):
    return {text: task["state"] for text, task in tasks(bank).items()}


def test_only_what_blocks_in_beads_blocks(bank):
    write_issues(
        bank,
        issue("schema", priority=3),
        issue("epic", ("blocks", "schema")),
        issue("child", ("parent-child", "epic")),
        issue("sub", ("parent-child", "schema"), priority=1),
        issue("gate", ("waits-for", "schema")),
        issue("urgent", ("related", "schema"), ("discovered-from", "epic"), priority=0),
        issue("orphan", ("blocks", "nowhere"), ("blocks", "gone"), ("blocks", "old")),
        issue("gone", status="tombstone"),
        issue("old", status="closed", close_reason="Superfluous since the proxy retries"),
        issue("later", defer_until="2999-01-01T00:00:00Z"),
    )
    bank.mb("import")
    assert ready(bank) == ["urgent", "sub", "orphan", "schema"]
    assert bank.titles("search", "superfluous proxy") == ["old"]
    assert [task["text"] for task in bank.json("task", "next")["tasks"]] == ["urgent"]
    bank.mb("doctor", "--strict")


def test_a_changed_issue_keeps_its_id_and_frees_what_waited(bank):
    waiting = [issue("b", ("blocks", "a")), issue("d", ("blocks", "c"))]
    write_issues(bank, issue("a", description="Use quokka"), issue("c"), *waiting)
    bank.mb("import")
    first_id = tasks(bank)["a"]["id"]
    write_issues(bank, issue("a", status="closed"), issue("c", status="tombstone"), *waiting)
    bank.mb("import")
    assert ready(bank) == ["b", "d"]
    assert tasks(bank)["a"]["id"] == first_id
    assert bank.titles("search", "quokka", "--archived") == ["Earlier version of a"]
    before = snapshot(bank.root, skip=(".git", ".local"))
    bank.mb("import")
    assert snapshot(bank.root, skip=(".git", ".local")) == before


def test_what_the_first_release_imported_is_brought_up_to_date(bank):
    write_issues(bank, issue("a", priority=0))
    bank.write(
        ".memory-bank/notes/a.md",
        '---\nid: a2bcdefg\ntype: task\nstatus: done\norigin: ".beads/issues.jsonl#a"\n'
        f"origin_sum: {derived_id('aopenbeads: a')}\n---\n\n# a\n\nbeads: a\n",
    )
    report = bank.json("import")
    assert (report["imported"], report["updated"]) == ([], 1)
    assert [(task["id"], task["state"], task["priority"]) for task in tasks(bank).values()] == [
        ("a2bcdefg", "done", 0)
    ]
    assert bank.titles("list", "--archived") == ["a"]


def backlog_task(bank, folder, number, title, fields):
    header = f"---\nid: TASK-{number}\ntitle: '{title}'\n{fields}\n---\n"
    bank.write(f"backlog/{folder}/task-{number} - {title}.md", f"{header}\n## Description\n\nWords.\n")


def test_backlog_md(bank):
    backlog_task(bank, "tasks", 1, "Parse", "status: In Progress")
    backlog_task(bank, "tasks", 2, "Render", "status: To Do\ndependencies:\n  - task-1")
    backlog_task(bank, "tasks", 3, "Tidy", "status: To Do\npriority: low\ndependencies: [task-5, task-99]")
    backlog_task(bank, "tasks", 4, "Patch", "status: To Do\npriority: high")
    backlog_task(bank, "archive/tasks", 5, "Port", "status: To Do")
    backlog_task(bank, "archive/tasks", 1, "Trial", "status: Done")
    bank.write("backlog/tasks/readme.md", "# Tasks\n\nOne file each.\n")
    bank.mb("import")
    assert ready(bank) == ["Patch", "Tidy"]
    assert sorted(bank.titles("list")) == ["Parse", "Patch", "Render", "Tidy"]
    (bank.root / "backlog/tasks/task-1 - Parse.md").unlink()
    backlog_task(bank, "completed", 1, "Parse", "status: Done")
    bank.mb("import")
    assert ready(bank) == ["Patch", "Render", "Tidy"]
    assert sorted(bank.titles("list")) == ["Patch", "Render", "Tidy"]
    bank.mb("doctor", "--strict")


def openspec_change(bank, name):
    bank.write(f"openspec/changes/{name}/proposal.md", "## Why\nPeople ask for it.\n")
    bank.write(
        f"openspec/changes/{name}/tasks.md", "## 1. Work\n- [x] 1.1 Model\n- [ ] 1.2 View\n- [ ] 1.3 Docs\n"
    )


@pytest.mark.parametrize("named", [[], ["openspec/changes"], ["openspec/changes/add-login"]])
def test_an_openspec_change_is_followed_into_the_archive(bank, named):
    openspec_change(bank, "add-login")
    bank.write("openspec/AGENTS.md", "# OpenSpec Instructions\n\nWords.\n")
    bank.write("openspec/project.md", "# Project Context\n\n## Purpose\n[Say what it is for]\n")
    bank.mb("import", *named)
    assert sorted(bank.titles("list")) == ["add-login: proposal", "add-login: tasks"]
    assert ready(bank) == ["1.2 View", "1.3 Docs"]
    changes = bank.root / "openspec/changes"
    (changes / "archive").mkdir()
    shutil.move(changes / "add-login", changes / "archive/2026-01-05-add-login")
    bank.mb("import")
    assert (bank.titles("list"), ready(bank)) == ([], [])
    assert len(bank.titles("list", "--archived")) == 2


def test_a_tick_in_the_bank_outlasts_a_change_of_the_source(bank):
    openspec_change(bank, "add-login")
    bank.mb("import")
    bank.mb("task", "done", tasks(bank)["1.2 View"]["id"])
    bank.edit("openspec/changes/add-login/tasks.md", "Docs\n", "Docs\n- [ ] 1.4 Ship\n")
    bank.mb("import")
    assert ready(bank) == ["1.3 Docs", "1.4 Ship"]
    assert len(bank.titles("list", "--archived")) == 2


def test_spec_kit(bank):
    bank.write(".specify/templates/tasks-template.md", "# Tasks\n\n- [ ] T001 Sample\n")
    bank.write("specs/001-albums/plan.md", "# Implementation Plan: [FEATURE]\n\nTo be written.\n")
    bank.write("specs/001-albums/checklists/ux.md", "# Checklist\n\n- [ ] CHK001 Is it clear?\n")
    bank.write(
        "specs/001-albums/tasks.md",
        "# Tasks: Albums\n\n- [X] T001 Set up\n- [ ] T002 [P] Model (depends on T001, T077)\n"
        "- [ ] T003 Service (depends on T001-T002)\n",
    )
    bank.mb("import", ".specify")
    assert ready(bank) == ["T002 [P] Model (depends on T001, T077)"]
    assert sorted(bank.titles("list")) == ["001-albums checklists ux: Checklist", "001-albums: Tasks: Albums"]


def test_kiros_marks(bank):
    bank.write(
        ".kiro/specs/export/tasks.md",
        "# Implementation Plan\n\n- [x] 1. Types\n- [-] 2. Writer\n  - _Requirements: 1.1_\n"
        "- [ ]* 2.1 Fuzz\n- [~] 3. Menu\n",
    )
    bank.mb("import", ".kiro/specs/export/tasks.md")
    assert states(bank) == {
        "1. Types": "done",
        "2. Writer": "doing",
        "(optional) 2.1 Fuzz": "open",
        "3. Menu": "open",
    }
    assert bank.json("import")["imported"] == []


def test_many_specs_leave_the_active_plan_alone(bank):
    bank.write(".memory-bank/plans/mine.md", "---\nid: m2bcdefg\n---\n# My own work\n\n- [ ] Mine\n")
    for number in range(20):
        openspec_change(bank, f"change-{number}")
    bank.mb("import")
    brief = bank.mb("start")
    assert "Active plan: My own work" in brief
    assert len(brief) < 2000
    assert ready(bank)[0] == "Mine"


def test_backlog_mds_own_order(bank):
    backlog_task(bank, "tasks", 10, "Audit", "status: To Do")
    backlog_task(bank, "tasks", 9, "Build", "status: To Do")
    backlog_task(bank, "tasks", 11, "Cache", "status: To Do\nordinal: 10000")
    backlog_task(bank, "tasks", 12, "Deploy", "status: To Do\nordinal: 2000")
    bank.mb("import", "backlog/tasks")
    assert ready(bank) == ["Deploy", "Cache", "Build", "Audit"]


@pytest.mark.parametrize(
    ("body", "is_unfilled"),
    [
        ("## 1. <!-- Name -->\n\n- [ ] 1.1 <!-- What to do -->\n", True),
        ("## Scope\n\n**Aims:**\n- `<name>`: <what it covers>\n- **WHEN** <!-- a condition -->\n", True),
        ("## Scope\n\n**We keep Postgres**\n", False),
        ("- [The design](design.md)\n", False),
        ("- [ ] 1.1 导出\n", False),
    ],
)
def test_a_template_is_one_that_says_nothing(body, is_unfilled):
    assert is_template(Document({}, body)) == is_unfilled
