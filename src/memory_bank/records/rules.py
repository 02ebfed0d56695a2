"""A bank's hard rules, one to a line, and adding one to its INSTRUCTIONS.md."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.bank import wording
from memory_bank.bank.layout import PROSE, files_named
from memory_bank.bank.workspace import Bank
from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import (
    append_paragraph,
    heading,
    newline_of,
    one_line,
    prose_lines,
    split_lines,
    strip_comments,
)
from memory_bank.base.names import derived_id, folded
from memory_bank.base.redact import clean
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.records.writer import Writer
from memory_bank.search.terms import UNSPACED

LIST_MARKER = r"^(?:[-*+•]|\d{1,3}[.)]) "
# The dots of `git add .` and `cd ..` end no sentence.
FINAL_PUNCTUATION = r" ?[!;,。！；，．]+$|(?<![ ./])\.+$"
SHORT_FLAG = r"(?<![\w-])(-[A-Za-z]+)"


class Rule(NamedTuple):
    id: str
    title: str  # all its words, under the name that a record has for them
    path: str
    line: int


def rules_of(bank: Bank) -> Iterator[Rule]:
    for path in files_named(bank, PROSE["rules"]):
        try:
            raw = files.read_text(path)
        except (OSError, Refusal):
            continue  # the index names unreadable files
        for_ids = dict(_rule_lines(text_for_ids(raw)))
        for line, rule in _rule_lines(clean(raw)):
            yield Rule(rule_id(bank, for_ids.get(line, rule)), rule, path, line)


def _rule_lines(text: str) -> Iterator[tuple[int, str]]:
    document = frontmatter.parse(text)
    for number, line in prose_lines(strip_comments(document.body)):
        if line.strip(" \t-*_=") and not heading(line):
            yield document.body_line + number - 1, _unlisted(line)


def _unlisted(line: str) -> str:
    return re.sub(LIST_MARKER, "", one_line(line))


def rule_id(bank: Bank, rule: str) -> str:
    return derived_id(bank.scope_name, _normalised(rule))


def _normalised(rule: str) -> str:
    """Without its list marker, letter case, spacing or final punctuation. `-D` is still not `-d`."""
    bare = re.sub(FINAL_PUNCTUATION, "", _unlisted(rule))
    if not bare.isascii():
        bare = re.sub(f" ?([{UNSPACED}]) ?", r"\1", re.sub("， ?|, ", ",", bare))
    pieces = re.split(SHORT_FLAG, bare)
    return "".join(piece if number % 2 else folded(piece) for number, piece in enumerate(pieces))


def add_rule(writer: Writer, path: str, rule: str) -> bool:
    """False if it is there already."""
    file = files.read_for_edit(path)
    old = file.text or wording.render("bank/INSTRUCTIONS.md", writer.settings.language)
    new = with_rule(old, rule)
    if new == old:
        return False
    writer.save({path: file.encode(new)})
    return True


def with_rule(text: str, rule: str) -> str:
    if _normalised(rule) in (_normalised(present) for _, present in _rule_lines(text)):
        return text
    item = f"- {_unlisted(rule)}"
    lines = split_lines(text)
    ends_with_a_list = lines[-1].startswith("- ") and lines[-1].endswith("\n")
    if ends_with_a_list:
        return text + item + newline_of(text)
    return append_paragraph(text, item)
