"""A source file's content and definitions, in a form that formatting leaves alone.

Citations store a hash of that content, so what this module and `parsing` return is a stored format:
a change to it needs a new algorithm in `fingerprints`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from memory_bank.codebase.parsing import python
from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.parsing.grammars import GRAMMARS
from memory_bank.codebase.tokens import plain_words

PYTHON = (".py", ".pyi")


class Outline(NamedTuple):
    content: list[str]
    definitions: Iterable[Definition]  # found only if they are read


def outline(text: str, language: str) -> Outline:
    """Both from one parse."""
    if language in GRAMMARS:
        from memory_bank.codebase.parsing import declarations, syntax

        source = syntax.parse(text, GRAMMARS[language])
        return Outline(source.words, declarations.definitions(source))
    if language in PYTHON and (module := python.parse_python(text)):
        return Outline(python.flattened(module), python.definitions(module))
    return Outline(plain_words(text, language), _guessed(text, language))


def _guessed(text: str, language: str) -> Iterable[Definition]:
    """Where there is no grammar, as for shell or Scala, what the first release could cite stays citable."""
    from memory_bank.codebase.parsing.format1 import finder

    yield from finder.definitions(text, language)


def definitions(text: str, language: str) -> list[Definition]:
    return list(outline(text, language).definitions)


def locate(text: str, language: str, symbol: str) -> list[Definition]:
    """Where a cited symbol is, whichever finder it was cited with."""
    return named(definitions(text, language), symbol) or named(list(_guessed(text, language)), symbol)


def named(found: list[Definition], symbol: str) -> list[Definition]:
    """All that the name means: overloads, or a type and its impl blocks. The outermost wins."""
    wanted = _parts(symbol)
    matches = [
        definition
        for definition in found
        if _parts(f"{definition.package}.{definition.name}")[-len(wanted) :] == wanted
    ]
    outermost = min((len(_parts(definition.name)) for definition in matches), default=0)
    return [definition for definition in matches if len(_parts(definition.name)) == outermost]


@lru_cache(maxsize=4096)
def _parts(name: str) -> tuple[str, ...]:
    """The same for `Cart.add`, `Cart::add()`, `Cart#add`, `Cart->add`, `(*Cart).add` and `Cart<T>::add`."""
    path, *operator = re.split(r"(?:^|(?<=[.:#]))((?:operator\b|[-+*/%<>=!&|^\[]).*)", name, maxsplit=1)
    path = re.sub(r"<[^<>]*>|\[[^\[\]]*\]|[()*\s]", "", path)
    parts = [part.removeprefix("$") or part for part in re.split(r"->|[.:#/\\]", path)]
    parts.append("".join(operator).replace(" ", ""))
    return tuple(part for part in parts if part not in ("", "prototype"))
