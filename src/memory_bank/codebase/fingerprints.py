"""The checksums that citations store, each tagged with the algorithm that made it.

Hooks import this module to read a tag, so whatever parses is imported late.
"""

from collections.abc import Sequence
from typing import NamedTuple

MAX_SOURCE_BYTES = 2_000_000  # a larger file is hashed as bytes


class Algorithm(NamedTuple):
    tag: str  # what its checksums start with, before a colon

    def digest(self, data: bytes) -> str:
        import hashlib

        digits = hashlib.sha256(data).hexdigest()[:12]
        return f"{self.tag}:{digits}" if self.tag else digits


FORMAT_1 = Algorithm("")
CURRENT = FORMAT_1
KNOWN = {algorithm.tag: algorithm for algorithm in (FORMAT_1, CURRENT)}


def algorithm_of(checksum: str) -> Algorithm | None:
    """None for a later release's. A reference typed by hand has no checksum, and is read the current way."""
    if not checksum:
        return CURRENT
    return KNOWN.get(checksum.rpartition(":")[0])


def checksums(data: bytes, path: str, symbols: Sequence[str], algorithm: Algorithm) -> dict[str, str]:
    """By symbol, from one parse. The symbol "" is the whole file; one that the file lacks is left out."""
    from memory_bank.base.encoding import decode
    from memory_bank.base.markdown import plain_newlines

    text = plain_newlines(decode(data).text) if len(data) <= MAX_SOURCE_BYTES else None
    if text is None or "\0" in text:
        return {"": algorithm.digest(data)} if "" in symbols else {}
    return {
        symbol: algorithm.digest("\0".join(words).encode(errors="replace"))
        for symbol, words in _contents(text, path, symbols).items()
    }


def _contents(text: str, path: str, symbols: Sequence[str]) -> dict[str, list[str]]:
    from memory_bank.codebase.symbols import content_of, definitions, named
    from memory_bank.codebase.tokens import language_of

    language = language_of(path)
    contents = {"": content_of(text, language)} if "" in symbols else {}
    found = definitions(text, language) if any(symbols) else []
    for symbol in filter(None, symbols):
        if words := [word for definition in named(found, symbol) for word in definition.content]:
            contents[symbol] = words
    return contents
