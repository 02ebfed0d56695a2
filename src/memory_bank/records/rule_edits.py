"""Changing one rule in the text of its file, and no other byte."""

import re
from collections.abc import Sequence

from memory_bank.bank.guards import Guard, guard_in, guard_line
from memory_bank.bank.rule_text import is_listed
from memory_bank.bank.rules import STAMP_OPEN, Rule, unlisted
from memory_bank.base.markdown import indent_of, newline_of, one_line, split_lines
from memory_bank.base.redact import hide_private, private_spans

LINE_START = r"\s*(?:(?:[-*+•]|\d{1,3}[.)])\s+)?"
COMMENT = r"(?<!`)<!--.*?-->"


def stamp(rule_id: str) -> str:
    return f"{STAMP_OPEN}{rule_id} -->"


def guard_lines(guards: Sequence[Guard], rule_id: str, may_be_merged: bool) -> list[str]:
    """Where two branches add the same line at one place git keeps it once, so each names its rule."""
    tag = f" <!-- for {rule_id} -->" if may_be_merged else ""
    return [guard_line(guard) + tag for guard in guards]


def guards_by_line(lines: Sequence[str], rule: Rule) -> dict[int, tuple[Guard, ...]]:
    """The rule's sound guards, by the number of the line that each stands on."""
    found = {}
    child_indent = None  # of a rule below it, whose guards are its own
    for number in range(rule.line + 1, rule.last_line + 1):
        line = lines[number - 1]
        bare = re.sub(COMMENT, "", line)
        if not bare.strip() or (child_indent is not None and _indent(line) > child_indent):
            continue
        written = guard_in(unlisted(bare))
        child_indent = _indent(line) if written is None and is_listed(line) else None
        if written and set(written.guards) & set(rule.guards):
            found[number] = written.guards
    return found


def without_rule(text: str, rule: Rule) -> str:
    """Everything that is indented under it goes too."""
    lines = split_lines(text)
    return "".join(lines[: rule.line - 1] + lines[end_of_rule(lines, rule) :])


def end_of_rule(lines: Sequence[str], rule: Rule) -> int:
    """The number of the last line that is indented under it."""
    end = rule.last_line
    for number, line in enumerate(lines[end:], end + 1):
        if not line.strip():
            continue
        if _indent(line) <= _indent(lines[rule.line - 1]):
            break
        end = number
    return end


def with_words(text: str, rule: Rule, words: str) -> str:
    """Its list marker, comments, private parts and sub-lines stay, and a stamp keeps its ID."""
    lines = split_lines(text)
    last = _last_line_of_words(lines, rule)
    old = "".join(lines[rule.line - 1 : last])
    comments = [comment for comment in re.findall(COMMENT, old) if not comment.startswith(STAMP_OPEN)]
    private_parts = [one_line(old[start:end]) for start, end in private_spans(old)]
    pieces = [words, *private_parts, *comments, stamp(rule.id)]
    if stamp(rule.id) not in hide_private(" ".join(pieces)):  # a private part closes on a later line
        pieces = [words, stamp(rule.id), *private_parts, *comments]
    new = _line_start(old) + " ".join(pieces) + _ending(old)
    return "".join([*lines[: rule.line - 1], new, *lines[last:]])


def with_guards(text: str, rule: Rule, guards: Sequence[Guard], may_be_merged: bool) -> str:
    """With these guards added to those that it has."""
    lines = split_lines(text)
    last = _last_line_of_words(lines, rule)
    has_guard_lines = rule.last_line > last
    place = last if may_be_merged else rule.last_line
    if may_be_merged and not has_guard_lines and STAMP_OPEN not in lines[last - 1]:
        # Git could put another branch's new rule between this one and its first guard. It cannot
        # come between two lines that changed together.
        old = lines[last - 1]
        lines[last - 1] = f"{old.rstrip()} {stamp(rule.id)}{_ending(old)}"
    newline = _ending(lines[place - 1]) or newline_of(text)
    margin = _margin_of_sub_lines(lines, rule, last)
    added = [margin + line.lstrip() + newline for line in guard_lines(guards, rule.id, may_be_merged)]
    if not _ending(lines[place - 1]):
        lines[place - 1] += newline
    return "".join(lines[:place] + added + lines[place:])


def without_guards(text: str, rule: Rule, guards: Sequence[Guard]) -> str:
    """Without each line that has one of them, even if it has others too."""
    lines = split_lines(text)
    gone = {number for number, found in guards_by_line(lines, rule).items() if set(found) & set(guards)}
    return "".join(line for number, line in enumerate(lines, 1) if number not in gone)


def _last_line_of_words(lines: Sequence[str], rule: Rule) -> int:
    last = rule.line
    for line in lines[last : rule.last_line]:
        bare = one_line(re.sub(COMMENT, "", line))
        if not bare or is_listed(line) or guard_in(bare) or bare.startswith(("```", "~~~", "<!--")):
            break
        last += 1
    return last


def _margin_of_sub_lines(lines: Sequence[str], rule: Rule, last_line_of_words: int) -> str:
    """That of the list which is under it already, or else the width of its own marker."""
    for line in lines[last_line_of_words : end_of_rule(lines, rule)]:
        if is_listed(line):
            return line[: indent_of(line)]
    first = lines[rule.line - 1]
    own_margin = first[: indent_of(first)]
    return own_margin + " " * max(len(_line_start(first)) - len(own_margin), 2)


def _line_start(line: str) -> str:
    """Its indent and its list marker."""
    found = re.match(LINE_START, line)
    return found[0] if found else ""


def _indent(line: str) -> int:
    return indent_of(line.expandtabs(4))


def _ending(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]
