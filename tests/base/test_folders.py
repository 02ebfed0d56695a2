"""Hooks work out the user's folders by themselves, and must get platformdirs' answers."""

import ntpath
import os
from types import SimpleNamespace

import pytest
from platformdirs import windows
from platformdirs.macos import MacOS
from platformdirs.unix import Unix
from support import posix_only

from memory_bank.base import folders


def assert_same_folders(theirs, env):
    assert folders.data_folder(env) == theirs.user_data_dir
    assert folders.config_file(env) == os.path.join(theirs.user_config_dir, "config.toml")


@posix_only
@pytest.mark.parametrize(("platform", "kind"), [("linux", Unix), ("darwin", MacOS)])
@pytest.mark.parametrize("moved", [None, "", "relative/folder", "/elsewhere", "/else where/"])
@pytest.mark.parametrize("variable", ["XDG_DATA_HOME", "XDG_CONFIG_HOME"])
def test_linux_and_macos(monkeypatch, platform, kind, variable, moved):
    monkeypatch.setattr(folders, "sys", SimpleNamespace(platform=platform))
    if moved is not None:
        monkeypatch.setenv(variable, moved)
    assert_same_folders(kind("memory-bank", appauthor=False), os.environ)


@pytest.mark.parametrize(
    ("env", "local"),
    [
        ({"LOCALAPPDATA": r"D:\Local", "XDG_DATA_HOME": r"D:\xdg"}, r"D:\Local"),
        ({"USERPROFILE": r"C:\Users\dev"}, r"C:\Users\dev\AppData\Local"),
    ],
)
def test_windows(monkeypatch, env, local):
    """Only the system's answer for the local folder is made up."""
    monkeypatch.setattr(folders, "os", SimpleNamespace(name="nt", path=ntpath))
    monkeypatch.setattr(windows, "get_win_folder", {"CSIDL_LOCAL_APPDATA": local}.get)
    theirs = windows.Windows("memory-bank", appauthor=False)
    assert folders.data_folder(env) == ntpath.normpath(theirs.user_data_dir)
    assert folders.config_file(env) == ntpath.normpath(f"{theirs.user_config_dir}/config.toml")


def test_mb_home_holds_both(home):
    env = {"MB_HOME": "mine", "XDG_DATA_HOME": "/elsewhere"}
    assert folders.data_folder(env) == str(home / "mine")
    assert folders.config_file(env) == str(home / "mine" / "config.toml")
