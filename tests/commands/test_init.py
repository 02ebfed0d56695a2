import json
import re
import shlex

import pytest
from support import Project, snapshot


def test_status_starts_with_name_stack_and_test_command(bank):
    status = bank.read(".memory-bank/STATUS.md")
    assert all(fact in status for fact in ("shop", "A tiny web shop", "Python", "`pytest`"))


@pytest.mark.parametrize(
    ("files", "facts"),
    [
        (
            {"package.json": '{"name":"web","scripts":{"test":"vitest"}}', "pnpm-lock.yaml": ""},
            ["web", "pnpm test"],
        ),
        ({"go.mod": "module example.com/acme/api/v2\n"}, ["# api", "Go", "go test ./..."]),
        (
            {"Cargo.toml": '[package]\nname = "crab"\n', "Makefile": "test:\n\ttrue\n"},
            ["crab", "Rust", "make test"],
        ),
        ({"package.json": "{broken"}, ["JavaScript"]),
    ],
)
def test_other_stacks_are_detected(project, files, facts):
    (project.root / "pyproject.toml").unlink()
    for name, text in files.items():
        project.write(name, text)
    project.mb("init")
    assert all(fact in project.read(".memory-bank/STATUS.md") for fact in facts)


def test_a_second_init_changes_nothing(bank):
    bank.write(".memory-bank/STATUS.md", "Mine.\n")
    bank.mb("start")
    before = snapshot(bank.root, skip=(".git", ".local"))
    assert bank.at("src").json("init")["created"] == []
    assert snapshot(bank.root, skip=(".git", ".local")) == before


def test_pages_and_local_state_stay_out_of_git(bank):
    tracked = bank.git("ls-files", ".memory-bank")
    assert (bank.bank / "checklist.md").exists()
    assert "checklist.md" not in tracked and ".local" not in tracked and "config.toml" in tracked


def test_commit_pages_tracks_team_entries_only(bank):
    bank.mb("init", "--commit-pages")
    bank.note("Team fact")
    bank.note("My own fact", "--private")
    bank.commit()
    index = bank.git("show", "HEAD:.memory-bank/INDEX.md")
    assert "Team fact" in index and "My own" not in index


def test_a_private_bank_leaves_the_repository_alone(project):
    project.mb("init", "--private")
    assert project.json("done", "Tried it", "--next", "Go on")["scope"] == "private"
    assert "Next step: Go on" in project.at("src").mb("start")
    assert project.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(
    ("language", "word", "name"),
    [("zh", "验收标准", "Chinese"), ("ru", "Цель", "Russian"), ("es", "Objetivo", "Spanish")],
)
def test_language_sets_the_templates_and_what_the_model_writes(project, language, word, name):
    project.mb("init", "--language", language)
    plan = project.plan("x", "one", more=["--goal", "the aim", "--accept", "it works"])
    project.mb("done", "Started", "--next", "carry on")
    assert word in project.read(plan["path"])
    brief = project.mb("start")
    assert all(
        each in brief
        for each in (
            f"Write records in {name}",
            "Goal: the aim",
            "Accepted when: it works",
            "Next step: carry on",
        )
    )


def test_the_bank_is_found_from_a_subfolder_a_submodule_and_a_worktree(bank, sandbox):
    bank.note("Cents everywhere")
    library = Project.create(sandbox / "library", bank.home)
    bank.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    bank.git("worktree", "add", "-q", "--detach", sandbox / "old", "HEAD~1")
    for place in (bank.at("src/deep"), bank.at("vendor"), Project(sandbox / "old", bank.home)):
        assert place.titles("search", "cents") == ["Cents everywhere"]
        place.mb("init")
        assert not place.bank.exists()


def test_dash_c_and_mb_path_name_the_bank(bank, home):
    bank.note("Cents everywhere")
    elsewhere = Project(home, home)
    assert elsewhere.titles("-C", bank.root, "list") == ["Cents everywhere"]
    assert elsewhere.having(MB_PATH=bank.bank).titles("list") == ["Cents everywhere"]


def test_two_repositories_with_one_folder_name_share_nothing(bank, sandbox):
    other = Project.create(sandbox / "work" / "shop", bank.home)
    other.mb("init")
    bank.note("Only here", "--private")
    assert other.titles("list") == []


def test_a_private_note_outlives_its_worktree_and_a_rename(bank, sandbox):
    bank.git("worktree", "add", "-q", sandbox / "side")
    Project(sandbox / "side", bank.home).note("Found in a worktree", "--private")
    bank.git("worktree", "remove", "--force", sandbox / "side")
    moved = Project(bank.root.rename(sandbox / "store"), bank.home)
    assert moved.titles("search", "worktree") == ["Found in a worktree"]


def test_init_says_what_it_found_and_the_command_for_each(project):
    project.write("README.md", "# Shop\n\nIt sells things.\n")
    project.write("CONTRIBUTING.md", "# Contributing\n\nAdd a changelog entry.\n")
    project.write(".github/workflows/ci.yml", "on: push\njobs: {all: {steps: [run: pytest]}}\n")
    project.write("docs/adr/0001-use-cents.md", "# 1. Use cents\n\n## Status\n\nAccepted\n")
    project.write(".serena/memories/style.md", "# Style\n\nTabs.\n")
    project.write("CLAUDE.md", "# Notes\n\n- The cart lives in src/cart.py\n")
    project.commit("Document the shop")
    for name, folder in (("ours", project.root), ("theirs", project.home)):
        row = {"type": "user", "cwd": str(folder), "sessionId": name, "message": {"content": "Fix the cart"}}
        slug = re.sub("[^A-Za-z0-9]", "-", str(folder))
        path = project.home / ".claude/projects" / slug / f"{name}.jsonl"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(row) + "\n")
    found = {row["kind"]: row for row in project.json("init")["found"]}
    assert {kind: row["count"] for kind, row in found.items() if kind != "docs"} == {
        "history": 2,
        "adrs": 1,
        "conversations": 1,
        "memory": 1,
        "instructions": 1,
        "conventions": 2,
        "tests": 1,
    }
    assert "- 2 commits: `memory-bank why PATH`" in project.mb("init")
    for kind in ("docs", "adrs", "conversations", "memory", "instructions"):
        assert project.mb(*shlex.split(found[kind]["command"])[1:]).strip()


def test_init_names_rules_by_their_content_and_shows_its_guess(project):
    project.write("CONTRIBUTING.rst", "Add a changelog entry.\n")
    project.write("docs/contributing.rst", ".. _contributing:\n\n.. include:: ../CONTRIBUTING.rst\n")
    project.write(".github/workflows/build-pr.yml", "on: push\nruns-on: ubuntu-latest\nrun: docker push\n")
    project.write(".github/workflows/gate.yml", "on: [pull_request]\nrun: tox\n")
    project.write(".github/workflows/test-release.yml", "on: workflow_dispatch\nrun: tox\n")
    project.commit()
    said = project.mb("init")
    assert "to read in CONTRIBUTING.rst, .github/workflows/gate.yml: " in said
    assert "a guess at the test command, `pytest`" in said
    project.write(".memory-bank/config.toml", 'test_command = "tox"\n')
    assert "guess" not in project.mb("init")
