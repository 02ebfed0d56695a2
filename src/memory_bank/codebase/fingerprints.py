"""The checksums that citations store, each tagged with the algorithm that made it.

Hooks import this module to read a tag, so whatever parses is imported late.
"""

from collections.abc import Sequence

from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from memory_bank.codebase.parsing.definition import Definition

MAX_SOURCE_BYTES = 2_000_000  # a larger file is hashed as bytes


class Algorithm(NamedTuple):
    tag: str  # what its checksums start with, before a colon

    def digest(self, data: bytes) -> str:
        import hashlib

        digits = hashlib.sha256(data).hexdigest()[:12]
        return f"{self.tag}:{digits}" if self.tag else digits


FORMAT_1 = Algorithm("")
CURRENT = Algorithm("v2")
KNOWN = {algorithm.tag: algorithm for algorithm in (FORMAT_1, CURRENT)}


def algorithm_of(checksum: str) -> Algorithm | None:
    """None for a later release's. A reference typed by hand has no checksum, and is read the current way."""
    if not checksum:
        return CURRENT
    return KNOWN.get(checksum.rpartition(":")[0])


def checksums(data: bytes, path: str, symbols: Sequence[str], algorithm: Algorithm) -> dict[str, str]:
    """By symbol, from one parse. The symbol "" is the whole file; one that the file lacks is left out."""
    from memory_bank.base.markdown import plain_newlines
    from memory_bank.codebase.tokens import language_of

    text = plain_newlines(_text(data, algorithm)) if len(data) <= MAX_SOURCE_BYTES else None
    if text is None or "\0" in text:
        return {"": algorithm.digest(data)} if "" in symbols else {}
    read = _format1_contents if algorithm == FORMAT_1 else _contents
    return {
        symbol: algorithm.digest("\0".join(words).encode(errors="replace"))
        for symbol, words in read(text, language_of(path), symbols).items()
        if words or not symbol
    }


def _text(data: bytes, algorithm: Algorithm) -> str:
    from memory_bank.base.encoding import decode
    from memory_bank.codebase.parsing.format1.decoding import text_of

    return text_of(data) if algorithm == FORMAT_1 else decode(data).text


def _contents(text: str, language: str, symbols: Sequence[str]) -> dict[str, list[str]]:
    from memory_bank.codebase.symbols import named, outline

    whole, definitions = outline(text, language)
    found = list(definitions) if any(symbols) else []
    return {symbol: _joined(named(found, symbol)) if symbol else whole for symbol in symbols}


def _format1_contents(text: str, language: str, symbols: Sequence[str]) -> dict[str, list[str]]:
    from memory_bank.codebase.parsing.format1.finder import content_of, definitions, named

    found = definitions(text, language) if any(symbols) else []
    return {
        symbol: _joined(named(found, symbol)) if symbol else content_of(text, language) for symbol in symbols
    }


def _joined(definitions: "list[Definition]") -> list[str]:
    return [word for definition in definitions for word in definition.content]
