"""The same work in memory-bank-skill and here: Claude Code, 1,000 notes, a throwaway home, no network."""

import json
import os

from rig import Rig, new_environment, write_notes

OTHER = "memory-bank-skill==5.3.1"
NO_NETWORK = [
    "unshare",
    *["--map-root-user"] * (os.geteuid() != 0),
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
]
SCRIPTS = ".claude/skills/memory-bank/scripts"
STATUS = "# Status\n\nIn beta. Refunds are the last gap before launch.\n"


def measure(scratch, ours, prompt):
    theirs = new_environment(scratch / "theirs", OTHER)
    return {
        "memory-bank": _column(Rig(scratch / "compared-ours", ours), prompt, is_ours=True),
        OTHER.replace("==", " "): _column(Rig(scratch / "compared-theirs", theirs), prompt, is_ours=False),
    }


def _column(rig, prompt, is_ours):
    rig.prefix = NO_NETWORK
    claude = rig.home / ".claude"

    def command(verb, script, *arguments):
        """Ours, or the script that their command of that name has the model run."""
        if is_ours:
            return rig.mb(verb, *arguments)
        return rig.run("bash", rig.home / SCRIPTS / script, *arguments, check=False)

    install = rig.mb("install", "--clients", "claude-code", "--non-interactive")
    files = sum(not path.is_dir() or path.is_symlink() for path in rig.home.rglob("*")) - 1  # but .gitconfig
    command("init", "mb-init-bank.sh")
    (rig.bank / ("STATUS.md" if is_ours else "status.md")).write_text(STATUS)
    write_notes(rig.bank, 1000)
    brief = command("start", "mb-context.sh").output.encode()
    groups = json.loads((claude / "settings.json").read_text())["hooks"]["UserPromptSubmit"]
    hooks = "; ".join(each["command"].partition(" #")[0] for group in groups for each in group["hooks"])
    rules = claude / ("rules/memory-bank.md" if is_ours else "CLAUDE.md")
    instructions = claude / ("skills/mb/SKILL.md" if is_ours else "commands/mb.md")
    timed = {
        "Prompt hook": lambda _: rig.run("bash", "-c", hooks, stdin=rig.payload(prompt=prompt)),
        "Search": lambda _: command("search", "mb-search.sh", "invoice webhook"),
        "Health check": lambda _: command("doctor", "mb-drift.sh"),
    }
    return {
        "Install, seconds": f"{install.wall:.1f}",
        "Files put in the home folder": files,
        "Always-loaded rules, bytes": f"{rules.stat().st_size:,}",
        "`/mb start`: instructions, bytes": f"{instructions.stat().st_size:,}",
        "`/mb start`: context, bytes": f"{len(brief):,}",
        **{
            f"{name}, CPU": f"{rig.ratio(run, 5 if 'Health' in name else 25)[0]:.1f}×"
            for name, run in timed.items()
        },
    }
