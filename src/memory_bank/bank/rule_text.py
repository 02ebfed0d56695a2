"""A file of hard rules as a model is shown it: in pieces that can each be given, or left out, whole."""

from collections.abc import Iterable, Iterator, Sequence

from memory_bank.bank.guards import Guard, GuardKind, guard_in
from memory_bank.bank.rules import WrittenRule, parse_rules, unlisted
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import heading, indent_of, one_line, prose_lines, size

MOST_WHOLE_BYTES = 700  # beyond this, a rule's sub-items are a list of rules
LEAST_WRAPPED_CHARACTERS = 60
FOLDED: dict[GuardKind, str] = {
    "about": "for",
    "path": "never write",
    "edit": "never edit committed",
    "command": "never run",
}


class RuleText(NamedTuple):
    """One rule, with its sub-items."""

    title: str
    lines: tuple[str, ...]  # with its guards folded in
    above: tuple[str, ...]  # what it stands under, such as headings, and must never be shown without
    written: tuple[str, ...] = ()  # its lines as the file has them, without guards
    about: tuple[Guard, ...] = ()
    is_enforced: bool = False

    def under(self, *labels: str) -> "RuleText":
        return self._replace(above=(*labels, *self.above))


class _Item:
    def __init__(self, rule: WrittenRule, line: str) -> None:
        self.rule = rule
        self.words = [line]  # its own line, and those wrapped from it
        self.rest: list[str] = []  # examples, and guards that do not parse
        self.children: list[_Item] = []


def lines_of(rules: Iterable[RuleText]) -> list[str]:
    """What neighbours stand under is said once."""
    lines: list[str] = []
    previous: tuple[str, ...] = ()
    for rule in rules:
        shared = 0
        while shared < min(len(previous), len(rule.above)) and previous[shared] == rule.above[shared]:
            shared += 1
        lines += [*rule.above[shared:], *rule.lines]
        previous = rule.above + rule.lines
    return lines


def rule_texts_in(content: Sequence[str]) -> list[RuleText]:
    """`content` is a file's content lines."""
    return [text for headings, item in _outline(content) for text in _pieces(item, headings, about=())]


def _outline(content: Sequence[str]) -> list[tuple[tuple[str, ...], _Item]]:
    """The outermost items, each with its headings."""
    text = "\n".join(content)
    starts = {rule.line: rule for rule in parse_rules(text)}
    outside_examples = {number for number, _ in prose_lines(text)}
    outline = []
    headings: dict[int, str] = {}
    open_items: list[_Item] = []
    for number, line in enumerate(content, 1):
        is_prose = number in outside_examples
        if is_prose and (found := heading(line)):
            level, title = found
            headings = {outer: label for outer, label in headings.items() if outer < level}
            headings[level] = f"{title}:"
            open_items = []
        elif open_items and (number not in starts or _goes_on(open_items[-1], line)):
            _extend(open_items[-1], line, is_prose)
            if number in starts:  # the guards under a paragraph are read as its last line's
                open_items[-1].rule = starts[number]
        else:
            item = _Item(starts.get(number, WrittenRule(line, number, number)), line)
            while open_items and not _holds(open_items[-1], line):
                open_items.pop()
            if open_items:
                open_items[-1].children.append(item)
            else:
                outline.append((tuple(headings.values()), item))
            open_items.append(item)
    return outline


def is_listed(line: str) -> bool:
    return unlisted(line) != one_line(line)


def _goes_on(item: _Item, line: str) -> bool:
    """Whether the line is the rest of a sentence that was wrapped with no indent."""
    last = item.words[-1]
    is_unfinished = len(last) >= LEAST_WRAPPED_CHARACTERS and not last.endswith((".", "!", ":"))
    return is_unfinished and line[0].islower() and not item.rule.guards


def _holds(item: _Item, line: str) -> bool:
    """A line such as "Never do these:" holds the list after it, indented or not."""
    first = item.words[0]
    if indent_of(line.expandtabs(4)) > indent_of(first.expandtabs(4)):
        return True
    opens_a_list = item.words[-1].endswith((":", "：")) and not is_listed(first) and not item.rule.guards
    return opens_a_list and is_listed(line) and indent_of(line) == indent_of(first)


def _extend(item: _Item, line: str, is_prose: bool) -> None:
    found = guard_in(unlisted(line)) if is_prose else None
    if found is None and is_prose and not item.rest:
        item.words.append(line)
    elif found is None or found.problems:
        item.rest.append(line)


def _pieces(item: _Item, above: tuple[str, ...], about: tuple[Guard, ...]) -> Iterator[RuleText]:
    """`about` is what the rule above it is about."""
    about = _about(item) or about
    family = list(_family(item))
    is_whole = size("".join(line for member in family for line in member.words)) <= MOST_WHOLE_BYTES
    if not is_whole or any(map(_about, family[1:])):
        is_whole = False
        family = [item]
    lines = tuple(line for member in family for line in _own_lines(member))
    yield RuleText(
        title=item.rule.text,
        lines=lines,
        above=above,
        written=tuple(line for member in family for line in member.words),
        about=about,
        is_enforced=any(guard.kind != "about" for guard in item.rule.guards),
    )
    if not is_whole:
        for child in item.children:
            yield from _pieces(child, above + lines, about)


def _family(item: _Item) -> Iterator[_Item]:
    yield item
    for child in item.children:
        yield from _family(child)


def _about(item: _Item) -> tuple[Guard, ...]:
    return tuple(guard for guard in item.rule.guards if guard.kind == "about")


def _own_lines(item: _Item) -> list[str]:
    said = guard_in(item.rule.text)  # a guard at the margin is its own rule
    guards = [guard for guard in item.rule.guards if said is None or guard not in said.guards]
    clauses = []
    for kind, words in FOLDED.items():
        if patterns := [f"`{guard.pattern}`" for guard in guards if guard.kind == kind]:
            clauses.append(f"{words} {', '.join(patterns)}")
    folded = f" ({'; '.join(clauses)})" if clauses else ""
    return [*item.words[:-1], item.words[-1] + folded, *item.rest]
