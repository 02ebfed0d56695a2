"""Keeping the index equal to the files."""

import os
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from memory_bank.bank.layout import (
    NOT_MEMORY,
    Layout,
    decisions_folder,
    is_adr,
    is_markdown,
    layout_of,
    not_records,
)
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.log import debug
from memory_bank.search import store
from memory_bank.search.sibling_files import Origin, SiblingFolder, read_sibling_file, sibling_folders
from memory_bank.search.store import Index

MAX_DEPTH = 12
BATCH = 500  # files for each transaction, so that readers get a turn
# Of a larger file, a caller in a hurry indexes only the start, and stores its stamp negated.
HURRIED_BYTES = 200_000
UNSCANNED = 0  # as a folder's stamp: it has to be looked into


class IndexedBank(NamedTuple):
    bank: Bank
    layout: Layout
    salt: int  # the same file reads differently under another scope or layout
    origin: Origin | None = None  # if it is in another worktree


class File(NamedTuple):
    source: IndexedBank
    path: str


class Folder(NamedTuple):
    parent: str  # empty for the top of a bank
    stamp: int


class Scan(NamedTuple):
    """One walk over the banks: what the index knew before it, and what it has found so far."""

    known: dict[str, Folder]
    every_file: bool
    hurried: bool
    folders: dict[str, Folder]
    changed: list[File]
    gone: list[str]


def sources(ws: Workspace) -> list[IndexedBank]:
    found = []
    for bank in ws.banks:
        with suppress(OSError):
            found.append(_source(bank, layout_of(bank)))
    if folder := decisions_folder(ws):
        layout = Layout(native=False, has_checklist=False, decisions_only=True)
        found.append(_source(Bank("team", folder, limit=ws.project), layout))
    return found


def _source(bank: Bank, layout: Layout) -> IndexedBank:
    # Of numbers, since the hash of a text differs from process to process.
    return IndexedBank(bank, layout, salt=hash((*bank.scope_name.encode(), *layout)))


def _stamp(status: os.stat_result, salt: int) -> int:
    return abs(hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, salt)))


def _is_current(stored: int | None, stamp: int, hurried: bool) -> bool:
    return stored == stamp or (hurried and stored == -stamp)


def refresh(db: Index, ws: Workspace, *, every_file: bool = True, seconds: float | None = None) -> None:
    """Index what changed, or as much of it as fits in the time.

    Without `every_file` only folders whose listing changed are looked into. That notices new files, pulls
    and branch switches, but not a file rewritten in place.
    """
    deadline = time.monotonic() + seconds if seconds is not None else float("inf")
    known = {path: Folder(parent, stamp) for path, parent, stamp in db.execute("SELECT * FROM folders")}
    scan = Scan(known, every_file, hurried=seconds is not None, folders={}, changed=[], gone=[])
    for source in sources(ws):
        _scan_folder(db, scan, source, source.bank.root, parent="")
    # Half of a hook's time is left for indexing.
    for shared in sibling_folders(ws, None if seconds is None else seconds / 2):
        _scan_sibling(db, scan, shared)
    for folder in known.keys() - scan.folders.keys():
        scan.gone.extend(os.path.join(folder, name) for name in _stamps_in(db, folder))
    debug("scanned %d folders: %d changed, %d gone", len(scan.folders), len(scan.changed), len(scan.gone))
    if not scan.changed and not scan.gone and scan.folders == known:
        return
    left = _apply(
        db, _most_needed_first(scan.changed), scan.gone, deadline, scan.folders, hurried=scan.hurried
    )
    debug("indexed, with %d files left for later", len(left))
    _save_folders(db, scan.folders, unfinished={os.path.dirname(file.path) for file in left})


def _most_needed_first(changed: list[File]) -> list[File]:
    """Notes go last and newest first, so that a partial index already holds what the brief needs."""
    notes = f"{os.sep}notes{os.sep}"
    newest_first = sorted(changed, key=lambda file: file.path, reverse=True)
    return sorted(
        newest_first, key=lambda file: (bool(file.source.origin), "archive" in file.path, notes in file.path)
    )


def _save_folders(db: Index, folders: dict[str, Folder], unfinished: set[str]) -> None:
    rows = [
        (path, folder.parent, UNSCANNED if path in unfinished else folder.stamp)
        for path, folder in folders.items()
    ]
    with db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("DELETE FROM folders")
        db.executemany("INSERT INTO folders VALUES (?, ?, ?)", rows)


def refresh_written(db: Index, ws: Workspace, paths: list[str]) -> None:
    """After a writer's own changes. It has just looked at every file, so their folders need no second
    look."""
    refresh_files(db, ws, paths)
    for source, path in _bank_files(ws, paths):
        folder = os.path.dirname(path)
        if folder != source.bank.root:
            stamp = _stamp(os.stat(folder), source.salt)
            db.execute("UPDATE folders SET stamp = ? WHERE path = ?", (stamp, folder))
    refresh(db, ws, every_file=False)


def is_complete(db: Index) -> bool:
    """False while a refresh that ran out of time has files, or the rest of one, left to index."""
    if db.execute("SELECT 1 FROM files WHERE stamp < 0").fetchone():
        return False
    return not db.execute("SELECT 1 FROM folders WHERE stamp = ? AND parent != ''", (UNSCANNED,)).fetchone()


def _stamps_in(db: Index, folder: str) -> dict[str, int]:
    return dict(db.execute("SELECT name, stamp FROM files WHERE folder = ?", (folder,)))


def _scan_folder(db: Index, scan: Scan, source: IndexedBank, folder: str, parent: str) -> None:
    depth = folder.count(os.sep) - source.bank.root.count(os.sep)
    if folder in scan.folders or depth > MAX_DEPTH:
        return
    try:
        # The top folder changes with every page that is written, so it is always looked into.
        now = Folder(parent, _stamp(os.stat(folder), source.salt) if parent else UNSCANNED)
        if parent and not scan.every_file and scan.known.get(folder) == now:
            subfolders = [path for path, known in scan.known.items() if known.parent == folder]
        else:
            subfolders = _scan_files(db, scan, source, folder)
    except OSError:
        return
    scan.folders[folder] = now
    for subfolder in subfolders:
        _scan_folder(db, scan, source, subfolder, parent=folder)


def _scan_files(db: Index, scan: Scan, source: IndexedBank, folder: str) -> list[str]:
    """Note the folder's changed and vanished files, and return its subfolders."""
    unseen = _stamps_in(db, folder)
    subfolders = []
    salt = source.salt
    generated = not_records(source.bank, source.layout) if folder == source.bank.root else ()
    prefix = os.path.join(folder, "")
    with _listing(folder) as listing:
        # Every hook runs this for each file, so the path of an unchanged one makes as few calls as it can.
        for found in listing:
            name = found.name
            if name in generated or (found.is_symlink() and not _is_safe_link(source.bank, prefix + name)):
                continue
            old_stamp = unseen.pop(name, None)
            if old_stamp is not None:
                try:
                    has_changed = not _is_current(old_stamp, _stamp(found.stat(), salt), scan.hurried)
                except OSError:
                    has_changed = True
                if has_changed:
                    scan.changed.append(File(source, prefix + name))
            elif _is_undecodable(name):
                continue
            elif found.is_dir():
                if not name.startswith(".") and name not in NOT_MEMORY:
                    subfolders.append(prefix + name)
            elif is_markdown(name) and (is_adr(name) or not source.layout.decisions_only):
                scan.changed.append(File(source, prefix + name))
    scan.gone.extend(os.path.join(folder, name) for name in unseen)
    return subfolders


def _scan_sibling(db: Index, scan: Scan, folder: SiblingFolder) -> None:
    """Only the files that are new there are looked at, however many it has."""
    if folder.path in scan.folders:  # it is mounted too
        return
    source = _sibling_source(folder)
    try:
        names = zlib.crc32("/".join(folder.names).encode())
        now = Folder(folder.bank.limit, _stamp(os.stat(folder.path), source.salt + names))
    except OSError:
        return
    scan.folders[folder.path] = now
    if not scan.every_file and scan.known.get(folder.path) == now:
        return
    unseen = _stamps_in(db, folder.path)
    for name in folder.names:
        path = os.path.join(folder.path, name)
        with suppress(OSError):
            stamp = _stamp(os.stat(path), source.salt)
            if not _is_current(unseen.pop(name, None), stamp, scan.hurried):
                scan.changed.append(File(source, path))
    scan.gone.extend(os.path.join(folder.path, name) for name in unseen)


def _sibling_source(folder: SiblingFolder) -> IndexedBank:
    return IndexedBank(folder.bank, folder.layout, folder.salt, folder.origin)


@contextmanager
def _listing(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through the open folder where the system can, so that it walks no whole path for each file."""
    with ExitStack() as on_exit:
        place: int | str = folder
        if os.scandir in os.supports_fd:
            place = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            on_exit.callback(os.close, place)
        with os.scandir(place) as entries:  # not enter_context, which loads `inspect` on Python 3.15
            yield entries


def _is_safe_link(bank: Bank, path: str) -> bool:
    # A linked folder could loop, or pull in the whole project.
    return os.path.isfile(path) and bank.contains(path)


def _is_undecodable(name: str) -> bool:
    return not name.isprintable() and any("\ud800" <= char <= "\udfff" for char in name)


def _apply(
    db: Index,
    changed: list[File],
    gone: list[str],
    deadline: float,
    folders: dict[str, Folder],
    *,
    hurried: bool,
) -> list[File]:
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
                rows = [(path, folder.parent, UNSCANNED) for path, folder in folders.items()]
                db.executemany("INSERT OR IGNORE INTO folders VALUES (?, ?, ?)", rows)
                for path in gone:
                    store.remove_file(db, path)
            for source, path in changed[done : done + BATCH]:
                _index_file(db, source, path, hurried)
                done += 1
                if time.monotonic() > deadline:
                    return changed[done:]
        if done == len(changed):
            return []


def _index_file(db: Index, source: IndexedBank, path: str, hurried: bool) -> None:
    from memory_bank.bank.entries import read_file

    try:
        status = os.stat(path)
    except OSError:
        store.remove_file(db, path)
        return
    stamp = _stamp(status, source.salt)
    if _is_current(_stored_stamp(db, path), stamp, hurried):  # another process got here first
        return
    most_characters = None
    if hurried and status.st_size > HURRIED_BYTES:
        most_characters = HURRIED_BYTES
        stamp = -stamp
    if source.origin:
        parsed = read_sibling_file(source.bank, path, source.layout, source.origin, most_characters)
    else:
        parsed = read_file(source.bank, path, source.layout, most_characters)
    store.put_file(db, path, stamp, parsed)


def _stored_stamp(db: Index, path: str) -> int | None:
    row = db.execute("SELECT stamp FROM files WHERE folder = ? AND name = ?", os.path.split(path)).fetchone()
    return int(row[0]) if row else None


def _bank_files(ws: Workspace, paths: Iterable[str]) -> Iterator[File]:
    """Those of the paths that are Markdown files of a bank."""
    everything = sources(ws)
    for path in paths:
        source = next((source for source in everything if path.startswith(source.bank.root + os.sep)), None)
        if source and is_markdown(os.path.basename(path)):
            yield File(source, path)


def _sibling_files(ws: Workspace, paths: set[str]) -> Iterator[File]:
    if not paths:
        return
    for folder in sibling_folders(ws, seconds=0):
        for path in paths:
            parent, name = os.path.split(path)
            if parent == folder.path and name in folder.names:
                yield File(_sibling_source(folder), path)


def refresh_files(db: Index, ws: Workspace, paths: Collection[str], *, hurried: bool = False) -> bool:
    """Check just these files, such as the hits of a query, and say whether any had changed."""
    changed = []
    own = list(_bank_files(ws, paths))
    for source, path in [*own, *_sibling_files(ws, set(paths) - {file.path for file in own})]:
        with suppress(OSError):
            if _is_current(_stored_stamp(db, path), _stamp(os.stat(path), source.salt), hurried):
                continue
        changed.append(File(source, path))
    unsafe = [path for source, path in changed if not source.bank.contains(path)]
    safe = [file for file in changed if file.path not in unsafe]
    _apply(db, safe, gone=unsafe, deadline=float("inf"), folders={}, hurried=hurried)
    return bool(changed)
