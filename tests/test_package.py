"""The product as users get it: from a wheel, a git URL or scripts/setup, and used outside the checkout."""

import os
import sys
from dataclasses import replace

import pytest
from support import PROGRAM, SCRIPTS, posix_only, write


def assert_it_works(project):
    project.mb("install", "--clients", "all")
    project.mb("init")
    project.mb("done", "Installed", "--next", "Use it")
    assert "Next step: Use it" in project.hook("session-start")
    assert (project.home / ".claude/skills/mb/references/plan.md").exists()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_needs_no_checkout(project, checkout, sandbox, source):
    package = f"git+{checkout.root.as_uri()}"
    if source == "wheel":  # by way of the source archive, as a release is built
        checkout.run(sys.executable, "-m", "build", "--outdir", sandbox / "dist")
        [package] = (sandbox / "dist").glob("*.whl")
    scripts = sandbox / "venv" / SCRIPTS.name
    checkout.run(sys.executable, "-m", "venv", scripts.parent)
    checkout.run(scripts / "python", "-m", "pip", "install", "-q", package)
    checkout.root.rename(sandbox / "gone")
    assert_it_works(replace(project, program=scripts / PROGRAM.name))


@posix_only
@pytest.mark.parametrize("tool", ["pipx", "uv"])
def test_setup_uses_the_users_own_tool(project, checkout, sandbox, tool):
    (sandbox / "bin").mkdir()
    (sandbox / "bin" / tool).symlink_to(SCRIPTS / tool)
    setup = checkout.having(PATH=f"{sandbox}/bin:/usr/bin:/bin")
    said = setup.run(os.path.realpath(sys.executable), "scripts/setup", "--clients", "codex").stdout
    launcher = project.home / ".local/bin/memory-bank"
    assert "Installed for Codex" in said and "Put ~/.local/bin first on PATH" in said
    assert f"/{tool}/" in str(launcher.resolve())
    assert f"{launcher} hook stop" in (project.home / ".codex/hooks.json").read_text()
    assert_it_works(replace(project, program=launcher))


@posix_only
def test_setup_does_not_replace_another_packages_command(checkout, home):
    other = write(home / ".local/bin/memory-bank", "#!/bin/sh\n")
    done = checkout.having(PATH="/usr/bin:/bin").run(sys.executable, "scripts/setup", code=1)
    assert "another program" in done.stderr
    assert other.read_text() == "#!/bin/sh\n"
