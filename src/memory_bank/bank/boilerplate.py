"""Telling what someone wrote in another tool's bank from what its template put there."""

import re

from memory_bank.base.markdown import heading, strip_comments

BOILERPLATE = (
    r"This file (tracks|records|provides|documents) |It is optional, but recommended|.{0,24}- Log of "
    r"updates made"
)
PLACEHOLDER = r"\W*(YYYY-MM-DD.*|\[[^\]\d]*\])$"
# A time that opens a line, with the bullet, brackets and dash around it.
STAMP = (
    r"(?:[-*+] +|\d{1,3}[.)] +)?[*_\[(]*\d{4}[-/.]\d\d?[-/.]\d\d?(?:[ T,]+\d\d?:\d\d[\d:.+Z]*(?: [AP]M)?)?"
)


def is_said(line: str) -> bool:
    line = line.strip()
    return bool(line.strip("-*_= ")) and not heading(line) and not re.match(BOILERPLATE, line)


def said_in(text: str) -> list[str]:
    """The lines that someone filled in."""
    return [line.strip() for line in strip_comments(text).split("\n") if is_said(line)]


def without_boilerplate(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not re.match(BOILERPLATE, line))


def wording_of(line: str) -> str:
    """A line as it is compared with its copy, in which links and marks may differ."""
    return " ".join(re.findall(r"\w+", re.sub(r"\]\([^)]*\)|\]: \S+", "", line)))
