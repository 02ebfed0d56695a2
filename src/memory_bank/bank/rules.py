"""Reading a bank's hard rules: each is a list item or a line, with its guards indented under it."""

import re
from collections.abc import Iterator

from memory_bank.bank.guards import Guard, GuardLine, guard_in
from memory_bank.bank.layout import rule_files
from memory_bank.bank.workspace import Bank
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import heading, one_line, prose_lines, strip_comments
from memory_bank.base.names import UNSPACED, derived_id, folded

BULLETS = ("-", "*", "+", "•")
CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
STAMP_OPEN = "<!-- id:"
# The dots of `git add .` and `cd ..` end no sentence.
FINAL_PUNCTUATION = r" ?[!;,。！；，．]+$|(?<![ ./])\.+$"
SHORT_FLAG = r"(?<![\w-])(-[A-Za-z]+)"


class GuardFault(NamedTuple):
    line: int
    problem: str


class WrittenRule(NamedTuple):
    text: str  # wrapped lines joined, without the list marker
    line: int
    last_line: int  # of its wrapped lines and its guards
    guards: tuple[Guard, ...] = ()
    faults: tuple[GuardFault, ...] = ()  # guards that do not parse, and so deny nothing
    stamp: str = ""  # the ID that it had before it was reworded


class Rule(NamedTuple):
    id: str
    title: str  # all its words, under the name that a record has for them
    bank: Bank
    path: str
    line: int
    last_line: int
    guards: tuple[Guard, ...]
    faults: tuple[GuardFault, ...]

    @property
    def about(self) -> tuple[Guard, ...]:
        return tuple(guard for guard in self.guards if guard.kind == "about")

    @property
    def denying(self) -> tuple[Guard, ...]:
        return tuple(guard for guard in self.guards if guard.kind != "about")


def rules_of(bank: Bank) -> Iterator[Rule]:
    """As a model may see them: secrets are redacted and private parts left out."""
    from memory_bank.base.redact import clean
    from memory_bank.base.redact_format1 import text_for_ids

    for path, raw in rule_files(bank):
        titles = {rule.line: rule.text for rule in parse_rules(clean(raw))}
        for rule in public_rules(raw):
            if rule.line in titles:
                yield Rule(
                    id=rule.stamp or rule_id(bank, text_for_ids(rule.text)),
                    title=titles[rule.line],
                    bank=bank,
                    path=path,
                    line=rule.line,
                    last_line=rule.last_line,
                    guards=rule.guards,
                    faults=rule.faults,
                )


def public_rules(text: str) -> list[WrittenRule]:
    """Without private parts, but not redacted: a guard has to match as it was written."""
    if "private" in text.lower():
        from memory_bank.base.redact import hide_private

        text = hide_private(text)
    return parse_rules(text)


def parse_rules(text: str) -> list[WrittenRule]:
    rules: list[WrittenRule] = []
    parents: list[tuple[int, int]] = []  # the indent and the index of each rule that a line may be under
    stamps = _stamps(text)
    for number, line in _said(text):
        if not line:
            parents.clear()
            continue
        indent = len(line) - len(line.lstrip())
        item = unlisted(line)
        while parents and parents[-1][0] >= indent:
            parents.pop()
        found = guard_in(item)
        if parents and found:
            index = parents[-1][1]
            rules[index] = _with_guards(rules[index], found, number)
        elif parents and _is_wrapped(line, item, number, rules[-1]):
            last = rules[-1]
            stamp = stamps.get(number, last.stamp)
            rules[-1] = last._replace(text=f"{last.text} {item}", last_line=number, stamp=stamp)
        else:
            rule = WrittenRule(item, number, number, stamp=stamps.get(number, ""))
            rules.append(_with_guards(rule, _on_its_own(found), number) if found else rule)
            parents.append((indent, len(rules) - 1))
    return rules


def _is_wrapped(line: str, item: str, number: int, above: WrittenRule) -> bool:
    has_marker = item != one_line(line)
    return not has_marker and above.last_line == number - 1 and not above.guards and not above.faults


def _with_guards(rule: WrittenRule, found: GuardLine, number: int) -> WrittenRule:
    new_guards = tuple(guard for guard in found.guards if guard not in rule.guards)
    new_faults = tuple(GuardFault(number, problem) for problem in found.problems)
    return WrittenRule(
        rule.text, rule.line, number, rule.guards + new_guards, rule.faults + new_faults, rule.stamp
    )


def _on_its_own(found: GuardLine) -> GuardLine:
    """A denial at the margin is its own rule. `About` there would only hide itself."""
    if any(guard.kind == "about" for guard in found.guards):
        return GuardLine((), ("`About:` must be indented under its rule",))
    return found


def _said(text: str) -> Iterator[tuple[int, str]]:
    """The lines that say something, numbered. A heading or an emptied item comes as an empty line."""
    body = text
    skipped = 0
    if text.lstrip().startswith("---"):
        from memory_bank.base import frontmatter

        document = frontmatter.parse(text)
        body = document.body
        skipped = document.body_line - 1
    for number, line in prose_lines(strip_comments(body)):
        if not line.strip() or line.startswith(CONFLICT_MARKERS):
            continue
        is_break = heading(line) or not line.strip().strip(" \t-*_=")
        yield skipped + number, "" if is_break else line.expandtabs(4)


def _stamps(text: str) -> dict[int, str]:
    if STAMP_OPEN not in text:
        return {}
    stamps = {}
    for number, line in prose_lines(text):
        stamp, close, _ = line.partition(STAMP_OPEN)[2].partition(" -->")
        if close and stamp.isascii() and stamp.isalnum() and len(stamp) <= 40:
            stamps[number] = stamp
    return stamps


def unlisted(line: str) -> str:
    """On one line, and without its list marker."""
    whole = one_line(line)
    marker, space, rest = whole.partition(" ")
    is_numbered = marker[:-1].isdigit() and len(marker) <= 4 and marker.endswith((".", ")"))
    return rest if space and (marker in BULLETS or is_numbered) else whole


def rule_id(bank: Bank, rule: str) -> str:
    return derived_id(bank.scope_name, normalised(rule))


def normalised(rule: str) -> str:
    """Without its list marker, letter case, spacing or final punctuation. `-D` is still not `-d`."""
    bare = re.sub(FINAL_PUNCTUATION, "", unlisted(rule))
    if not bare.isascii():
        import unicodedata

        bare = unicodedata.normalize("NFC", bare)  # or a hyphen after a loose accent would start a flag
        bare = re.sub(f" ?([{UNSPACED}]) ?", r"\1", re.sub("， ?|, ", ",", bare))
    pieces = re.split(SHORT_FLAG, bare)
    return "".join(piece if number % 2 else folded(piece) for number, piece in enumerate(pieces))
