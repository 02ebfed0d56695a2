"""A git that fails, or is set up unusually, never passes for an empty answer."""

import sys

import pytest
from support import SCRIPTS, Project, posix_only

from memory_bank.base import git

CHECK = f'"{sys.executable}" -B -c "from src.cart import total; assert total([1, 2]) == 3"'
FAULTS = {
    "ownership": ({"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, "safe.directory"),
    "missing": ({"PATH": str(SCRIPTS)}, "on PATH"),
    "index": ({"GIT_INDEX_FILE": "pyproject.toml"}, "git status"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_no_gate_opens_when_git_fails(bank, fault):
    env, cure = FAULTS[fault]
    bank.plan("totals", more=["--accept", "It adds up", "--check", CHECK])
    bank.mb("test")
    bank.edit("src/cart.py", "sum(prices)", "0")
    broken = bank.having(**env)
    for command in (["test"], ["verify"], ["plan", "close"], ["map"]):
        said = broken.attempt(*command, code=1).stderr
        assert "git failed" in said and cure in said
    (finding,) = [row for row in broken.json("doctor", code=1)["findings"] if row["severity"] == "error"]
    assert finding["code"] == "git" and cure in finding["message"]


def test_memory_goes_on_when_git_fails(bank):
    bank.note("Prices are cents", "--code", "src")
    bank.git("switch", "-q", "-c", "cents")
    bank.mb("done", "Began on cents", "--next", "Round them")
    bank.git("switch", "-q", "main")
    bank.git("pack-refs", "--all")
    broken = bank.having(PATH=SCRIPTS)
    assert "Round them" in broken.hook("session-start")
    assert "git failed" in broken.refused("list", "--stale")
    done = broken.attempt("done", "Looked around", "--next", "Go on")
    assert "Saved session" in done.stdout and "git failed" in done.stderr
    assert bank.titles("list", "--stale") == []


@pytest.mark.parametrize("has_repository", [False, True])
def test_a_project_with_no_git_or_no_commit_is_verified(sandbox, home, has_repository):
    project = Project(sandbox / "plain", home)
    project.write("src/cart.py", "total = sum\n")
    if has_repository:
        project.git("init", "-q")
    else:
        project = project.having(PATH=SCRIPTS)
    project.mb("init")
    project.plan("totals", more=["--accept", "It adds up", "--check", CHECK])
    for command in (["test"], ["verify"], ["map"], ["doctor"], ["done", "Added"], ["daily"]):
        assert "git failed" not in project.attempt(*command).stderr
    project.write("src/cart.py", "total = len\n")
    assert not project.json("verify", code=1)["ok"]


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_other_code(bank, flag):
    bank.plan("totals", more=["--accept", "It adds up", "--check", CHECK])
    bank.mb("test")
    bank.git("update-index", flag, "src/cart.py")
    bank.mb("verify")
    bank.edit("src/cart.py", "sum(prices)", "0")
    assert bank.json("verify", code=1)["criteria"][0]["state"] == "other-code"


@posix_only
def test_the_users_log_settings_change_no_session(bank):
    bank.commit("Café")
    header, _, message = bank.git("cat-file", "commit", "HEAD").partition("\n\n")
    signature = "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----"
    signed = bank.git(
        "hash-object", "-t", "commit", "-w", "--stdin", stdin=f"{header}\n{signature}\n\n{message}"
    )
    bank.git("reset", "-q", signed.strip())
    gpg = bank.home / "gpg"
    gpg.write_text("#!/bin/sh\necho 'gpg: Good signature' >&2\n")
    gpg.chmod(0o755)
    bank.git("config", "gpg.program", gpg)
    bank.git("config", "log.showSignature", "true")
    assert "Good signature" in bank.git("log", "-1")
    bank.git("config", "i18n.logOutputEncoding", "latin1")
    assert [commit.partition(" ")[2] for commit in bank.json("done", "Signed")["commits"]] == [
        "Add the memory bank",
        "Café",
    ]


def test_a_folder_named_modules_is_no_submodule(project):
    inner = Project.create(project.root / "modules" / "inner", project.home)
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root, "vendor/real")
    assert not git.checkout_at(str(inner.root)).is_submodule
    assert git.checkout_at(str(project.root / "vendor" / "real")).is_submodule


def test_a_commit_on_a_detached_head_comes_with_a_warning(bank):
    bank.git("switch", "-q", "--detach")
    head = bank.git("rev-parse", "HEAD")
    assert "HEAD is detached" in bank.having(MB_AUTO_COMMIT=1).attempt("done", "Looked around").stderr
    assert bank.git("rev-parse", "HEAD~") == head


def test_a_sparse_clone_is_told_to_widen_its_cone(bank):
    clone = bank.clone("sparse")
    clone.git("sparse-checkout", "set", "--cone", "src")
    for command in (["start"], ["init"], ["note", "x"], ["search", "x"]):
        assert "git sparse-checkout add .memory-bank" in clone.refused(*command)
    clone.git("sparse-checkout", "add", ".memory-bank")
    assert "A tiny web shop" in clone.mb("start")
