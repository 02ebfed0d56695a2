"""Finding the definitions in a source file, each with its content in a form that formatting leaves alone.

Citations store a hash of that content, so what this module, `parsing` and `tokens` return is a stored format:
any change to it makes people's citations stale.
"""

import re

from memory_bank.codebase.parsing import braced, indented, python
from memory_bank.codebase.parsing.definition import Definition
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
