"""Adding, rewording, guarding and removing hard rules. Texts and guards come here already accepted."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.guards import Guard
from memory_bank.bank.layout import prose_path
from memory_bank.bank.rules import Rule, normalised, public_rules, rule_id, rules_of, unlisted
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files, git
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import conflict_line, split_lines
from memory_bank.base.names import derived_id
from memory_bank.base.redact import hide_private
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.records import rule_edits
from memory_bank.records.rule_places import with_rule
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.store import Index


class SavedRule(NamedTuple):
    id: str
    bank: Bank
    path: str
    guards: tuple[Guard, ...]  # all that it has now
    gained: tuple[Guard, ...] = ()
    is_new: bool = False


def find_rule(ws: Workspace, name: str) -> Rule:
    found = _with_id(ws.banks, name)
    if not found:
        raise Refusal(f"No rule has the ID {name!r}. `memory-bank rules` lists them.")
    if len({rule.bank for rule in found}) > 1:
        places = ", ".join(f"{ws.shown(rule.path)}:{rule.line}" for rule in found)
        raise Refusal(f"Rules of several banks have the ID {name}: {places}. Edit the one that you mean.")
    return found[0]


def rule_named(ws: Workspace, db: Index, name: str) -> Rule | None:
    """For the verbs that take a record's ID too. A stamp that copies one does not hide the record."""
    copies = _with_id(ws.banks, name)
    return copies[0] if copies and not catalog.matching(db, ws, name) else None


def add_rule(
    writer: Writer, scope: Scope | None, text: str, guards: Sequence[Guard] = (), branch: str = ""
) -> SavedRule:
    """One that is there already gains the guards. `branch` is the side branch that it is added on, if any."""
    bank = writer.lock(scope)
    present = list(rules_of(bank))
    if same := _saying(present, text):
        return _add_guards(writer, bank, same.id, guards)
    own_id = rule_id(bank, text_for_ids(text))
    new_id = own_id
    while any(rule.id == new_id for rule in present):  # a rule that once had these words keeps their ID
        new_id = derived_id(new_id)
    words = text if new_id == own_id else f"{text} {rule_edits.stamp(new_id)}"
    path = prose_path(bank, "rules")
    file = files.read_for_edit(path)
    old = file.text or wording.render("bank/INSTRUCTIONS.md", writer.settings.language)
    sub_lines = rule_edits.guard_lines(guards, new_id, bool(guards) and _may_be_merged(bank))
    new = with_rule(old, words, branch, sub_lines)
    if guards and not any(set(guards) <= set(rule.guards) for rule in public_rules(new)):
        raise Refusal(
            f"Nothing was saved: the guards would not be read in {writer.ws.shown(path)}. "
            "Close its open code fence, comment or <private> part."
        )
    writer.save({path: file.encode(new)})
    return SavedRule(new_id, bank, path, tuple(guards), gained=tuple(guards), is_new=True)


def reword_rule(writer: Writer, name: str, text: str, guards: Sequence[Guard] = ()) -> SavedRule:
    """It keeps its ID and its guards, and gains these."""
    copies = _locked(writer, name)
    rule = copies[0]
    others = [other for other in rules_of(rule.bank) if other.id != rule.id]
    if same := _saying(others, text):
        raise Refusal(
            f"Rule {same.id} says that already. To keep only that one: `memory-bank forget {name}`."
        )
    outdated = [copy for copy in copies if copy.title != unlisted(text)]
    _edit(writer, outdated, lambda old, copy: rule_edits.with_words(old, copy, unlisted(text)))
    return _add_guards(writer, rule.bank, rule.id, guards)


def set_guards(writer: Writer, name: str, guards: Sequence[Guard]) -> SavedRule:
    """Afterwards it has just these. A line that does not parse stays, for a person to mend."""
    copies = _locked(writer, name)
    unwanted = [guard for guard in _guards_of(copies) if guard not in guards]
    if unwanted:
        _edit(writer, copies, lambda old, copy: rule_edits.without_guards(old, copy, unwanted))
    return _add_guards(writer, copies[0].bank, copies[0].id, guards)


def remove_rule(writer: Writer, name: str) -> list[Rule]:
    """The rules that went: every copy of it, and those that were indented under one."""
    copies = _locked(writer, name)
    removed = [rule for rule in rules_of(copies[0].bank) if any(_holds(copy, rule) for copy in copies)]
    outermost = [
        copy for copy in copies if not any(other != copy and _holds(other, copy) for other in copies)
    ]
    _edit(writer, outermost, rule_edits.without_rule, affected=removed)
    return removed


def _holds(outer: Rule, rule: Rule) -> bool:
    if rule.path != outer.path or rule.line < outer.line:
        return False
    return rule.line <= rule_edits.end_of_rule(split_lines(files.read_text(outer.path)), outer)


def _add_guards(writer: Writer, bank: Bank, name: str, guards: Sequence[Guard]) -> SavedRule:
    copies = _with_id([bank], name)
    had = _guards_of(copies)
    gained = tuple(guard for guard in guards if guard not in had)
    rule = max(copies, key=lambda copy: len(copy.guards))
    if gained:
        may_be_merged = _may_be_merged(bank)
        _edit(writer, [rule], lambda old, copy: rule_edits.with_guards(old, copy, gained, may_be_merged))
    return SavedRule(rule.id, bank, rule.path, had + gained, gained)


def _edit(
    writer: Writer, rules: Sequence[Rule], change: Callable[[str, Rule], str], affected: Sequence[Rule] = ()
) -> None:
    """`affected` has the rules that the change may touch, if there are more than those it is made to."""
    changes: files.Changes = {}
    for path in dict.fromkeys(rule.path for rule in rules):
        file = files.read_for_edit(path)
        shown = writer.ws.shown(path)
        if conflict_line(file.text):
            raise Refusal(f"{shown} has a merge conflict. Run `memory-bank doctor --fix`, or resolve it.")
        here = [rule for rule in rules if rule.path == path]
        text = file.text
        for rule in reversed(here):  # from the end, so that the line numbers hold
            text = change(text, rule)
        touched = {rule.line for rule in affected or rules if rule.path == path}
        if not _keeps_the_others(file.text, text, touched, are_removed=bool(affected)):
            raise Refusal(f"That would change other rules too. Edit {shown}:{here[0].line} by hand.")
        changes[path] = file.encode(text)
    if changes:
        writer.save(changes)


def _keeps_the_others(old: str, new: str, touched: set[int], are_removed: bool) -> bool:
    """A comment or a private part may open or close on a rule's own line."""
    before = [rule for rule in public_rules(old) if not (are_removed and rule.line in touched)]
    after = public_rules(new)
    return len(before) == len(after) and all(
        earlier.line in touched or (earlier.text, earlier.guards) == (later.text, later.guards)
        for earlier, later in zip(before, after, strict=True)
    )


def _locked(writer: Writer, name: str) -> list[Rule]:
    """The rule, and any copy of it that a merge left, as they are under the bank's lock."""
    bank = writer.lock(find_rule(writer.ws, name).bank.scope)
    copies = _with_id([bank], name)
    if not copies:
        raise Refusal(f"Rule {name} was removed a moment ago. `memory-bank rules` lists the others.")
    return copies


def _with_id(banks: Sequence[Bank], name: str) -> list[Rule]:
    wanted = name.strip().lower()
    return [rule for bank in banks for rule in rules_of(bank) if rule.id.lower() == wanted]


def _saying(rules: Sequence[Rule], text: str) -> Rule | None:
    words = normalised(hide_private(text))
    return next((rule for rule in rules if normalised(rule.title) == words), None)


def _guards_of(copies: Sequence[Rule]) -> tuple[Guard, ...]:
    return tuple(dict.fromkeys(guard for copy in copies for guard in copy.guards))


def _may_be_merged(bank: Bank) -> bool:
    """Whether its repository has a second branch, here or on a remote."""
    if bank.scope != "team" or git.find_checkout(bank.root) is None:
        return False
    _, refs = git.run(bank.root, "for-each-ref", "--count=2", "refs/heads", "refs/remotes")
    return len(refs.splitlines()) > 1
