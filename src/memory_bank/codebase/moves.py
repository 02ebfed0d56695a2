"""Looking for cited code in other files, and under other names."""

import os
import re
from collections.abc import Iterator, Sequence

from memory_bank.bank.citations import Citation
from memory_bank.base.encoding import decode
from memory_bank.base.markdown import plain_newlines
from memory_bank.codebase import past, symbols, tree
from memory_bank.codebase.fingerprints import FORMAT_1, MAX_SOURCE_BYTES, Algorithm, algorithm_of
from memory_bank.codebase.freshness import Checker, checksum, checksums_at, content
from memory_bank.codebase.parsing.format1 import finder
from memory_bank.codebase.tokens import language_of

MOST_CANDIDATES = 3000


def new_places(checker: Checker, lost: Sequence[Citation], algorithm: Algorithm) -> dict[Citation, str]:
    """The paths that now hold the very code that was cited."""
    # Only what has changed since can hold moved code; an older twin is no sign of a move.
    changed = past.changed_since_each(checker, {citation.commit for citation in lost})
    candidates: dict[tuple[str, str], list[str]] = {}
    sought_in: dict[str, set[str]] = {}
    for citation in lost:
        origin = citation.path, citation.commit
        if origin not in candidates:
            paths = changed.get(citation.commit)
            if paths is None:
                paths = checker.files(checker.project)
            candidates[origin] = _candidates(paths, citation.path)
        if citation.symbol:
            for path in candidates[origin]:
                sought_in.setdefault(path, set()).add(citation.symbol)

    definitions: dict[str, dict[str, str]] = {}

    def holds(path: str, citation: Citation) -> bool:
        if not citation.symbol:
            return checksum(checker, path, "", algorithm) == citation.checksum
        if path not in definitions:
            definitions[path] = _checksums_of_those_named(checker, path, sought_in[path], algorithm)
        return definitions[path].get(citation.symbol) == citation.checksum

    places = {}
    for citation in lost:
        for path in candidates[citation.path, citation.commit]:
            if holds(path, citation):
                places[citation] = path
                break
    return places


def _candidates(paths: Sequence[str], cited: str) -> list[str]:
    """Where the code may have gone, with paths of the same name first."""
    suffix = os.path.splitext(cited)[1]
    alike = [path for path in paths if path.endswith(suffix) and os.path.splitext(path)[1] == suffix]
    if not suffix:  # it may have been a folder
        alike += sorted({folder for path in paths for folder in tree.folders_above(path) if folder})
    name = os.path.basename(cited)
    alike.sort(key=lambda path: os.path.basename(path) != name)
    return alike[:MOST_CANDIDATES]


def _checksums_of_those_named(
    checker: Checker, path: str, sought: set[str], algorithm: Algorithm
) -> dict[str, str]:
    """Reading is cheap beside parsing, and a file cannot define a name that it does not hold."""
    checker.require_time()
    text = _source(checker, path)
    named = [symbol for symbol in sought if _last_word(symbol) in text]
    return checksums_at(checker, path, named, algorithm)


def _source(checker: Checker, path: str) -> str:
    data = content(checker, path) or b""
    return plain_newlines(decode(data).text) if len(data) <= MAX_SOURCE_BYTES else ""


def new_names(checker: Checker, lost: Sequence[Citation]) -> dict[Citation, str]:
    """For each, the one definition in its file that differs from what was cited in its name alone."""
    contents_by_file: dict[tuple[str, Algorithm], dict[str, list[str]]] = {}
    names = {}
    for citation in lost:
        algorithm = algorithm_of(citation.checksum)
        if not citation.symbol or algorithm is None:
            continue
        file = citation.path, algorithm
        if file not in contents_by_file:
            checker.require_time()
            contents_by_file[file] = _contents(checker, *file)
        same = [
            name
            for name, words in contents_by_file[file].items()
            for renamed in _renamed(words, _last_word(name), _last_word(citation.symbol))
            if algorithm.digest("\0".join(renamed).encode(errors="replace")) == citation.checksum
        ]
        if len(set(same)) == 1:
            names[citation] = same[0]
    return names


def _contents(checker: Checker, path: str, algorithm: Algorithm) -> dict[str, list[str]]:
    contents: dict[str, list[str]] = {}
    definitions = finder.definitions if algorithm == FORMAT_1 else symbols.definitions
    for definition in definitions(_source(checker, path), language_of(path)):
        contents.setdefault(definition.name, []).extend(definition.content)
    return contents


def _last_word(symbol: str) -> str:
    words = re.findall(r"[\w$]+", re.sub(r"<[^<>]*>|\[[^\[\]]*\]", "", symbol))
    return words[-1] if words else ""


def _renamed(words: list[str], name: str, former: str) -> Iterator[list[str]]:
    """The content as it may have been: the name may recur in the body, or mean something else there."""
    yield [former if word == name else word for word in words]
    if words.count(name) > 1:
        places = [place for place, word in enumerate(words) if word == name]
        for place in (places[0], places[-1]):
            yield [*words[:place], former, *words[place + 1 :]]
