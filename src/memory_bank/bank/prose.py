"""What people wrote in a bank's own prose: the hard rules, the status and the direction."""

import re
from contextlib import suppress

from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line, content_lines, heading
from memory_bank.base.redact import clean

RULES_BYTES = 4600  # the most that the rules are sure to get
RULE_SOURCES = {
    "private": "The user's, for this project",
    "global": "The user's, for every project",
    "team": "The team's",
}


def rule_lines(ws: Workspace) -> list[str]:
    """The user's own rules come first, and say that they win."""
    found = [(bank, lines) for bank in ws.banks if (lines := prose_of(ws, bank, "rules"))]
    if [bank.scope for bank, _ in found] == ["team"]:
        return found[0][1]
    labelled = [
        [f"{RULE_SOURCES.get(bank.scope, bank.scope_name)} ({bank.scope_name}):", *lines]
        for bank, lines in found
    ]
    return ["Where two differ, the earlier wins."] * (len(found) > 1) + [
        line for each in labelled for line in each
    ]


def prose_of(ws: Workspace, bank: Bank | None, role: str) -> list[str]:
    lines: list[str] = []
    for path in files_named(bank, PROSE[role]) if bank else []:
        with suppress(OSError, Refusal):  # the index names unreadable files
            text = clean(files.read_text(path))
            if conflict_line(text):
                lines.append(f"{ws.shown(path)} has a merge conflict and is left out. Resolve it first.")
                continue
            body = frontmatter.parse(text).body
            # What `done --status` wrote is the latest word, wherever it stands in the file.
            before, _, ours = body.partition("<!-- memory-bank status -->")
            ours, _, after = ours.partition("<!-- /memory-bank status -->")
            said = content_lines(ours) + content_lines(re.sub(r"\A\s*# .*", "", before) + after)
            lines += [f"{found[1]}:" if (found := heading(line)) else line for line in said]
    return lines
