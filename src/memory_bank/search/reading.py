"""Opening an up-to-date index, whatever state it was left in."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import wraps

from memory_bank.bank.workspace import Workspace, why_no_bank
from memory_bank.base.errors import Refusal
from memory_bank.base.light_typing import TYPE_CHECKING, NamedTuple
from memory_bank.search import catalog, store
from memory_bank.search.refresh import refresh
from memory_bank.search.store import Index

if TYPE_CHECKING:
    from typing import Concatenate, ParamSpec, TypeVar

    Arguments = ParamSpec("Arguments")
    Outcome = TypeVar("Outcome")


class Limits(NamedTuple):
    """How much a caller will wait for the index."""

    every_file: bool = True  # or only the folders whose listing changed
    index_seconds: float | None = None  # for indexing what changed
    lock_seconds: float = 10  # for another process to let go


UNHURRIED = Limits()


def open_index(ws: Workspace, limits: Limits = UNHURRIED) -> Index:
    try:
        return _refreshed(store.index_path(ws), ws, limits)
    except sqlite3.Error as error:
        if not store.is_unavailable(error):
            raise
        if limits != UNHURRIED:
            ws.tell(f"The index could not be used ({error}).", "index")
    return _refreshed(None, ws, limits)  # locked, read-only or out of space: do without the file


def _refreshed(path: str | None, ws: Workspace, limits: Limits) -> Index:
    db = store.connect(path, limits.lock_seconds)
    try:
        refresh(db, ws, every_file=limits.every_file, seconds=limits.index_seconds)
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def reading(ws: Workspace) -> Iterator[Index]:
    from memory_bank.bank.settings import load_settings

    if not ws.banks:
        raise Refusal(why_no_bank(ws))
    load_settings(ws)  # a broken config is reported whichever command meets it first
    with closing(open_index(ws)) as db:
        yield db


def recovering(
    command: "Callable[Concatenate[Workspace, Arguments], Outcome]",
) -> "Callable[Concatenate[Workspace, Arguments], Outcome]":
    """Run the command again on a new index if the old one turns out to be damaged.

    That is safe for writers too: once their files are saved, they let no damage out.
    """

    @wraps(command)
    def run(ws: Workspace, /, *arguments: "Arguments.args", **options: "Arguments.kwargs") -> "Outcome":
        try:
            return command(ws, *arguments, **options)
        except sqlite3.Error as error:
            if store.is_unavailable(error):
                raise Refusal(f"The index cannot be used ({error}). Run the command again.") from None
            path = store.index_path(ws)
            if not store.is_damage(error, path):
                raise
            store.discard(path)
            ws.tell("The index was damaged and has been rebuilt.", "index")
            return command(ws, *arguments, **options)

    return run


def tell_problems(ws: Workspace, db: Index) -> None:
    found = catalog.problems(db)
    for path, problem in found[:3]:
        ws.tell(f"{ws.shown(path)}: {problem.text}.")
    if len(found) > 3:
        ws.tell(f"{len(found) - 3} more files have problems: `memory-bank doctor` lists them.")
