"""`doctor`, for guards: those that deny nothing, or not what their rule says."""

from collections.abc import Iterator

from memory_bank.bank.findings import Finding
from memory_bank.bank.guards import Guard, guard_in
from memory_bank.bank.rules import Rule, rules_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.markdown import split_lines
from memory_bank.codebase.matching import ProjectFiles
from memory_bank.health.file_lines import file_text
from memory_bank.records.rule_edits import guards_by_line

NO_RULE = "This guard has no rule above it, so a model is not told why. Indent it under its rule."


def guard_faults(ws: Workspace) -> Iterator[Finding]:
    files = ProjectFiles(ws.project)
    for bank in ws.banks:
        for rule in rules_of(bank):
            yield from _unparsed(rule)
            yield from _unmatched(rule, files)


def matches_nothing(bank: Bank, guard: Guard, files: ProjectFiles) -> bool:
    """A global or a mounted rule is about other projects' files too."""
    is_for_this_project = bank.scope in ("team", "private")
    return is_for_this_project and guard.kind != "command" and not files.has_match(guard.pattern)


def _unparsed(rule: Rule) -> Iterator[Finding]:
    for fault in rule.faults:
        message = f"This guard does not parse, so it does nothing: {fault.problem}."
        yield Finding("guard-syntax", "warning", rule.path, message, fault.line)
    if rule.guards and guard_in(rule.title):
        yield Finding("guard-no-rule", "warning", rule.path, NO_RULE, rule.line)


def _unmatched(rule: Rule, files: ProjectFiles) -> Iterator[Finding]:
    for guard in rule.guards:
        if matches_nothing(rule.bank, guard, files):
            by_line = guards_by_line(split_lines(file_text(rule.path)), rule)
            line = next((number for number, guards in by_line.items() if guard in guards), rule.line)
            message = f"{guard} matches no file. Correct it, unless those files are still to come."
            # Not a warning: under --strict, a guard against a file's creation would fail every run.
            yield Finding("guard-no-match", "info", rule.path, message, line)
