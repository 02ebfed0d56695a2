"""The records that come up with a file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from memory_bank.bank.citations import citations_of
from memory_bank.bank.model import PROJECT_SCOPES, Entry, LinkKind
from memory_bank.bank.workspace import Workspace
from memory_bank.base.files import relative
from memory_bank.codebase.freshness import Checker, OutOfTime, check
from memory_bank.search import catalog, memos
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict

MOST_CITING = 30  # records looked at for each file or folder


def files_named_in(ws: Workspace, text: str) -> list[str]:
    """The words of a prompt or a shell command that are files."""
    words = (word.strip("\"'`@,;()<>?!").rstrip(".").partition("::")[0] for word in text.split()[:300])
    paths = (word for word in dict.fromkeys(words) if "." in word or "/" in word)
    return [
        path
        for path in paths
        if any(os.path.isfile(os.path.join(base, path)) for base in (ws.cwd, ws.project))
    ]


def citing(ws: Workspace, db: Index, paths: Sequence[str], checker: Checker) -> Iterator[Verdict]:
    """Records that cite one of the files, and then those that cite a folder above it, nearest first."""
    own = KNOWLEDGE._replace(scopes=PROJECT_SCOPES)

    def linked(kind: LinkKind, target: str) -> list[Entry]:
        return catalog.linking_to(db, kind, target, own, MOST_CITING)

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
        for entry in perhaps_moved_here:
            with suppress(OutOfTime):
                if any(check(checker, citation).path == path for citation in citations_of(entry)):
                    yield Verdict(entry, chosen=True, why=f"cites {path}")
        while folder:
            for entry in linked("code", folder):
                yield Verdict(entry, chosen=True, why=f"cites {folder}")
            folder = folder.rpartition("/")[0]
