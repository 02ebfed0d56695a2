"""Noticing memory-bank-skill, another package whose command and /mb have the same names as ours."""

import os
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.findings import Finding
from memory_bank.base.errors import Refusal
from memory_bank.base.files import read_text

# A file and the text that marks it as that package's; with no text, the path alone does.
IN_HOME = {
    ".claude/skills/skill-memory-bank": "",
    ".claude/memory-bank-config.json": "",
    ".claude/CLAUDE.md": "# [MEMORY-BANK-SKILL]",
    ".claude/settings.json": "[memory-bank-skill",
    ".codex/AGENTS.md": "<!-- memory-bank-codex:start -->",
    ".config/opencode/AGENTS.md": "<!-- memory-bank:start -->",
    ".cursor/AGENTS.md": "<!-- memory-bank-cursor:start -->",
    ".cursor/hooks.json": '"_mb_owned"',
    ".pi/agent/AGENTS.md": "<!-- memory-bank-pi:start -->",
}
IN_PROJECT = {
    "AGENTS.md": "<!-- memory-bank-skill-version:",
    ".mb-agents-owners.json": "",
    ".git/mb-hooks-manifest.json": "",
    ".clinerules": "<!-- memory-bank-cline:start -->",
    ".codex/config.toml": "# >>> memory-bank >>>",
    ".opencode/plugins/memory-bank.js": "memory-bank: managed plugin",
    ".codex/hooks.json": '"_mb_owned"',
    ".cursor/hooks.json": '"_mb_owned"',
    ".windsurf/hooks.json": '"_mb_owned"',
    ".cursor/rules/memory-bank.mdc": "# Memory Bank — Project Rules",
    ".windsurf/rules/memory-bank.md": "# Memory Bank — Project Rules",
    ".clinerules/memory-bank.md": "# Memory Bank — Project Rules",
    ".kilocode/rules/memory-bank.md": "# Memory Bank — Project Rules",
}
HOW_TO_SWITCH = (
    "To switch, run `pipx run --spec memory-bank-skill memory-bank uninstall`, remove that package and "
    "whatever is still listed here, then run `memory-bank install`. Keep its *.pre-mb-backup "
    "files: one may be your only copy. Your banks open as they are."
)


def find_leftovers(home: str, project: str) -> Iterator[Finding]:
    places = ((home, IN_HOME), (project, IN_PROJECT))
    paths = [
        os.path.normpath(os.path.join(top, name))
        for top, marks in places
        for name, mark in marks.items()
        if _is_marked(os.path.join(top, name), mark)
    ]
    for number, path in enumerate(dict.fromkeys(paths)):
        message = "memory-bank-skill left this, and its rules and hooks compete with ours."
        if number == 0:
            message += f" {HOW_TO_SWITCH}"
        yield Finding("memory-bank-skill", "warning", path, message)


def _is_marked(path: str, mark: str) -> bool:
    with suppress(OSError, Refusal):
        return mark in read_text(path) if mark else os.path.lexists(path)
    return False
