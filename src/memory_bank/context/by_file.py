"""The records that come up with a file."""

import os
from collections.abc import Iterator, Sequence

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
        citing_it = linked("code", path)
        for entry in citing_it:
            yield Verdict(entry, chosen=True, why=f"cites {path}")
        folder, _, name = path.rpartition("/")
        perhaps_moved_here = linked("code-name", name)
        for former in memos.former_paths(db, path):
            perhaps_moved_here += linked("code", former)
        for standing in standings(checker, [entry for entry in perhaps_moved_here if entry not in citing_it]):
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
