"""`doctor --since`, `verify` and `done` hold the diff to the path guards; `waive` excuses a change."""

import json
import os

import pytest
from support import GIT, Project, posix_only

from memory_bank.bank.waivers import is_waived_ahead
from memory_bank.bank.workspace import locate
from memory_bank.install import texts

RULES = ".memory-bank/INSTRUCTIONS.md"
GUARDED = "- Never edit migrations\n  - Deny edit: `db/**`\n- No vendoring\n  - Deny path: `vendor/`\n"
FIRST = "db/001 初始.sql"


def guard(project):
    project.write(FIRST, "create table a;\ncreate table b;\n")
    project.write("db/002.sql", "create table c;\n")
    project.write(RULES, GUARDED)
    project.commit("Guard the migrations")
    project.git("switch", "-qc", "work")
    return project


@pytest.fixture
def guarded(bank):
    return guard(bank)


def found(project, code="guard-broken", since="main"):
    done = project.attempt("doctor", "--since", since, "--json", code=None)
    findings = json.loads(done.stdout)["findings"]
    assert done.returncode == any(finding["severity"] == "error" for finding in findings)
    return [finding["path"] for finding in findings if finding["code"] == code]


def closed(project):
    return [row["path"] for row in project.json("done", "Worked", "--next", "More")["breaches"]]


def test_each_kind_of_change_in_a_subfolder_project(project):
    app = project.at("apps/shop")
    (app.bank / "notes").mkdir(parents=True)
    app.write(".memory-bank/config.toml", "format = 1\n")
    guard(app)
    app.write("db/003.sql", "new")
    project.write("vendor/outside.js", "not this project's")
    app.commit()
    app.write("db/003.sql", "still new")
    assert found(app) == []
    app.git("mv", "db/002.sql", "db/004.sql")
    app.write(FIRST, "changed")
    app.commit()
    app.write("vendor/lib.js", "untracked")
    assert found(app) == [FIRST, "db/002.sql", "vendor/lib.js"]
    text = app.mb("doctor", "--since", "main", code=1)
    assert 'deleted against the team\'s rule "Never edit migrations"' in text
    assert "memory-bank waive db/002.sql" in text


def test_what_main_did_is_not_blamed(guarded):
    guarded.mb("start")
    guarded.plan("Refunds", "Write it")
    guarded.commit()
    guarded.git("switch", "-q", "main")
    guarded.write(FIRST, "changed on main")
    guarded.commit()
    guarded.git("switch", "-q", "work")
    assert found(guarded) == []
    guarded.git("merge", "-q", "--no-edit", "main")
    assert found(guarded) == guarded.json("verify", code=1)["breaches"] == closed(guarded) == []


def test_on_the_trunk_a_teammates_commit_is_not_blamed(guarded):
    guarded.git("switch", "-q", "main")
    guarded.mb("start")
    guarded.write("db/002.sql", "theirs")
    guarded.having(GIT_AUTHOR_EMAIL="other@example.com").commit()
    guarded.write(FIRST, "ours")
    guarded.commit()
    assert closed(guarded) == [FIRST]


@pytest.mark.parametrize("removed", [RULES, ".memory-bank", None])
def test_removing_the_guard_does_not_help(guarded, removed):
    if removed:
        guarded.git("rm", "-rq", removed)
        guarded.git("clean", "-qfdx")
    else:
        guarded.edit(RULES, "db/**", "db/002.sql")
    guarded.commit()
    assert RULES in found(guarded, "guard-removed") and found(guarded) == []
    guarded.write(FIRST, "changed")
    assert found(guarded) == [FIRST]
    if removed != ".memory-bank":
        guarded.mb("waive", FIRST, "The rule is gone")
        assert found(guarded) == []


def test_a_change_from_before_the_rule_is_no_breach(bank):
    bank.git("switch", "-qc", "work")
    bank.mb("start")
    bank.write("src/cart.py", "before")
    bank.write(RULES, "- Hands off\n  - Deny path: `src/**`\n")
    assert found(bank) == []
    bank.commit()
    assert found(bank.clone("ci"), since="origin/main") == []
    bank.write("src/late.py", "after")
    bank.commit()
    assert found(bank) == closed(bank) == ["src/late.py"]


def test_verify_fails_and_done_saves_and_both_skip_older_changes(guarded):
    guarded.write("db/002.sql", "the user's own, from before")
    guarded.hook("session-start", source="startup")
    plan = guarded.plan("Refunds", "Write it")
    guarded.mb("task", "done", plan["ids"][0])
    guarded.mb("verify")
    guarded.write(FIRST, "changed")
    text = guarded.mb("verify", code=1)
    assert f"{FIRST} was changed against the team's rule" in text and "memory-bank waive" in text
    saved = guarded.json("done", "Worked")
    assert [(row["path"], row["scope"]) for row in saved["breaches"]] == [(FIRST, "team")]
    assert (guarded.root / saved["path"]).exists() and "waive" in saved["warnings"][-1]


def test_done_follows_a_session_onto_a_new_branch(guarded):
    guarded.write("db/002.sql", "the user's own, from before")
    guarded.mb("start")
    guarded.git("switch", "-qc", "other")
    guarded.write(FIRST, "changed")
    guarded.write("db/003.sql", "new")
    guarded.commit()
    guarded.write("db/003.sql", "still new")
    guarded.mb("start")
    assert closed(guarded) == [FIRST]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_new_rule_protects_what_the_session_committed_before_it(bank, is_committed):
    bank.write(FIRST, "applied")
    bank.write("db/002.sql", "applied")
    bank.commit()
    bank.write(RULES, GUARDED)
    if is_committed:
        bank.commit()
    bank.mb("tasks")
    (bank.root / FIRST).unlink()
    assert closed(bank) == [FIRST]


def test_a_waiver_is_for_one_content_and_outlives_a_squash_and_crlf(guarded):
    guarded.write(FIRST, "one\ntwo\n")
    (guarded.root / "db/002.sql").unlink()
    rows = guarded.at("db").json("waive", "001 初始.sql", "db/002.sql", "Never applied zebra")["waivers"]
    saved = json.loads(guarded.read(rows[0]["path"]))
    assert (saved["author"], saved["rules"]) == ("dev", ["Never edit migrations"])
    assert guarded.json("waive", FIRST, "Again")["waivers"] == rows[:1]
    assert guarded.titles("search", "zebra") == []
    guarded.commit()
    guarded.git("switch", "-qc", "squashed", "main")
    guarded.git("merge", "--squash", "work")
    guarded.commit()
    ci = guarded.clone("ci")
    ci.git("config", "core.autocrlf", "true")
    (ci.root / FIRST).unlink()
    ci.git("checkout", "--", ".")
    assert b"\r\n" in (ci.root / FIRST).read_bytes()
    assert found(ci, since="origin/main") == []
    assert found(ci, "guard-waived", "origin/main") == [FIRST, "db/002.sql"]
    ci.write(FIRST, "one\nthree\n")
    assert found(ci, since="origin/main") == [FIRST]


def test_a_private_guard_counts_here_and_its_waiver_stays_private(guarded):
    private = guarded.json("remember", "My secret habit", "--private")["path"]
    guarded.edit(private, "- My secret habit", "- My secret habit\n  - Deny path: `src/**`")
    guarded.mb("start")
    guarded.write("src/cart.py", "changed")
    guarded.mb("remember", "A later rule forgives nothing", "--private")
    assert "the user's private rule" in guarded.mb("doctor", "--since", "main", code=1)
    assert [row["scope"] for row in guarded.json("waive", "src/cart.py", "Fine")["waivers"]] == ["private"]
    assert found(guarded) == [] and not (guarded.bank / "waivers").exists()


def test_waiving_ahead_lasts_for_one_write(guarded):
    ws = locate(str(guarded.root), guarded.environment())
    assert not is_waived_ahead(ws, FIRST)
    guarded.mb("waive", FIRST, "This once", "--ahead")
    assert is_waived_ahead(ws, FIRST) and not is_waived_ahead(ws, "db/002.sql")
    guarded.write(FIRST, "changed")
    assert not is_waived_ahead(ws, FIRST) and found(guarded) == [FIRST]


def test_waive_refuses_bad_input_and_is_not_granted(guarded):
    assert "No guard" in guarded.refused("waive", "src/cart.py", "Why")
    assert "folder" in guarded.refused("waive", "db", "Why")
    assert "no db/typo.sql" in guarded.refused("waive", "db/typo.sql", "Why")
    assert "reason" in guarded.refused("waive", FIRST, "db/002.sql")
    assert not "waive".startswith(texts.EVERYDAY_VERBS)


def test_a_shallow_clone_or_a_broken_git_is_not_a_pass(guarded, sandbox):
    guarded.commit()
    guarded.git("clone", "-q", "--depth=1", "--no-single-branch", guarded.root.as_uri(), sandbox / "ci")
    shallow = Project(sandbox / "ci", guarded.home)
    assert "fetch-depth" in shallow.mb("doctor", "--since", "origin/main", code=1)
    guarded.write(".git/index", "ruined")
    assert "guards were not checked" in guarded.mb("done", "Worked")
    guarded.mb("doctor", "--since", "main", code=1)


@posix_only
def test_with_no_path_guard_git_is_asked_nothing_more(bank, sandbox):
    bank.mb("done", "Set up")
    bank.plan("Refunds", "Write it")
    log = sandbox / "calls"
    spy = bank.write(sandbox / "bin/git", f'#!/bin/sh\necho "$@" >> {log}\nexec {GIT} "$@"\n')
    spy.chmod(0o755)
    watched = bank.having(PATH=f"{spy.parent}{os.pathsep}{os.environ['PATH']}")
    for arguments in (["verify"], ["doctor", "--since", "main"], ["done", "Worked"]):
        watched.mb(*arguments, code=None)
    calls = log.read_text()
    assert calls.count(" diff -z --name-only --no-renames") == 3 and "ls-tree" not in calls
