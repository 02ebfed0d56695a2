"""Choosing the hard rules to show when not all of them fit."""

from collections.abc import Sequence

from memory_bank.bank.prose import OpeningRules, ShownRule
from memory_bank.bank.rule_text import lines_of
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import sent_size

MORE_RULES = "{} more lines of hard rules. Read them first: `memory-bank show rules`"
GIT_SECONDS = 0.3
# With less left than this, an older rule does not take the place of a newer one just by being shorter.
LEAST_GAP_BYTES = 200


class Fitted(NamedTuple):
    rules: list[ShownRule]
    lines: list[str]
    lines_cut: int


def fit_rules(ws: Workspace, opening: OpeningRules, room: int) -> Fitted:
    """Whole rules, in the file's order. `room` is for the lines and their line ends."""
    if _bytes(opening.lines) <= room:
        return Fitted(opening.carried, opening.lines, 0)
    rules = opening.carried
    room -= _bytes(opening.mention)
    kept: list[int] = []
    used = 0
    for index in _by_claim(ws, rules):
        with_it = sorted([*kept, index])
        needed = _bytes(lines_of(rules[position].text for position in with_it))
        if needed <= room:
            kept = with_it
            used = needed
        elif room - used < LEAST_GAP_BYTES:
            break
    shown = [rules[index] for index in kept]
    lines_cut = sum(len(rule.text.lines) for rule in rules) - sum(len(rule.text.lines) for rule in shown)
    return Fitted(shown, opening._replace(carried=shown).lines, lines_cut)


def _bytes(lines: Sequence[str]) -> int:
    return sum(sent_size(line) + 1 for line in lines)


def _by_claim(ws: Workspace, rules: Sequence[ShownRule]) -> list[int]:
    """Their indexes, the last to be cut first. The banks take turns, so that each keeps its newest."""
    from memory_bank.bank.rule_ages import RuleAges

    ages = RuleAges(ws, GIT_SECONDS)
    added = [ages.added(rule.path, rule.text.written) if rule.bank else 0 for rule in rules]
    turns: dict[tuple[Bank | None, bool], int] = {}
    claims = {}
    for index in sorted(range(len(rules)), key=lambda index: (added[index], index), reverse=True):
        bank = rules[index].bank
        is_enforced = rules[index].text.is_enforced
        turn = turns[bank, is_enforced] = turns.get((bank, is_enforced), 0) + 1
        is_mounted = bank is not None and bank.scope == "mounted"
        claims[index] = (bank is None, is_mounted, is_enforced, turn, index)
    return sorted(claims, key=claims.__getitem__)
