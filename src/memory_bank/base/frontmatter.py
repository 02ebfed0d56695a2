"""YAML front matter: read leniently with every value kept as text, and changed one key at a time.

A YAML load and dump would turn 1.10 into 1.1 and drop comments, so nothing here dumps YAML.
"""

import json
import re
from collections.abc import Mapping, Sequence

from memory_bank.base.header_lines import DOUBLE_QUOTED, FIELD, MAX_CHARACTERS, TOO_LARGE, read_lines
from memory_bank.base.header_lines import Fields as Fields
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import newline_of, plain_newlines, split_lines

UNQUOTED_KEYS = ("id", "type", "status")
PLAIN_WORD = r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][a-z0-9_-]*"
OUR_LINE = (
    rf"(?P<key>[a-z][a-z_]{{0,60}}): "
    rf"(?:(?P<word>{PLAIN_WORD})|(?P<json>{DOUBLE_QUOTED}|\[(?:{DOUBLE_QUOTED}(?:, {DOUBLE_QUOTED})*)?\]))"
)
# JSON takes these as they are, where YAML refuses them or sees a line break.
ONLY_IN_JSON = r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"


class Document(NamedTuple):
    fields: Fields
    body: str
    body_line: int = 1
    problem: str = ""

    def text(self, key: str) -> str:
        value = self.fields.get(key, "")
        return value if isinstance(value, str) else ", ".join(value)

    def items(self, key: str) -> list[str]:
        value = self.fields.get(key, [])
        parts = re.split("[,，、;]", value) if isinstance(value, str) else value
        return [part.strip() for part in parts if part.strip()]


class Bounds(NamedTuple):
    """The header is lines[start:end], without its --- lines."""

    start: int
    end: int
    is_closed: bool


def parse(text: str, header_limit: int = MAX_CHARACTERS) -> Document:
    text = plain_newlines(text)
    lines = text.split("\n")
    bounds = _bounds(lines)
    if bounds is None:
        return Document({}, text)
    fields, problem = _read_header(lines[bounds.start : bounds.end], header_limit)
    if bounds.is_closed:
        body_start = bounds.end + 1
    else:
        body_start = bounds.end
        problem = problem or "its front matter has no closing ---; add one"
    return Document(fields, "\n".join(lines[body_start:]), body_start + 1, problem)


def _bounds(lines: Sequence[str]) -> Bounds | None:
    """A rule at the top with no field after it is not a header."""
    opening = next((n for n, line in enumerate(lines) if line.strip()), None)
    if opening is None or lines[opening].strip() != "---":
        return None
    start = opening + 1
    below = range(start, len(lines))
    closing = next((n for n in below if lines[n].rstrip() in ("---", "...")), None)
    inside = [line for line in lines[start:closing] if line.strip()]
    first = next((line for line in inside if not line.startswith("#")), "")
    if first and not re.match(FIELD, first.strip()):
        return None
    if closing is not None and not _has_title_and_prose(inside):
        return Bounds(start, closing, is_closed=True)
    if not first:
        return None
    end_of_fields = next((n for n in below if not re.match(FIELD, lines[n])), len(lines))
    return Bounds(start, end_of_fields, is_closed=False)


def _has_title_and_prose(lines: Sequence[str]) -> bool:
    """With the closing line missing, a later horizontal rule must not swallow the title and the text."""
    title = next((n for n, line in enumerate(lines) if line.startswith("# ")), len(lines))
    return any(not re.match(rf"[#\s-]|{FIELD}", line) for line in lines[title:])


def _read_header(header: Sequence[str], limit: int) -> tuple[Fields, str]:
    """The fields, and the problem if some may be missing."""
    if sum(map(len, header)) + len(header) - 1 > limit:
        return read_lines(_lines_that_fit(header)).fields, f"{TOO_LARGE} to {limit:,} characters"
    if (ours := read_our_form(header)) is not None:
        return ours, ""
    from memory_bank.base.header_yaml import Unreadable, read_yaml

    by_line = read_lines(header)
    try:
        fields = read_yaml("\n".join(header))
    except Unreadable as error:
        return by_line.fields, "" if by_line.is_complete else str(error)
    # YAML's reading stands, except where it has lost some of a person's words.
    for key, value in by_line.fields.items():
        lost_key = by_line.is_complete and key not in fields
        lost_items = key in by_line.whole_keys and _has_more_items(value, fields.get(key))
        if lost_key or lost_items or key in by_line.misread_keys:
            fields[key] = value
    return fields, ""


def _lines_that_fit(header: Sequence[str]) -> list[str]:
    """One huge value must not cost a record its ID or its status."""
    kept = []
    room = MAX_CHARACTERS
    for line in header:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    return kept


def _has_more_items(by_line: object, by_yaml: object) -> bool:
    """To YAML, `[a，b]` is one item, and `- [[Page]]` or `- Use when: x` is not text."""
    return isinstance(by_line, list) and isinstance(by_yaml, list) and len(by_line) > len(by_yaml)


def read_our_form(header: Sequence[str]) -> Fields | None:
    """The fields, if every line is just as `render` writes it. This spares our own files the YAML import."""
    fields: Fields = {}
    for line in header:
        match = re.fullmatch(OUR_LINE, line)
        if not match or (not line.isprintable() and re.search(ONLY_IN_JSON, line)):
            return None
        try:
            value = match["word"] or json.loads(match["json"])
        except ValueError:
            return None
        if _line(match["key"], value) != line:
            return None
        fields[match["key"]] = value
    return fields


def render(fields: Mapping[str, str | Sequence[str]]) -> str:
    lines = (_line(key, value) for key, value in fields.items() if value or key == "tags")
    return "---\n" + "\n".join(lines) + "\n---\n"


def _line(key: str, value: str | Sequence[str]) -> str:
    if key in UNQUOTED_KEYS and isinstance(value, str) and re.fullmatch(PLAIN_WORD, value):
        return f"{key}: {value}"
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def update(text: str, changes: Mapping[str, str | Sequence[str]]) -> str:
    """The text with these keys set, and every other byte as it was."""
    newline = newline_of(text)
    lines = split_lines(text)
    bounds = _bounds(lines)
    if bounds is None:
        return render(changes).replace("\n", newline) + text
    start, end, is_closed = bounds
    if not is_closed:
        lines[end - 1] = lines[end - 1].rstrip("\r\n") + newline
        lines.insert(end, "---" + newline)
    header = lines[start:end]
    indent = header[0].removesuffix(header[0].lstrip(" \t")) if header else ""
    for key, value in changes.items():
        header[_lines_of(key, header, indent)] = [indent + _line(key, value) + newline]
    return "".join(lines[:start] + header + lines[end:])


def _lines_of(key: str, header: Sequence[str], indent: str) -> slice:
    """The key's line and those that continue it, or the place after the last line if it has none."""
    matches = [re.match(FIELD, line.removeprefix(indent)) for line in header]
    starts = [n for n, match in enumerate(matches) if match and match[1].lower() == key]
    if not starts:
        return slice(len(header), len(header))
    first = starts[-1]  # of a repeated key, the last one counts
    end = first + 1
    while end < len(header) and not matches[end] and header[end].startswith((" ", "\t", "-")):
        end += 1
    return slice(first, end)
