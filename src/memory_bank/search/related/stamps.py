"""Telling from files alone whether the index is behind, since starting git would slow every search."""

import os

from memory_bank.bank.workspace import CONFIG, Workspace
from memory_bank.base import git
from memory_bank.base.light_typing import NamedTuple
from memory_bank.search.related.database import stamp_of
from memory_bank.search.store import Index, fact


class Stamps(NamedTuple):
    head: str  # changes when HEAD may name another commit
    depth: str  # changes when a shallow clone is deepened or cut
    tracked: str  # changes when other files may be the project's docs

    @property
    def history(self) -> str:
        return f"{self.head} {self.depth}"


def stamps_of(ws: Workspace, checkout: git.Checkout) -> Stamps:
    head = git.first_line(os.path.join(checkout.git_dir, "HEAD"))
    ref_files = [head.removeprefix("ref: "), "packed-refs", "reftable/tables.list"]
    ref_stamps = [stamp_of(os.path.join(checkout.common_dir, name)) for name in ref_files]
    ref_stamps.append(stamp_of(os.path.join(checkout.git_dir, "reftable/tables.list")))
    lists = [os.path.join(checkout.git_dir, "index"), ws.bank(None).path(CONFIG)]
    return Stamps(
        head=ascii([head, *ref_stamps]),
        depth=stamp_of(os.path.join(checkout.common_dir, "shallow")),
        tracked=ascii([stamp_of(path) for path in lists]),
    )


def changed_docs(ws: Workspace, db: Index) -> dict[str, str]:
    """The new stamp of each listed doc that is not as it was indexed."""
    return {
        path: stamp
        for path, indexed in db.execute("SELECT path, stamp FROM docs").fetchall()
        if (stamp := stamp_of(f"{ws.project}/{path}")) != indexed
    }


def is_behind(ws: Workspace, db: Index, stamps: Stamps) -> bool:
    if fact(db, "history") != stamps.history or fact(db, "tracked") != stamps.tracked:
        return True
    return bool(changed_docs(ws, db))
