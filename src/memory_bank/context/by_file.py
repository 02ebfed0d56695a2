"""The records that come up with a file."""

import os
from collections.abc import Callable, Iterator, Sequence

from memory_bank.bank.citations import covers
from memory_bank.bank.model import Entry, LinkKind
from memory_bank.bank.scopes import CITING_SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import relative
from memory_bank.codebase.freshness import Checker
from memory_bank.records.staleness import standings
from memory_bank.search import catalog, memos
from memory_bank.search.filters import RECALLED
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

MOST_CITING = 30  # records looked at for each file or folder


def files_named_in(ws: Workspace, text: str) -> list[str]:
    """The words of a prompt or a shell command that are files."""
    return [path for path in _path_words(text) if _is_there(ws, path, os.path.isfile)]


def places_named_in(ws: Workspace, text: str) -> list[str]:
    """Also folders, files with a line number, and files still to be made in a folder that exists."""
    paths = (word.rstrip(":0123456789") if ":" in word else word for word in _path_words(text))
    return [path for path in paths if _is_there(ws, os.path.dirname(path) or path, os.path.exists)]


def _path_words(text: str) -> list[str]:
    words = (
        word.strip("\"'`@,;()<>?!").rstrip(".").rstrip("\"'`)").partition("::")[0]
        for word in text.split()[:300]
    )
    return [word for word in dict.fromkeys(words) if "." in word or "/" in word]


def _is_there(ws: Workspace, path: str, test: Callable[[str], bool]) -> bool:
    return any(test(os.path.join(base, path)) for base in (ws.cwd, ws.project))


def citing(ws: Workspace, db: Index, paths: Sequence[str], checker: Checker) -> Iterator[Verdict]:
    """Records that cite one of the files or are about it, then by a glob, then by a folder above it."""
    own = RECALLED._replace(scopes=CITING_SCOPES)

    def linked(kind: LinkKind, target: str) -> list[Entry]:
        return catalog.linking_to(db, kind, target, own, MOST_CITING)

    globs = catalog.all_targets(db, "about-glob") if paths else []
    for given in paths[:20]:
        places = [os.path.realpath(os.path.join(base, given)) for base in (ws.cwd, ws.project)]
        path = relative(next(filter(os.path.exists, places), places[0]), ws.project)
        if os.path.isabs(path):
            continue
        for entry in linked("code", path):
            yield Verdict(entry, chosen=True, why=f"cites {path}")
        folder, _, name = path.rpartition("/")
        perhaps_moved_here = linked("code-name", name)
        for former in memos.former_paths(db, path):
            perhaps_moved_here += linked("code", former)
        for standing in standings(checker, perhaps_moved_here):
            if path in standing.moves.values():
                yield Verdict(standing.entry, chosen=True, why=f"cites {path}")
        for entry in linked("about", path):
            yield Verdict(entry, chosen=True, why=f"is about {path}")
        for glob in globs:
            if covers(glob, path):
                for entry in linked("about-glob", glob):
                    yield Verdict(entry, chosen=True, why=f"is about {glob}")
        while folder:
            for entry in linked("code", folder):
                yield Verdict(entry, chosen=True, why=f"cites {folder}")
            for entry in linked("about", folder):
                yield Verdict(entry, chosen=True, why=f"is about {folder}")
            folder = folder.rpartition("/")[0]
