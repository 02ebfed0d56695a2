"""The finder of the first release, frozen: untagged fingerprints are hashes of what it returns.

Any change to this package, to `tokens` or to `parsing.python` makes people's citations stale.
"""

import re

from memory_bank.codebase.parsing import python
from memory_bank.codebase.parsing.definition import Definition
from memory_bank.codebase.parsing.format1 import braced, indented
from memory_bank.codebase.tokens import BRACED, plain_words

PYTHON = (".py", ".pyi")


def content_of(text: str, language: str) -> list[str]:
    if language in PYTHON and (module := python.parse_python(text)):
        return python.flattened(module)
    return plain_words(text, language)


def definitions(text: str, language: str) -> list[Definition]:
    if language in PYTHON and (module := python.parse_python(text)):
        return list(python.definitions(module))
    if language in BRACED:
        return list(braced.definitions(text, language))
    return list(indented.definitions(text, language))


def named(found: list[Definition], symbol: str) -> list[Definition]:
    """All that the name means: overloads, or a type and its impl blocks. The outermost wins."""
    wanted = re.sub(r"::|#", ".", re.sub(r"[()*]", "", symbol))
    exact = [definition for definition in found if definition.name == wanted]
    return exact or [definition for definition in found if definition.name.endswith(f".{wanted}")]
