"""What task trackers and spec folders hold: things that change, move and wait for each other."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memory_bank.bank.foreign.found import Found
from memory_bank.bank.model import USUAL_PRIORITY
from memory_bank.base.frontmatter import Document
from memory_bank.base.markdown import heading, prose_lines, strip_comments

TEMPLATE = "it is empty, or a template that was never filled in"
# A template has blanks to fill in, labels before them, and numbers.
BLANK_OR_LABEL = r"\[[^\]]{4,200}\](?!\()|<[\w -]{4,200}>|\*\*(?:[\w -]{1,30}:|[A-Z]{1,10})\*\*"
FIELDS_LINE = "In the source: "
PLACEHOLDER_TITLE = r"\[(FEATURE|PROJECT|CHECKLIST)[A-Z_ ]*\]|\{\{\w+\}\}"


class Tracked(NamedTuple):
    found: Found
    key: str = ""  # its name in its tracker, which lasts when its file is renamed or archived
    priority: int = USUAL_PRIORITY
    after: Sequence[str] = ()  # keys
    position: str = ""  # sorts as the tracker lists its tasks, where that is not by age
    archived: bool = False
    deleted: bool = False  # it is not imported, and a record made of it earlier is given up


def skipped(path: str, reason: str) -> Tracked:
    return Tracked(Found(path, skipped=reason))


def is_template(document: Document) -> bool:
    lines = [line.strip() for line in strip_comments(document.body).split("\n")]
    titles = [line for line in lines if heading(line)]
    if titles and re.search(PLACEHOLDER_TITLE, titles[0]):
        return True
    said = (re.sub(BLANK_OR_LABEL, "", line) for line in lines if not heading(line))
    return not any(re.search(r"[^\W\d_]", line) for line in said)


def split_title(body: str) -> tuple[str, str]:
    """The top-level heading that opens the text, if one does, and the text without it."""
    for number, line in prose_lines(body):
        if not strip_comments(line).strip():
            continue
        found = heading(line)
        if not found or found[0] != 1:
            break
        lines = body.split("\n")
        del lines[number - 1]
        return found[1], "\n".join(lines)
    return "", body


def with_fields(text: str, document: Document, *, without: Sequence[str] = ()) -> str:
    """With the source's front matter at the end, since most of it has no place in ours."""
    fields = [
        f"{key}: {document.text(key)}" for key in document.fields if document.text(key) and key not in without
    ]
    if not fields:
        return text
    return f"{text.rstrip()}\n\n{FIELDS_LINE}{'; '.join(fields)}"
