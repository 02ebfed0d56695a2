"""Compare what is wanted, what is on disk and what we last wrote; then apply the difference."""

import codecs
import copy
import os
import re
import stat
from dataclasses import replace
from typing import NamedTuple

from memory_bank.base import files
from memory_bank.base.errors import Refusal, explain
from memory_bank.install import jsonc
from memory_bank.install.ledger import FileRecord, Ledger, Owned, Site, dump_ledger
from memory_bank.install.pieces import EDITORS, Piece, digest, same_text
from memory_bank.install.scene import Wanted
from memory_bank.install.wanted import wanted_state

# These are unmistakably ours, so one that the record lacks, as in copied dotfiles, is brought up to date.
RECOGNISABLE = ("hook", "block")
OLD_PACKAGE = r"[\\/](skill-memory-bank|memory.bank.skill)[\\/]"


class FileChange(NamedTuple):
    path: str
    action: str  # create, update or remove
    data: bytes | None
    executable: bool
    clients: list[str]


class Difference(NamedTuple):
    changes: list[FileChange]
    ledger: Ledger  # the record once the changes are made
    wanted: Wanted
    kept: list[str]  # what the user changed, or had first, and keeps
    failures: list[tuple[str, str]]  # files that could not be edited, and why


def diff(site: Site, old: Ledger, asked: Ledger) -> Difference:
    """`asked` has the clients and options to end up with, and the files of `old`."""
    wanted = wanted_state(site, asked)
    by_path: dict[str, list[Piece]] = {path: [] for path in old.files}
    for piece in wanted.pieces:
        by_path.setdefault(os.path.realpath(piece.path), []).append(piece)
    found = Difference([], replace(asked, files={}, rules_in_files=wanted.rules_in_files), wanted, [], [])
    for path, pieces in by_path.items():
        try:
            record = _diff_file(site, path, pieces, copy.deepcopy(old.files.get(path)), found)
        except (jsonc.Unreadable, Refusal, OSError) as error:
            said = error.problem if isinstance(error, files.Undecodable) else str(error)
            cause = explain(error) if isinstance(error, OSError) else said.rstrip(".") + "."
            found.failures.append((path, cause))
            record = old.files.get(path) or FileRecord()
            unserved = {piece.client for piece in pieces if piece.kind == "block" and not record.pieces}
            found.ledger.rules_in_files = [
                each for each in found.ledger.rules_in_files if each not in unserved
            ]
        if record.pieces:
            found.ledger.files[path] = record
    return found


def _diff_file(
    site: Site, path: str, pieces: list[Piece], record: FileRecord | None, found: Difference
) -> FileRecord:
    _require_ours_to_edit(site, path)
    exists = os.path.exists(path)
    record = record if record and exists else FileRecord(created=not exists)
    file = files.read_for_edit(path)
    if not exists and path.endswith(".ps1"):  # without the mark, PowerShell reads the system's code page
        file = file._replace(mark=codecs.BOM_UTF8)
    text = file.text
    if not exists and pieces and pieces[0].seed:
        text = record.layout["seed"] = pieces[0].seed
    wanted = {(piece.kind, piece.keys): piece for piece in pieces}
    owned = {(each.kind, tuple(each.keys)): each for each in record.pieces}
    record.pieces = []
    for identity, piece in wanted.items():
        text = _put(text, piece, owned.get(identity), record, found.kept)
    for (kind, keys), each in reversed(owned.items()):
        if (kind, keys) not in wanted:
            text = _take_out(text, Piece(kind, path, keys), each, record, found.kept)
    clients = list(dict.fromkeys(piece.client for piece in pieces if piece.client))
    if record.created and not record.pieces and same_text(text, record.layout.get("seed") or ""):
        found.changes.extend([FileChange(path, "remove", None, False, clients)] * exists)
    elif text != file.text or (exists and _lost_its_mode(path, pieces, record)):
        if exists and not os.stat(path).st_mode & stat.S_IWUSR:
            raise Refusal("it is read-only. Make it writable and run this again")
        executable = any(piece.executable for piece in pieces)
        found.changes.append(
            FileChange(path, "update" if exists else "create", file.encode(text), executable, clients)
        )
    return record


def _lost_its_mode(path: str, pieces: list[Piece], record: FileRecord) -> bool:
    return record.created and any(piece.executable for piece in pieces) and not os.access(path, os.X_OK)


def _require_ours_to_edit(site: Site, path: str) -> None:
    if re.search(OLD_PACKAGE, path) and not re.search(OLD_PACKAGE, site.project + os.sep):
        raise Refusal("it belongs to memory-bank-skill. `memory-bank doctor` explains how to switch")
    # A project's config and its record come from whoever committed them.
    if site.scope == "project" and not files.is_inside(path, site.project):
        raise Refusal("it is outside the project")
    if site.scope == "project" and ".git" in files.relative(path, site.project).lower().split("/"):
        raise Refusal("it is one of git's own files")


def _put(text: str, piece: Piece, owned: Owned | None, record: FileRecord, kept: list[str]) -> str:
    editor = EDITORS[piece.kind]
    current = editor.read(text, piece)
    ours = Owned(piece.kind, list(piece.keys), [digest(piece.value)], owned.was if owned else None)
    if current == piece.value:
        record.pieces += [ours] if owned else []
        return text
    if current is not None and owned and piece.kind != "hook" and digest(current) not in owned.digests:
        kept.append(
            f"{piece.path} has your changes, so it was not updated. Remove them to get the current version."
        )
        record.pieces.append(owned)
        return text
    if not owned and (current is not None or (piece.kind == "file" and not record.created)):
        if piece.kind not in RECOGNISABLE:
            kept.append(f"{piece.path}{_place(piece)} was there already and is left alone.")
            return text
        ours.was = current
    record.pieces.append(ours)
    text = editor.write(text, piece, record.layout)
    if editor.read(text, piece) != piece.value:
        raise Refusal("the edit did not read back as it was written")
    return text


def _take_out(text: str, piece: Piece, owned: Owned, record: FileRecord, kept: list[str]) -> str:
    if piece.kind not in EDITORS:
        raise Refusal("the install record has an entry of an unknown kind for it. Upgrade memory-bank")
    editor = EDITORS[piece.kind]
    current = editor.read(text, piece)
    if current is None:
        return text
    if piece.kind != "hook" and digest(current) not in owned.digests:
        kept.append(f"{piece.path}{_place(piece)} has your changes, so it stays.")
        return text
    if owned.was is not None and piece.kind in RECOGNISABLE:
        return editor.write(text, piece._replace(value=owned.was), record.layout)
    text = editor.remove(text, piece, record.layout)
    editor.read(text, piece)  # raises if the result no longer parses
    return text


def _place(piece: Piece) -> str:
    return f" ({'.'.join(piece.keys)})" if piece.keys else ""


def apply(site: Site, old: Ledger, found: Difference) -> list[FileChange]:
    """Make the changes, and return those that were made. Running again finishes an interrupted run."""
    ledger = found.ledger
    if not found.changes and not ledger.files and not os.path.exists(site.ledger_path):
        return []
    new_paths = [site.ledger_path, *(change.path for change in found.changes if change.action == "create")]
    ledger.folders = old.folders + [
        each for path in new_paths for each in files.missing_folders(os.path.dirname(path))
    ]
    if found.changes:
        # Written first, and owning both the old and the new, so that no change can ever be unrecorded.
        _save_ledger(site, replace(ledger, files=_merged(old.files, ledger.files)))
    made = []
    for change in found.changes:
        try:
            files.save({change.path: change.data}, keep_hard_links=True)
            if change.executable:
                os.chmod(change.path, 0o755)
            made.append(change)
        except OSError as error:
            found.failures.append((change.path, explain(error)))
            ledger.files.pop(change.path, None)
            ledger.files |= {path: record for path, record in old.files.items() if path == change.path}
    _sweep(site, ledger, [change.path for change in made])
    return made


def _merged(old: dict[str, FileRecord], new: dict[str, FileRecord]) -> dict[str, FileRecord]:
    merged = copy.deepcopy(old | new)
    for path in old.keys() & new.keys():
        merged[path].layout = old[path].layout | new[path].layout
        for piece in old[path].pieces:
            same = [
                each for each in merged[path].pieces if (each.kind, each.keys) == (piece.kind, piece.keys)
            ]
            if same:
                same[0].digests += piece.digests
            else:
                merged[path].pieces.append(piece)
    return merged


def _save_ledger(site: Site, ledger: Ledger) -> None:
    if site.scope == "project" and not files.is_inside(site.ledger_path, site.project):
        raise Refusal(
            f"{site.ledger_path} is outside the project: .agents is a link. Replace it with a folder."
        )
    if (data := dump_ledger(site, ledger)) != files.read_optional(site.ledger_path):
        files.save({site.ledger_path: data})


def _sweep(site: Site, ledger: Ledger, paths: list[str]) -> None:
    """Remove the folders that we made and no longer need, and with the last client the record itself."""
    folders = [each for each in ledger.folders if site.scope == "user" or files.is_inside(each, site.project)]
    folders += [site.own_folder] * (site.scope == "user" or files.is_inside(site.own_folder, site.project))
    touched = {*folders, *map(os.path.dirname, [*ledger.files, *paths])}
    for folder in filter(os.path.isdir, touched):
        leftovers = [name for name in os.listdir(folder) if name.endswith(files.TEMPORARY_SUFFIX)]
        files.save({os.path.join(folder, name): None for name in leftovers})
    files.remove_empty_folders(folders)
    if ledger.targets or ledger.files:
        ledger.folders = list(filter(os.path.isdir, folders))
        return _save_ledger(site, ledger)
    files.save({site.ledger_path: None})
    return files.remove_empty_folders(folders)
