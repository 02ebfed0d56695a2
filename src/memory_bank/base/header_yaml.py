"""Front matter read as YAML, with every value kept as text."""

from collections.abc import Iterator
from typing import Any

import yaml
from frontmatter.default_handlers import YAMLHandler

from memory_bank.base.header_lines import MAX_CHARACTERS, NULLS, TOO_LARGE, Fields

MAX_BRACKETS = 200
MAX_INDENT = 400
NOT_YAML = "its front matter is not valid YAML; correct it or quote the value"

# The base loaders convert nothing: 1.10, 0123 and no stay as they were typed. The one in C is much quicker.
BaseLoader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class Unreadable(Exception):
    """Its message is the file's problem."""


class TextLoader(BaseLoader):  # type: ignore[misc]
    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        text: str = node.value
        if node.style in ("|", ">"):
            return text.strip()
        is_quoted = bool(node.style)
        return "" if text in NULLS and not is_quoted else text

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, object]:
        """Keys in lower case, so that of `Status` and `status` the last one counts."""
        return {
            key.value.lower(): self.construct_object(value, deep)
            for key, value in node.value
            if isinstance(key, yaml.ScalarNode)
        }


def read_yaml(header: str) -> Fields:
    """Only text one level down is kept, so aliases that nest without end are never walked."""
    fields: Fields = {}
    room = MAX_CHARACTERS  # aliases can repeat a long value many times
    for key, value in _pairs(_load(header)):
        if isinstance(value, str):
            fields.setdefault(key, value)
            room -= len(value)
        elif isinstance(value, list):
            items = [item for item in value if isinstance(item, str)]
            fields.setdefault(key, items)
            room -= len(value) + sum(map(len, items))
        if room < 0:
            raise Unreadable(TOO_LARGE)
    return fields


def _load(header: str) -> dict[str, object]:
    if len(header) > MAX_CHARACTERS or _may_nest_deeply(header):
        raise Unreadable(TOO_LARGE)
    try:
        loaded = YAMLHandler().load(header, Loader=TextLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Unreadable(NOT_YAML) from None
    if not isinstance(loaded, dict):
        raise Unreadable(NOT_YAML)
    return loaded


def _may_nest_deeply(header: str) -> bool:
    """The C loader has no recursion limit: given enough depth, it crashes the process."""
    if header.count("[") + header.count("{") > MAX_BRACKETS:
        return True
    return any(len(line) - len(line.lstrip(" \t-?:")) > MAX_INDENT for line in header.splitlines())


def _pairs(loaded: dict[str, object]) -> Iterator[tuple[str, object]]:
    """Skills and Claude Code's memory keep some fields under `metadata`. A top-level one comes first."""
    yield from loaded.items()
    if isinstance(metadata := loaded.get("metadata"), dict):
        yield from metadata.items()
