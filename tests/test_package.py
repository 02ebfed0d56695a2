"""The product as users get it: from an archive, a git URL or scripts/setup, and used outside the checkout.

Each copy is installed with the Python that runs the tests.
"""

import http.client
import json
import os
import re
import shlex
import sys
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from support import PROGRAM, SCRIPTS, posix_only, write
from web.demo import serving

PYTHON = os.path.realpath(sys.executable)


def assert_it_works(project):
    project.mb("install", "--clients", "all")
    assert (project.home / ".claude/skills/mb/references/plan.md").exists()
    project.mb("init")
    project.note("Totals are in cents", "Floats lose pennies.", "--code", "src/cart.py::total")
    assert project.titles("search", "pennies") == ["Totals are in cents"]
    project.mb("done", "Installed", "--next", "Use it")
    assert "Next step: Use it" in project.hook("session-start")
    with serving(project) as address:
        url = urlsplit(address)
        with closing(http.client.HTTPConnection(url.netloc, timeout=60)) as connection:
            connection.request("GET", url.path)
            assert b"Use it" in connection.getresponse().read()


def get(checkout, source):
    """A copy of the package that outlives the checkout."""
    outside = checkout.root.parent
    if source == "git":
        checkout.git("clone", "-q", "--bare", checkout.root, outside / "remote")
        return f"git+{(outside / 'remote').as_uri()}"
    # The wheel is built from the source archive, as in a release.
    checkout.run(sys.executable, "-m", "build", "--installer", "uv", "--outdir", outside / "dist")
    [archive] = (outside / "dist").glob("*.whl" if source == "wheel" else "*.tar.gz")
    return archive


def install(project, tool, package):
    if tool == "pip":
        scripts = project.root.parent / "venv" / SCRIPTS.name
        project.run(PYTHON, "-m", "venv", scripts.parent)
        project.run(scripts / "python", "-m", "pip", "install", "-q", package)
        return scripts / PROGRAM.name
    command = ["uv", "tool"] if tool == "uv" else ["pipx"]
    project.run(SCRIPTS / command[0], *command[1:], "install", "--python", PYTHON, package)
    return project.home / ".local/bin" / PROGRAM.name


@pytest.mark.parametrize(
    ("source", "tool"), [("wheel", "pip"), ("source archive", "uv"), ("git", "pipx"), ("git", "uv")]
)
def test_an_installed_copy_needs_no_checkout(project, checkout, sandbox, source, tool):
    project = replace(project, env=checkout.env | {"UV_PYTHON": PYTHON})
    package = get(checkout, source)
    checkout.root.rename(sandbox / "gone")
    project.program = install(project, tool, package)
    assert_it_works(project)

    hint = project.refused("mcp")
    assert re.search(r'"memory-bank-cli\[mcp\] @ (git\+)?file://', hint)
    if os.name != "nt":
        project.run(*shlex.split(hint.split("`")[1]))
        project.mb("install", "--clients", "codex", "--mcp")


def with_only(checkout, tool):
    folder = checkout.root.parent / "bin"
    folder.mkdir()
    (folder / tool).symlink_to(SCRIPTS / tool)
    return checkout.having(PATH=f"{folder}:/usr/bin:/bin")


@posix_only
@pytest.mark.parametrize("tool", ["pipx", "uv"])
def test_setup_uses_the_users_own_tool(project, checkout, tool):
    said = with_only(checkout, tool).run(PYTHON, "scripts/setup", "--clients", "codex").stdout
    launcher = project.home / ".local/bin/memory-bank"
    assert "Installed for Codex" in said and "Put ~/.local/bin first on PATH" in said
    assert f"/{tool}/" in str(launcher.resolve())
    assert f"{launcher} hook stop" in (project.home / ".codex/hooks.json").read_text()
    hint = replace(project, program=launcher).refused("mcp")
    assert f"In {checkout.root}, run `scripts/setup --mcp`" in hint


@posix_only
def test_setup_succeeds_without_a_client_and_an_upgrade_keeps_the_extras(project, checkout):
    setup = with_only(checkout, "uv")
    said = setup.run(PYTHON, "scripts/setup", "--mcp").stdout
    assert "Put ~/.local/bin first on PATH" in said and "run `memory-bank install`" in said

    assert json.loads(setup.run(PYTHON, "scripts/setup", "--json").stdout)["clients"] == []
    project.program = project.home / ".local/bin/memory-bank"
    project.mb("install", "--clients", "codex", "--mcp")


@posix_only
def test_setup_does_not_replace_another_packages_command(checkout, home):
    other = write(home / ".local/bin/memory-bank", "#!/bin/sh\n")
    done = checkout.having(PATH="/usr/bin:/bin").run(sys.executable, "scripts/setup", code=1)
    assert "another program" in done.stderr
    assert other.read_text() == "#!/bin/sh\n"


def test_no_client_is_an_error_unless_install_is_told_otherwise(project):
    assert "--clients" in project.refused("install", code=2)
    project.refused("install", "--if-detected", "--clients", "nonesuch", code=2)
    assert "未检测到编程客户端" in project.mb("install", "--if-detected", "--language", "zh")
    assert list(project.home.iterdir()) == []

    (project.home / ".codex").mkdir()
    assert project.json("install", "--if-detected")["clients"] == ["codex"]
