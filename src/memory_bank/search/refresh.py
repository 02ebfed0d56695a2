"""Keeping the index equal to the files."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from memory_bank.bank.layout import (
    NOT_MEMORY,
    PAGES,
    Layout,
    find_adr_folder,
    is_adr,
    is_markdown,
    layout_of,
)
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.log import debug
from memory_bank.search import store
from memory_bank.search.store import Index

MAX_DEPTH = 12
BATCH = 500  # files for each transaction, so that readers get a turn
UNSCANNED = 0


class IndexedBank(NamedTuple):
    bank: Bank
    layout: Layout
    salt: int  # the same file reads differently under another scope or layout


class Scan(NamedTuple):
    changed: list[tuple[IndexedBank, str]]
    gone: list[str]
    folders: dict[str, tuple[str, int]]  # (parent, stamp) of every folder


def sources(ws: Workspace) -> list[IndexedBank]:
    found = []
    for bank in ws.banks:
        with suppress(OSError):
            found.append(_source(bank, layout_of(bank)))
    if folder := decisions_folder(ws):
        found.append(_source(Bank("team", folder, ws.project), Layout(False, False, decisions_only=True)))
    return found


def decisions_folder(ws: Workspace) -> str:
    """The project's own ADR folder, which is read and written as part of the team's bank."""
    folder = find_adr_folder(ws.project) if ws.team else ""
    return (
        folder
        if ws.team and folder and ws.team.contains(folder) and not folder.startswith(ws.team.root)
        else ""
    )


def _source(bank: Bank, layout: Layout) -> IndexedBank:
    return IndexedBank(bank, layout, hash((*bank.scope_name.encode(), *layout)))


def _stamp(status: os.stat_result, salt: int) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, salt))


def refresh(db: Index, ws: Workspace, *, every_file: bool = True, seconds: float | None = None) -> None:
    """Index what changed, or as much of it as fits in the time.

    Without `every_file` only folders whose listing changed are looked into. That notices new files, pulls
    and branch switches, but not a file rewritten in place.
    """
    deadline = time.monotonic() + seconds if seconds is not None else float("inf")
    known = {path: (parent, stamp) for path, parent, stamp in db.execute("SELECT * FROM folders")}
    scan = Scan([], [], {})
    for source in sources(ws):
        _scan_folder(db, source, source.bank.root, "", known, every_file, scan)
    for folder in known.keys() - scan.folders.keys():
        scan.gone.extend(os.path.join(folder, name) for name in _stamps_in(db, folder))
    debug("scanned %d folders: %d changed, %d gone", len(scan.folders), len(scan.changed), len(scan.gone))
    if not scan.changed and not scan.gone and scan.folders == known:
        return
    # Notes go last and newest first, so that a partial index already holds what the brief needs.
    scan.changed.sort(key=lambda change: change[1], reverse=True)
    scan.changed.sort(
        key=lambda change: (f"{os.sep}notes{os.sep}" in change[1]) + 2 * ("archive" in change[1])
    )
    left = _apply(db, scan.changed, scan.gone, deadline, scan.folders)
    debug("indexed, with %d files left for later", len(left))
    unfinished = {os.path.dirname(path) for _, path in left}
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("DELETE FROM folders")
        rows = [
            (path, up, UNSCANNED if path in unfinished else stamp)
            for path, (up, stamp) in scan.folders.items()
        ]
        db.executemany("INSERT INTO folders VALUES (?, ?, ?)", rows)


def refresh_written(db: Index, ws: Workspace, paths: list[str]) -> None:
    """After a writer's own changes. It has just looked at every file, so their folders need no second
    look."""
    refresh_files(db, ws, paths)
    for source, path in _owners(ws, paths):
        if (folder := os.path.dirname(path)) != source.bank.root:
            stamp = _stamp(os.stat(folder), source.salt)
            db.execute("UPDATE folders SET stamp = ? WHERE path = ?", (stamp, folder))
    refresh(db, ws, every_file=False)


def is_complete(db: Index) -> bool:
    """False while a refresh that ran out of time has files left to index."""
    return not db.execute("SELECT 1 FROM folders WHERE stamp = ? AND parent != ''", (UNSCANNED,)).fetchone()


def _stamps_in(db: Index, folder: str) -> dict[str, int]:
    return dict(db.execute("SELECT name, stamp FROM files WHERE folder = ?", (folder,)))


def _scan_folder(
    db: Index,
    source: IndexedBank,
    folder: str,
    parent: str,
    known: dict[str, tuple[str, int]],
    every_file: bool,
    scan: Scan,
) -> None:
    if folder in scan.folders or folder.count(os.sep) - source.bank.root.count(os.sep) > MAX_DEPTH:
        return
    try:
        # The top folder changes with every page that is written, so it is always looked into.
        stamp = _stamp(os.stat(folder), source.salt) if parent else UNSCANNED
        if parent and not every_file and known.get(folder) == (parent, stamp):
            below = [path for path, (above, _) in known.items() if above == folder]
        else:
            below = _scan_files(db, source, folder, scan)
    except OSError:
        return
    scan.folders[folder] = parent, stamp
    for child in below:
        _scan_folder(db, source, child, folder, known, every_file, scan)


def _scan_files(db: Index, source: IndexedBank, folder: str, scan: Scan) -> list[str]:
    """Note the folder's changed and vanished files, and return its subfolders."""
    stamps, below, salt = _stamps_in(db, folder), [], source.salt
    generated = (*PAGES, "README.md") if folder == source.bank.root and source.layout.native else ()
    prefix = os.path.join(folder, "")
    with _listing(folder) as listing:
        for found in listing:
            name = found.name
            if name in generated or (found.is_symlink() and not _is_safe_link(source.bank, prefix + name)):
                continue
            if (old := stamps.pop(name, None)) is not None:
                try:
                    if old == _stamp(found.stat(), salt):
                        continue
                except OSError:
                    pass
                scan.changed.append((source, prefix + name))
            elif (not name.isprintable() and _is_undecodable(name)) or (
                source.layout.decisions_only and not is_adr(name)
            ):
                continue
            elif found.is_dir():
                below += [prefix + name] * (name[0] != "." and name not in NOT_MEMORY)
            elif is_markdown(name):
                scan.changed.append((source, prefix + name))
    scan.gone.extend(os.path.join(folder, name) for name in stamps)
    return below


@contextmanager
def _listing(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through the open folder where the system can, so that it walks no whole path for each file."""
    with ExitStack() as cleanup:
        place: int | str = folder
        if os.scandir in os.supports_fd:
            cleanup.callback(os.close, place := os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
        yield cleanup.enter_context(os.scandir(place))


def _is_safe_link(bank: Bank, path: str) -> bool:
    # A linked folder could loop, or pull in the whole project.
    return os.path.isfile(path) and bank.contains(path)


def _is_undecodable(name: str) -> bool:
    return any("\ud800" <= char <= "\udfff" for char in name)


def _apply(
    db: Index,
    changed: list[tuple[IndexedBank, str]],
    gone: list[str],
    deadline: float,
    folders: dict[str, tuple[str, int]],
) -> list[tuple[IndexedBank, str]]:
    """Index the changes until the deadline, and return those that are left."""
    if not changed and not gone:
        return []
    done = 0
    while True:
        with db:
            db.execute("BEGIN IMMEDIATE")
            store.set_fact(db, "generation", os.urandom(8).hex())
            if not done:
                # Known from the first batch on, so that a kill cannot leave files of a forgotten folder.
                rows = [(path, parent, UNSCANNED) for path, (parent, _) in folders.items()]
                db.executemany("INSERT OR IGNORE INTO folders VALUES (?, ?, ?)", rows)
                for path in gone:
                    store.remove_file(db, path)
            for source, path in changed[done : done + BATCH]:
                _index_file(db, source, path)
                done += 1
                if time.monotonic() > deadline:
                    return changed[done:]
        if done == len(changed):
            return []


def _index_file(db: Index, source: IndexedBank, path: str) -> None:
    from memory_bank.bank.entries import read_file

    try:
        stamp = _stamp(os.stat(path), source.salt)
    except OSError:
        return store.remove_file(db, path)
    if _stored_stamp(db, path) != stamp:  # another process may have got here first
        store.put_file(db, path, stamp, read_file(source.bank, path, source.layout))
    return None


def _stored_stamp(db: Index, path: str) -> int | None:
    row = db.execute("SELECT stamp FROM files WHERE folder = ? AND name = ?", os.path.split(path)).fetchone()
    return int(row[0]) if row else None


def _owners(ws: Workspace, paths: Iterable[str]) -> Iterator[tuple[IndexedBank, str]]:
    everything = sources(ws)
    for path in paths:
        source = next((each for each in everything if path.startswith(each.bank.root + os.sep)), None)
        if source and is_markdown(os.path.basename(path)):
            yield source, path


def refresh_files(db: Index, ws: Workspace, paths: Iterable[str]) -> bool:
    """Check just these files, such as the hits of a query, and say whether any had changed."""
    changed = []
    for source, path in _owners(ws, paths):
        with suppress(OSError):
            if _stored_stamp(db, path) == _stamp(os.stat(path), source.salt):
                continue
        changed.append((source, path))
    unsafe = [path for source, path in changed if not source.bank.contains(path)]
    _apply(db, [change for change in changed if change[1] not in unsafe], unsafe, float("inf"), {})
    return bool(changed)
