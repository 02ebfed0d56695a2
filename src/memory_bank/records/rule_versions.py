"""A rule as a person saw it, so that a change which comes later can tell whether it still is."""

from typing import NamedTuple

from memory_bank.bank.guards import Guard
from memory_bank.bank.rules import Rule, public_rules, rules_of
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.markdown import split_lines
from memory_bank.base.names import derived_id
from memory_bank.base.redact import REDACTED, private_spans, redact
from memory_bank.records.rule_edits import end_of_rule


class RuleVersion(NamedTuple):
    rule: Rule
    guards: list[Guard]  # with those of any copy that a merge left
    below: list[Rule]  # indented under it, and so removed with it
    has_secret: bool  # in its words, so new words would lose it or lay it bare
    has_private_part: bool
    version: str  # of all that is written there


def rule_version(ws: Workspace, rule_id: str) -> RuleVersion | None:
    rules = [rule for bank in ws.banks for rule in rules_of(bank)]
    copies = [rule for rule in rules if rule.id == rule_id]
    if not copies:
        return None
    passages = []
    below = []
    has_secret = False
    for copy in copies:
        text = files.read_text(copy.path)
        lines = split_lines(text)
        end = end_of_rule(lines, copy)
        passages.append("".join(lines[copy.line - 1 : end]).strip())
        below += [rule for rule in rules if rule.path == copy.path and copy.line < rule.line <= end]
        has_secret = has_secret or _has_secret(copy, text)
    return RuleVersion(
        rule=copies[0],
        guards=list(dict.fromkeys(guard for copy in copies for guard in copy.guards)),
        below=below,
        has_secret=has_secret,
        has_private_part=any(private_spans(passage) for passage in passages),
        version=derived_id(*passages),
    )


def _has_secret(rule: Rule, text: str) -> bool:
    """One that was redacted in its title, or one that only a comment on its line lets stand."""
    written = next((found.text for found in public_rules(text) if found.line == rule.line), "")
    return rule.title.count(REDACTED) > written.count(REDACTED) or redact(written) != written
