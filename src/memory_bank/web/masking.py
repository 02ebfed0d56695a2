"""Keeping private parts and secrets out of the editor, and putting them back."""

import hashlib
import re
from collections.abc import Iterator
from itertools import groupby, zip_longest

from memory_bank.base.redact import clean

PLACEHOLDER = r"<!-- hidden lines (\w+) -->"


def placeholder(key: str) -> str:
    return f"<!-- hidden lines {key} -->"


def masked(text: str) -> tuple[str, dict[str, str]]:
    """Lines with private text or a secret become a placeholder, by which saving puts them back."""
    shown: list[str] = []
    hidden: dict[str, str] = {}
    for is_hidden, marked in groupby(_marked_lines(text), lambda pair: pair[0]):
        passage = "\n".join(line for _, line in marked)
        if is_hidden:
            lines = passage.rstrip("\n")
            # Named by content, so that it means the same lines whatever others add around it.
            key = hashlib.sha256(lines.encode(errors="replace")).hexdigest()[:8]
            hidden[key] = lines
            shown.append(placeholder(key) + passage.removeprefix(lines))
        else:
            shown.append(passage)
    return "\n".join(shown), hidden


def _marked_lines(text: str) -> Iterator[tuple[bool, str]]:
    """Each line, after whether it has to be hidden."""
    is_hidden = False
    for line, cleaned in zip_longest(text.split("\n"), clean(text).split("\n"), fillvalue=""):
        # A blank line inside a private part must not split it in two.
        is_hidden = line != cleaned or (is_hidden and not line)
        yield is_hidden, line


def unmasked(text: str, hidden: dict[str, str]) -> str:
    return re.sub(PLACEHOLDER, lambda found: hidden.get(found[1], found[0]), text)


def left_out(text: str, hidden: dict[str, str]) -> list[str]:
    """The placeholders that the text no longer has."""
    return [placeholder(key) for key in hidden if placeholder(key) not in text]


def without_outdated(text: str, current: str) -> str:
    """Without the placeholders of lines that have since been changed or deleted in the file."""
    return re.sub(rf"{PLACEHOLDER}\n?", lambda found: found[0] if found[0].strip() in current else "", text)


def would_show(text: str, hidden: dict[str, str]) -> bool:
    """Words around a placeholder can undo its hiding: backticks, or the mark that allows a secret."""
    lines = {line for passage in hidden.values() for line in passage.split("\n")}
    was_shown = "\n".join(line for line in text.split("\n") if not re.search(PLACEHOLDER, line))
    shown = clean(unmasked(text, hidden))
    return any(shown.count(line) > was_shown.count(line) for line in lines if line.strip())


def is_placeholder(line: str) -> bool:
    return bool(re.fullmatch(PLACEHOLDER, line))
