"""What people wrote in a bank's own prose: the hard rules, the status and the direction."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank.layout import PROSE, ProseRole, files_named
from memory_bank.bank.model import Scope
from memory_bank.bank.siblings import family_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line, content_lines, heading
from memory_bank.base.redact import clean

RULES_BYTES = 4600  # the most that the rules are sure to get
SIBLING_SECONDS = 0.25
FROM_SIBLINGS = "From other worktrees, not merged; any other rule wins over these:"
RULE_SOURCES: dict[Scope, str] = {
    "private": "The user's, for this project",
    "global": "The user's, for every project",
    "team": "The team's",
}


class _ProseFile(NamedTuple):
    path: str
    lines: list[str]  # during a merge conflict: both sides of the rules, and none of other prose
    has_conflict: bool = False


def rule_lines(ws: Workspace) -> list[str]:
    """The rules as a model is shown them."""
    return own_rule_lines(ws) + sibling_rule_lines(ws)


def sibling_rule_lines(ws: Workspace) -> list[str]:
    """They rank last: another worktree may hold a stranger's pull request."""
    family = family_of(ws, SIBLING_SECONDS)
    if family is None:
        return []
    # Each line names its branch, so that it can never be read as one of ours.
    lines = [
        f"- (on branch {sibling.branch}) {rule.strip().removeprefix('- ')}"
        for sibling in family.siblings
        for rule in sibling.rules
    ]
    return [FROM_SIBLINGS, *lines] if lines else []


def own_rule_lines(ws: Workspace) -> list[str]:
    """The user's own come first, and say that they win."""
    by_bank = {bank: lines for bank in ws.banks if (lines := prose_of(ws, bank, "rules"))}
    only_the_team_has_rules = [bank.scope for bank in by_bank] == ["team"]
    shown = []
    if len(by_bank) > 1:
        shown.append("Where two differ, the earlier wins.")
    for bank, lines in by_bank.items():
        if not only_the_team_has_rules:
            shown.append(f"{RULE_SOURCES.get(bank.scope, bank.scope_name)} ({bank.scope_name}):")
        shown += lines
    return shown


def rule_texts(ws: Workspace) -> list[str]:
    """The rules themselves, without headings, bullets or any words of ours."""
    return [
        line.removeprefix("- ")
        for bank in ws.banks
        for file in _read(bank, "rules")
        for line in file.lines
        if not heading(line)
    ]


def prose_of(ws: Workspace, bank: Bank | None, role: ProseRole) -> list[str]:
    """Its headings become labels, so that it can stand under a heading of ours."""
    if bank is None:
        return []
    shown = []
    for file in _read(bank, role):
        if file.has_conflict and role == "rules":
            shown.append(
                f"{ws.shown(file.path)} has a merge conflict, so these are both sides' rules. "
                "Run `memory-bank doctor --fix`."
            )
        elif file.has_conflict:
            shown.append(f"{ws.shown(file.path)} has a merge conflict and is left out. Resolve it first.")
        for line in file.lines:
            found = heading(line)
            shown.append(f"{found[1]}:" if found else line)
    return shown


def _read(bank: Bank, role: ProseRole) -> Iterator[_ProseFile]:
    for path in files_named(bank, PROSE[role]):
        try:
            text = clean(files.read_text(path))
        except (OSError, Refusal):
            continue  # the index names unreadable files
        has_conflict = bool(conflict_line(text))
        if has_conflict:
            text = _both_sides(text) if role == "rules" else ""
        yield _ProseFile(path, _content(frontmatter.parse(text).body), has_conflict)


def _both_sides(text: str) -> str:
    from memory_bank.base import conflicts

    pieces = conflicts.read_conflicts(text)
    return conflicts.without_markers(text) if pieces is None else conflicts.both_sides(pieces)


def _content(body: str) -> list[str]:
    """What `done --status` wrote is the latest word, so it comes first wherever it stands in the file."""
    before, _, rest = body.partition("<!-- memory-bank status -->")
    ours, _, after = rest.partition("<!-- /memory-bank status -->")
    untitled = re.sub(r"\A\s*# .*", "", before)
    return content_lines(ours) + content_lines(untitled + after)
