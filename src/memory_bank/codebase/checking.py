"""Whether the code that records cite is still what it was, and the files that they are about still there.

Citations are checked many at a time, so that those of one file share its parse, and all share git's answers.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from memory_bank.bank.citations import Citation, covers
from memory_bank.base import git
from memory_bank.base.globs import is_glob
from memory_bank.base.light_typing import NamedTuple
from memory_bank.codebase import tree
from memory_bank.codebase.fingerprints import Algorithm, algorithm_of
from memory_bank.codebase.freshness import NO_ANSWER, Checker, checksum, checksums_at, stamp_of


class Freshness(NamedTuple):
    path: str  # where the code is now
    symbol: str  # and what it is called
    problem: str = ""
    is_gone: bool = False
    is_checked: bool = True  # not if time ran out, git failed, or a later release made the fingerprint


def check_all(checker: Checker, citations: Iterable[Citation]) -> dict[Citation, Freshness]:
    found = {citation: Freshness(citation.path, citation.symbol, is_checked=False) for citation in citations}
    missing: dict[Algorithm, list[Citation]] = {}
    for (path, algorithm), of_one_file in by_file(found).items():
        try:
            sums = checksums_at(checker, path, {citation.symbol for citation in of_one_file}, algorithm)
        except NO_ANSWER:
            continue
        for citation in of_one_file:
            now = sums[citation.symbol]
            if now and citation.checksum in ("", now):
                found[citation] = Freshness(path, citation.symbol)
            elif now:
                found[citation] = Freshness(path, citation.symbol, f"{citation.name} changed")
            elif citation.checksum:
                missing.setdefault(algorithm, []).append(citation)
            else:
                found[citation] = _gone(citation)
    for algorithm, lost in missing.items():
        with suppress(*NO_ANSWER):
            found |= _traced(checker, lost, algorithm)
    return found


def by_file(citations: Iterable[Citation]) -> dict[tuple[str, Algorithm], list[Citation]]:
    """Without those whose algorithm is not known."""
    groups: dict[tuple[str, Algorithm], list[Citation]] = {}
    for citation in citations:
        if algorithm := algorithm_of(citation.checksum):
            groups.setdefault((citation.path, algorithm), []).append(citation)
    return groups


def _gone(citation: Citation) -> Freshness:
    return Freshness(citation.path, citation.symbol, f"{citation.name} is gone", is_gone=True)


def _traced(checker: Checker, lost: list[Citation], algorithm: Algorithm) -> dict[Citation, Freshness]:
    """What became of code that is not where it was cited."""
    stamps = {citation: _search_stamp(checker, citation) for citation in lost}
    unsought = [
        citation for citation in lost if checker.remembered(_key("moved", citation), stamps[citation]) is None
    ]
    if unsought:
        checker.require_time()
        from memory_bank.codebase.moves import new_names, new_places

        places = new_places(checker, unsought, algorithm)
        names = new_names(checker, [citation for citation in unsought if citation not in places])
        for citation in unsought:
            answers = {
                _key("moved", citation): places.get(citation, ""),
                _key("renamed", citation): names.get(citation, ""),
            }
            checker.remember(answers, stamps[citation])

    found = {}
    for citation in lost:
        place = checker.remembered(_key("moved", citation), stamps[citation])
        name = checker.remembered(_key("renamed", citation), stamps[citation])
        if place and checksum(checker, place, citation.symbol, algorithm) == citation.checksum:
            found[citation] = Freshness(place, citation.symbol)
        elif name:
            found[citation] = Freshness(citation.path, name, f"{citation.name} is gone, renamed to {name}")
        else:
            found[citation] = _gone(citation)
    return found


def _key(kind: str, citation: Citation) -> str:
    return f"{kind} {citation.checksum} {citation.name}"


def _search_stamp(checker: Checker, citation: Citation) -> str:
    """A search is repeated once git, the cited file or a folder above it has changed."""
    up_to_the_top = citation.path.count("/") + 2
    watched = git.ancestors(os.path.join(checker.project, citation.path))[:up_to_the_top]
    if checker.checkout:
        watched.append(os.path.join(checker.checkout.git_dir, "index"))
    return stamp_of(watched)


def is_there(checker: Checker, subject: str) -> bool:
    """Whether any file is left of an item of `about`. It may raise one of NO_ANSWER."""
    if whole := checker.whole(subject):
        # Removing a folder in git leaves its caches behind.
        return not os.path.isdir(whole) or any(tree.walk(whole))
    if not is_glob(subject):
        return False
    key = f"match {subject}"
    last_match = checker.remembered(key, "")
    if last_match and checker.whole(last_match):
        return True
    for path in checker.files(checker.project):
        if covers(subject, path) and checker.whole(path):
            checker.remember({key: path}, "")
            return True
    return False
