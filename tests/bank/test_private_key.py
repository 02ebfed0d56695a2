import os
import shutil
from dataclasses import replace

import pytest

SECRET = "My own staging account"


def has_note(project):
    return SECRET in project.attempt("search", "staging account", code=None).stdout


def moved(project, name):
    project.root.rename(project.root.with_name(name))
    return replace(project, root=project.root.with_name(name))


def new_repository(project):
    project.write("other.txt", "Another project\n")
    project.git("init", "-q")
    project.commit("Something else")
    project.mb("init")


@pytest.fixture
def without_git(project):
    shutil.rmtree(project.root / ".git")
    return project


def test_a_new_repository_at_an_old_path_inherits_nothing(bank):
    bank.note(SECRET, "--private")
    first = moved(bank, "first")
    new_repository(bank)
    assert not has_note(bank)
    bank.note("The second one's own", "--private")
    second = moved(bank, "second")
    assert has_note(first) and first.titles("search", "second") == []
    assert second.titles("search", "second") == ["The second one's own"] and not has_note(second)


def test_nor_does_a_plain_folder(bank):
    bank.note(SECRET, "--private")
    moved(bank, "first")
    bank.root.mkdir()
    bank.mb("init")
    assert not has_note(bank)


def test_a_bank_from_the_first_release_is_claimed_by_any_command(bank):
    bank.note(SECRET, "--private")
    shutil.rmtree(bank.data / "owners")
    assert has_note(bank)
    moved(bank, "first")
    new_repository(bank)
    assert not has_note(bank)


def test_a_new_clone_at_the_same_path_is_the_same_repository(bank):
    bank.commit()
    bank.note(SECRET, "--private")
    first = moved(bank, "first")
    first.git("clone", "-q", first.root, bank.root)
    assert has_note(bank)


@pytest.mark.parametrize(("url", "is_same"), [("git@forge.test:acme/shop", True), ("/srv/else/shop", False)])
def test_the_origin_tells_when_the_commits_cannot(bank, url, is_same):
    bank.git("remote", "add", "origin", "https://forge.test/acme/shop.git")
    bank.note(SECRET, "--private")
    moved(bank, "first")
    bank.root.mkdir()
    bank.git("init", "-q")
    bank.git("remote", "add", "origin", url)
    assert has_note(bank) == is_same


@pytest.mark.parametrize("steps", ["git rename", "rename git", "git use rename"])
def test_it_follows_a_later_git_init_and_a_rename(without_git, steps):
    project = without_git
    project.mb("init")
    project.note(SECRET, "--private")
    for step in steps.split():
        if step == "git":
            project.git("init", "-q")
        elif step == "rename":
            project = moved(project, "renamed")
        else:
            assert has_note(project)
    assert has_note(project)


def test_it_follows_a_git_init_in_a_folder_above(without_git):
    inner = without_git.at("api")
    inner.mb("init")
    inner.note(SECRET, "--private")
    without_git.git("init", "-q")
    assert has_note(inner)
    assert has_note(moved(without_git, "renamed").at("api"))


def test_a_repository_that_replaces_a_plain_folder_inherits_nothing(without_git):
    without_git.mb("init", "--private")
    without_git.note(SECRET)
    moved(without_git, "first")
    new_repository(without_git)
    assert not has_note(without_git)


def test_a_copied_key_opens_no_other_projects_bank(without_git):
    without_git.mb("init")
    without_git.note(SECRET, "--private")
    copy = replace(without_git, root=without_git.root.with_name("copy"))
    shutil.copytree(without_git.root, copy.root)
    assert not has_note(copy)


@pytest.mark.skipif(os.name == "nt", reason="Windows always has a profile folder")
@pytest.mark.parametrize("command", [("note", "x", "--private"), ("remember", "x", "--global")])
def test_without_a_home_folder_only_the_team_bank_is_written(bank, command):
    # Python gives "~" itself for a user with no HOME and no passwd entry.
    homeless = bank.having(HOME="~")
    assert "Set HOME" in homeless.refused(*command)
    homeless.note("For the team")
    assert "For the team" in homeless.hook("session-start")
    assert not (bank.root / "~").exists()
