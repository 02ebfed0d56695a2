"""The definitions in Ruby, Elixir, shell and Python that does not parse: each ends with its indentation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.tokens import plain_words

HEADER = (
    r"(?P<indent>\s*)"
    r"(?:(?:async def|defp?|class|module|function)\s+(?:self\.)?(?P<name>\w+[?!]?)"
    r"|(?P<shell_name>\w+)\(\)\s*\{)"
)


class Enclosing(NamedTuple):
    depth: int
    name: str


def definitions(text: str, language: str) -> Iterator[Definition]:
    lines = text.split("\n")
    enclosing: list[Enclosing] = []
    for start, line in enumerate(lines):
        header = re.match(HEADER, line)
        if not header:
            continue
        depth = len(header["indent"])
        end = start + 1
        while end < len(lines) and _is_inside(lines[end], depth):
            end += 1
        enclosing = [outer for outer in enclosing if outer.depth < depth]
        enclosing.append(Enclosing(depth, header["name"] or header["shell_name"]))
        name = ".".join(outer.name for outer in enclosing)
        yield Definition(name, start + 1, end, plain_words("\n".join(lines[start:end]), language))


def _is_inside(line: str, depth: int) -> bool:
    """A blank or deeper line, a comment, or the bracket that closes a long list of parameters."""
    return not line[: depth + 1].strip() or line.strip()[0] in ")#"
