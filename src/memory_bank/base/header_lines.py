"""Front matter read line by line, for what people type that is not YAML, or that YAML would cut short."""

import json
import re
from collections.abc import Sequence

from memory_bank.base.light_typing import NamedTuple

Fields = dict[str, str | list[str]]

MAX_CHARACTERS = 64_000
TOO_LARGE = "its front matter is too large or too deeply nested; shorten it"

FIELD = r"""["']?([^\W\d][\w .-]{0,60}?)["']?[ \t]*[:：][ \t]*(.*)"""
DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*"'
SINGLE_QUOTED = r"'(?:[^']|'')*'"
COMMENT = r"(?:\s+#.*)?"
# The first alternative keeps a bracket in the comment from passing for the list's end.
LIST = rf"""\[([^"'\[\]]*|.*)\]{COMMENT}"""
LIST_ITEM = rf"\s*({DOUBLE_QUOTED}|{SINGLE_QUOTED}|[^,，]+)\s*[,，]?"
NULLS = ("null", "~")

# These hold a person's own words, in which "#12" or "#money" is no comment.
FREE_TEXT_KEYS = (
    "title",
    "name",
    "description",
    "summary",
    "tags",
    "keys",
    "aliases",
    "label",
    "next",
    "outcome",
    "evidence",
)
MISREAD_BY_YAML = (
    r"^#\S"  # "#12" as the whole value: a comment
    r"|^(?:\[|\[.*,)?\s*!(?!!)"  # "!important": a type
    r"|^\[?“|, ?“"  # quotes from a Chinese keyboard: part of the text
    r'|^\[?".*\\[0aveNLP_ ]'  # "C:\apps": a control character
    r"|[\x85\u2028\u2029]"  # line breaks
)


class Reading(NamedTuple):
    fields: Fields
    is_complete: bool  # every line was understood, so the fields are all that the header says
    whole_keys: set[str]  # those whose lines were all understood
    misread_keys: set[str]  # those of them in which YAML would drop or change a person's words


def read_lines(header: Sequence[str]) -> Reading:
    fields: Fields = {}
    partial_keys: set[str] = set()
    misread_keys: set[str] = set()
    indent = len(header[0]) - len(header[0].lstrip()) if header else 0
    key = ""
    for line in header:
        bare = line.strip()
        if not bare or bare.startswith("#"):
            continue
        if match := re.match(FIELD, line[indent:]):
            key = match[1].lower()
            typed = match[2].strip()
            fields[key] = _value(key, typed)
            misread_keys.discard(key)  # of a repeated key, the last one counts
            if _needs_yaml(typed):
                partial_keys.add(key)
        elif key and bare.startswith("- ") and isinstance(items := fields[key] or [], list):
            typed = bare[2:].strip()
            items.append(_scalar(key, typed))
            fields[key] = items
        else:
            partial_keys.add(key)
            continue
        if _is_misread_by_yaml(key, typed):
            misread_keys.add(key)
    return Reading(fields, not partial_keys, fields.keys() - partial_keys, misread_keys - partial_keys)


def _needs_yaml(typed: str) -> bool:
    """Whether the value goes on below its line, or is more than text or a list."""
    if typed.startswith(('"', "'")):
        return typed.count(typed[0]) == 1
    return typed.startswith(("[", "{", "|", ">", "&")) and not re.fullmatch(LIST, typed)


def _is_misread_by_yaml(key: str, typed: str) -> bool:
    if key in FREE_TEXT_KEYS and re.search(r"\s#\S", typed):
        return True
    return bool(re.search(MISREAD_BY_YAML, typed))


def _value(key: str, typed: str) -> str | list[str]:
    if listed := re.fullmatch(LIST, typed):
        return [_scalar(key, item.strip()) for item in re.findall(LIST_ITEM, listed[1])]
    return _scalar(key, typed)


def _scalar(key: str, typed: str) -> str:
    if match := re.fullmatch(f"({DOUBLE_QUOTED}){COMMENT}", typed):
        try:
            return str(json.loads(match[1]))
        except ValueError:
            return match[1][1:-1]
    if match := re.fullmatch(f"({SINGLE_QUOTED}){COMMENT}", typed):
        return match[1][1:-1].replace("''", "'")
    text = _without_comment(key, typed)
    if text.startswith("“") and text.endswith("”"):
        text = text[1:-1]
    return "" if text in NULLS else text


def _without_comment(key: str, typed: str) -> str:
    """A # that stands alone starts a comment anywhere. Outside free text, so does any # after the value."""
    start = r"(?:^|\s)#(?!\S)" if key in FREE_TEXT_KEYS else r"^#(?!\S)|\s#"
    return re.split(start, typed, maxsplit=1)[0].strip()
