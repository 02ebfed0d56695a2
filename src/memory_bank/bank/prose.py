"""What people wrote in a bank's own prose: the hard rules, the status and the direction."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memory_bank.bank.guards import Guard
from memory_bank.bank.layout import ProseRole, files_named, prose_files_of
from memory_bank.bank.rule_text import RuleText, lines_of, rule_texts_in
from memory_bank.bank.scopes import Scope
from memory_bank.bank.siblings import family_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.files import relative
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import conflict_line, content_lines, counted, heading, shorten
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean

RULES_BYTES = 4600  # the most that the rules are sure to get
MOST_GLOBS_BYTES = 120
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


class ShownRule(NamedTuple):
    text: RuleText
    bank: Bank | None = None  # none for another worktree's
    path: str = ""

    @property
    def key(self) -> str:
        """It changes with the rule's words, so that a conversation hears of the change."""
        scope = self.bank.scope_name if self.bank else ""
        return derived_id(scope, *self.text.lines, *(guard.pattern for guard in self.text.about))

    def guard_about(self, path: str) -> Guard | None:
        return next((guard for guard in self.text.about if guard.covers(path)), None)


class OpeningRules(NamedTuple):
    """The rules at the start of a conversation."""

    carried: list[ShownRule]
    waiting: list[ShownRule]  # for their files

    @property
    def mention(self) -> list[str]:
        """Of those that wait. Some clients are given nothing unasked, so it says how to ask."""
        if not self.waiting:
            return []
        globs = dict.fromkeys(guard.pattern for rule in self.waiting for guard in rule.text.about)
        places = shorten(", ".join(globs), MOST_GLOBS_BYTES)
        return [
            f"Not shown: {counted(len(self.waiting), 'rule')} for {places}. Each comes with its files; "
            "if not, read it before you edit them: `memory-bank rules` (MCP: show rules)."
        ]

    @property
    def lines(self) -> list[str]:
        return lines_of(rule.text for rule in self.carried) + self.mention


def opening_rules(ws: Workspace) -> OpeningRules:
    own = own_opening_rules(ws)
    return own._replace(carried=own.carried + _sibling_rules(ws))


def own_opening_rules(ws: Workspace) -> OpeningRules:
    """The user's own come first, and say that they win."""
    # No file has this name, so only a rule about the whole folder covers it.
    any_file_here = relative(os.path.join(ws.cwd, "\0"), ws.project)
    by_bank: dict[Bank, list[ShownRule]] = {}
    waiting = []
    for bank in ws.banks:
        for path, text in _texts(bank, "rules"):
            for rule in rules_in(ws, bank, path, text):
                if not rule.text.about or rule.guard_about(any_file_here):
                    by_bank.setdefault(bank, []).append(rule)
                else:
                    waiting.append(rule)
    only_the_team_has_rules = [bank.scope for bank in by_bank] == ["team"]
    carried = []
    for bank, rules in by_bank.items():
        labels = ["Where two differ, the earlier wins."] if len(by_bank) > 1 else []
        if not only_the_team_has_rules:
            labels.append(f"{whose(bank)} ({bank.scope_name}):")
        carried += [rule._replace(text=rule.text.under(*labels)) for rule in rules]
    return OpeningRules(carried, waiting)


def whose(bank: Bank) -> str:
    return RULE_SOURCES.get(bank.scope, bank.scope_name)


def rules_in(ws: Workspace, bank: Bank, path: str, text: str) -> list[ShownRule]:
    """`text` is the file's, as written."""
    file = _parsed(path, text, "rules")
    warnings = []
    if file.has_conflict:
        warnings.append(
            f"{ws.shown(path)} has a merge conflict, so these are both sides' rules. "
            "Run `memory-bank doctor --fix`."
        )
    return [ShownRule(rule.under(*warnings), bank, path) for rule in rule_texts_in(file.lines)]


def sibling_rule_lines(ws: Workspace) -> list[str]:
    return lines_of(rule.text for rule in _sibling_rules(ws))


def _sibling_rules(ws: Workspace) -> list[ShownRule]:
    """They rank last: another worktree may hold a stranger's pull request."""
    family = family_of(ws, SIBLING_SECONDS)
    if family is None:
        return []
    return [_on_branch(sibling.branch, written) for sibling in family.siblings for written in sibling.rules]


def _on_branch(branch: str, written: str) -> ShownRule:
    """It names its branch and the rest is indented, so that it can never be read as one of ours."""
    first, *rest = lines_of(rule_texts_in(written.split("\n"))) or [written]
    lines = [f"- (on branch {branch}) {first.strip().removeprefix('- ')}"]
    lines += [line if line.startswith("  ") else f"  {line}" for line in rest]
    return ShownRule(RuleText(first, tuple(lines), above=(FROM_SIBLINGS,)))


def prose_of(ws: Workspace, bank: Bank | None, role: ProseRole) -> list[str]:
    """Its headings become labels, so that it can stand under a heading of ours."""
    if bank is None:
        return []
    shown = []
    for path, text in _texts(bank, role):
        if role == "rules":
            shown += lines_of(rule.text for rule in rules_in(ws, bank, path, text))
            continue
        file = _parsed(path, text, role)
        if file.has_conflict:
            shown.append(f"{ws.shown(file.path)} has a merge conflict and is left out. Resolve it first.")
        elif _is_active_context(path):
            shown += _active_context(bank, text)
            continue
        for line in file.lines:
            found = heading(line)
            shown.append(f"{found[1]}:" if found else line)
    return shown


def _is_active_context(path: str) -> bool:
    return os.path.basename(path).lower() in ("activecontext.md", "context.md")


def _active_context(bank: Bank, text: str) -> list[str]:
    from memory_bank.bank.active_context import digest

    progress = ""
    for path in files_named(bank, ["progress-migrated.md" if bank.is_native() else "progress.md"]):
        with suppress(OSError, Refusal):
            progress = files.read_text(path)
    return digest(frontmatter.parse(clean(text)).body, "" if conflict_line(progress) else clean(progress))


def _texts(bank: Bank, role: ProseRole) -> Iterator[tuple[str, str]]:
    for path in prose_files_of(bank, role):
        try:
            yield path, files.read_text(path)
        except (OSError, Refusal):
            continue  # the index names unreadable files


def _parsed(path: str, written: str, role: ProseRole) -> _ProseFile:
    text = clean(written)
    has_conflict = bool(conflict_line(text))
    if has_conflict:
        text = _both_sides(text) if role == "rules" else ""
    return _ProseFile(path, _content(frontmatter.parse(text).body), has_conflict)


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
