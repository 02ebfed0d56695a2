"""YAML front matter: read leniently with every value kept as text, and changed one key at a time.

A YAML load and dump would turn 1.10 into 1.1 and drop comments, so nothing here dumps YAML.
"""

import json
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory_bank.base.markdown import newline_of, plain_newlines, split_lines

Fields = dict[str, str | list[str]]

MAX_HEADER_CHARACTERS = 64_000
FIELD = r"""["']?([^\W\d][\w .-]{0,60}?)["']?[ \t]*[:：][ \t]*(.*)"""
LIST_ITEM = r"""\s*("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^,，]+)\s*[,，]?"""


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


def parse(text: str) -> Document:
    text = plain_newlines(text)
    lines = text.split("\n")
    start, end = _bounds(lines)
    if start < 0:
        return Document({}, text)
    problem = ""
    if end < 0:
        problem = "its front matter has no closing ---; add one"
        end = next((n for n in range(start + 1, len(lines)) if not re.match(FIELD, lines[n])), len(lines)) - 1
        header = lines[start + 1 : end + 1]
    else:
        header = lines[start + 1 : end]
    fields, flat = _read_lines(header)
    if not flat:
        fields, problem = _read_yaml("\n".join(header), fields)
    return Document(fields, "\n".join(lines[end + 1 :]), end + 2, problem)


def _bounds(lines: Sequence[str]) -> tuple[int, int]:
    """The indexes of the two --- lines, or -1. A rule at the top with no field after it is not a header."""
    start = next((n for n, line in enumerate(lines) if line.strip()), -1)
    if start < 0 or lines[start].strip() != "---":
        return -1, -1
    end = next((n for n in range(start + 1, len(lines)) if lines[n].rstrip() in ("---", "...")), -1)
    inside = [line for line in lines[start + 1 : end if end > 0 else None] if line.strip()]
    first = next((line for line in inside if not line.startswith("#")), "")
    if (first and not re.match(FIELD, first.strip())) or (end < 0 and not first):
        return -1, -1
    # With the closing line missing, a later horizontal rule must not swallow the title and the text.
    title = next((n for n, line in enumerate(inside) if line.startswith("# ")), len(inside))
    prose = any(not re.match(rf"[#\s-]|{FIELD}", line) for line in inside[title:])
    return start, -1 if prose else end


def _read_lines(header: list[str]) -> tuple[Fields, bool]:
    """The fields, and whether the header was flat enough for them to be all that it says."""
    fields: Fields = {}
    key, flat = "", True
    indent = len(header[0]) - len(header[0].lstrip()) if header else 0
    for line in header:
        bare = line.strip()
        if not bare or bare.startswith("#"):
            continue
        if match := re.match(FIELD, line[indent:]):
            key, value = match[1].lower(), match[2].strip()
            listed = re.fullmatch(r"\[(.*)\](?:\s+#.*)?", value)
            fields[key] = (
                [_scalar(item) for item in re.findall(LIST_ITEM, listed[1])] if listed else _scalar(value)
            )
            unclosed = value[:1] in ('"', "'") and value.count(value[0]) == 1
            flat = flat and not unclosed and (bool(listed) or not value.startswith(("[", "{", "|", ">", "&")))
        elif key and bare.startswith("- ") and isinstance(items := fields[key] or [], list):
            items.append(_scalar(bare[2:]))
            fields[key] = items
        else:
            flat = False
    return fields, flat


def _scalar(raw: str) -> str:
    raw = raw.strip()
    if match := re.fullmatch(r'("(?:[^"\\]|\\.)*")(?:\s+#.*)?', raw):
        try:
            return str(json.loads(match[1]))
        except ValueError:
            return match[1][1:-1]
    if match := re.fullmatch(r"'((?:[^']|'')*)'(?:\s+#.*)?", raw):
        return match[1].replace("''", "'")
    bare = raw.partition(" # ")[0].strip().removeprefix("“").removesuffix("”")
    return "" if bare in ("null", "~") else bare


def _read_yaml(header: str, fallback: Fields) -> tuple[Fields, str]:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    if len(header) > MAX_HEADER_CHARACTERS or header.count("[") + header.count("{") > 200:
        return fallback, "its front matter is too large or too deeply nested; shorten it"
    try:
        loaded = YAMLHandler().load(header, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        loaded = None
    if not isinstance(loaded, dict):
        return fallback, "its front matter is not valid YAML; correct it or quote the value"
    # Only text one level down is kept, so aliases that nest without end are never walked.
    fields: Fields = {}
    for key, value in loaded.items():
        pairs = value.items() if key == "metadata" and isinstance(value, dict) else [(key, value)]
        for name, item in pairs:
            if isinstance(item, str):
                fields.setdefault(name.lower(), item.strip()[:4000])
            elif isinstance(item, list):
                fields.setdefault(name.lower(), [each[:400] for each in item[:200] if isinstance(each, str)])
    return dict(list(fields.items())[:100]), ""


def render(fields: Mapping[str, str | Sequence[str]]) -> str:
    lines = (_line(key, value) for key, value in fields.items() if value or key == "tags")
    return "---\n" + "\n".join(lines) + "\n---\n"


def _line(key: str, value: str | Sequence[str]) -> str:
    if isinstance(value, str) and key in ("id", "type", "status") and _is_plain_word(value):
        return f"{key}: {value}"
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"


def _is_plain_word(value: str) -> bool:
    return bool(re.fullmatch(r"(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z][a-z0-9_-]*", value))


def update(text: str, changes: Mapping[str, str | Sequence[str]]) -> str:
    """The text with these keys set, and every other byte as it was."""
    newline = newline_of(text)
    lines = split_lines(text)
    start, end = _bounds(lines)
    if start < 0:
        return render(changes).replace("\n", newline) + text
    if end < 0:
        end = parse(text).body_line - 1
        lines[end - 1] = lines[end - 1].rstrip("\r\n") + newline
        lines.insert(end, "---" + newline)
    header = lines[start + 1 : end]
    indent = header[0][: len(header[0]) - len(header[0].lstrip(" \t"))] if header else ""
    for key, value in changes.items():
        names = [(re.match(FIELD, line.removeprefix(indent)) or ["", ""])[1].lower() for line in header]
        first = last = len(header)
        if key in names:
            first = len(names) - 1 - names[::-1].index(key)  # of a repeated key, the last one counts
            last = first + 1
            while last < len(header) and not names[last] and re.match(r"[ \t-]", header[last]):
                last += 1
        header[first:last] = [indent + _line(key, value) + newline]
    return "".join(lines[: start + 1] + header + lines[end:])
