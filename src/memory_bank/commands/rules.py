"""`rules`: list the hard rules, or those that would deny a write or a command."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank.rules import Rule, rules_of
from memory_bank.bank.workspace import Workspace, why_no_bank
from memory_bank.base.errors import BadUsage, Refusal
from memory_bank.base.redact import redact
from memory_bank.commands.result import GuardRow, Result, guard_rows
from memory_bank.context.guards import Attempt, denials
from memory_bank.health.findings import FindingRow, finding_rows
from memory_bank.health.rules import guard_faults


class RuleRow(TypedDict):
    id: str
    text: str
    scope: str
    guards: list[GuardRow]
    path: str
    line: int


class Rules(TypedDict):
    rules: list[RuleRow]
    findings: list[FindingRow]  # about any rule's guards, listed or not


def run(ws: Workspace, try_path: str | None = None, try_command: str | None = None) -> Result[Rules]:
    if not ws.banks:
        raise Refusal(why_no_bank(ws))
    findings = finding_rows(ws, list(guard_faults(ws)))
    if try_path is None and try_command is None:
        rules = _without_copies([rule for bank in ws.banks for rule in rules_of(bank)])
        lines = [line for rule in rules for line in _rule_lines(rule)]
        lines = lines or ['No hard rules. `memory-bank remember "TEXT"` adds one.']
        ok = True
    else:
        denied = denials(ws, _attempt(try_path, try_command))
        rules = _without_copies([denial.rule for denial in denied])
        lines = [f"Denied: {denial.what}\n{_title_line(denial.rule)}\n  {denial.guard}" for denial in denied]
        lines = lines or ["No guard denies it."]
        ok = not denied
    lines += [f"{row['path']}:{row['line']}: {row['message']}" for row in findings]
    data = Rules(rules=[_row(ws, rule) for rule in rules], findings=findings)
    return Result(data, redact("\n".join(lines)), ok=ok, recalled=bool(rules or findings))


def _attempt(path: str | None, command: str | None) -> Attempt:
    if any(typed is not None and not typed.strip() for typed in (path, command)):
        raise BadUsage("--try-path takes a path and --try-command a shell line, but one is empty.")
    return Attempt(paths=(path.replace("\\", "/"),) if path else (), command=command or "")


def _without_copies(rules: Sequence[Rule]) -> list[Rule]:
    """A merge may leave a rule twice. It is listed once, with the guards of both."""
    merged: dict[tuple[str, str], Rule] = {}
    for rule in rules:
        key = (rule.id, rule.title)
        first = merged.get(key, rule)
        merged[key] = first._replace(guards=tuple(dict.fromkeys(first.guards + rule.guards)))
    return list(merged.values())


def _title_line(rule: Rule) -> str:
    return f"{rule.id} ({rule.bank.scope_name}) {rule.title}"


def _rule_lines(rule: Rule) -> list[str]:
    return [_title_line(rule), *(f"  {guard}" for guard in rule.guards)]


def _row(ws: Workspace, rule: Rule) -> RuleRow:
    return RuleRow(
        id=rule.id,
        text=rule.title,
        scope=rule.bank.scope_name,
        guards=guard_rows(rule.guards),
        path=ws.shown(rule.path),
        line=rule.line,
    )
