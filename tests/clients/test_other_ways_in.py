import sys
from pathlib import Path

from clients.drivers import NODE, offline
from clients.pinned import program


def test_the_formulas_steps_work(checkout, sandbox):
    formula = checkout.root / "Formula/memory-bank.rb"
    assert "Syntax OK" in checkout.run("ruby", "-wc", formula).stdout
    (sandbox / "python3.13").symlink_to(Path(sys.executable).resolve())
    replay = Path(__file__).with_name("replay_formula.rb")
    assert "test passed" in checkout.run("ruby", replay, formula, sandbox / "cellar", sandbox).stdout


def test_skills_add_finds_the_skill_and_install_accepts_its_copy(project, checkout):
    command = [NODE, program("skills"), "add", checkout.root, "--agent", "claude-code", "codex", "--yes"]
    output = offline(project.having(DISABLE_TELEMETRY="1"), command, [])["output"]
    assert (project.root / ".agents/skills/mb/references/files.md").exists(), output
    assert "If the command is missing" in project.read(".claude/skills/mb/SKILL.md")
    assert project.json("install", "--clients", "all", "--scope", "project")["kept"] == []
    project.mb("uninstall", "--scope", "project")
    assert (project.root / ".agents/skills/mb/SKILL.md").exists()
