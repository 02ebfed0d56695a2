"""Compare what is wanted, what is on disk and what we last wrote; then apply the difference."""

import copy
import os
from dataclasses import dataclass, field, replace

from memory_bank.base import files
from memory_bank.base.errors import Refusal, explain
from memory_bank.install import git_hook
from memory_bank.install.changes import FileChange, make
from memory_bank.install.file_diff import ReadOnly, diff_file
from memory_bank.install.ledger import FileRecord, Ledger, Site, dump_ledger
from memory_bank.install.pieces import FILE_FAULTS, Piece
from memory_bank.install.scene import Wanted
from memory_bank.install.wanted import wanted_state


@dataclass
class Difference:
    wanted: Wanted
    ledger: Ledger  # the record once the changes are made
    changes: list[FileChange] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # what the user changed, or had first, and keeps
    failures: list[tuple[str, str]] = field(default_factory=list)  # files that cannot be edited, and why
    by_hand: dict[str, str] = field(default_factory=dict)  # what to add to each of those that is read-only

    @property
    def remarks(self) -> list[str]:
        return list(dict.fromkeys(self.kept + self.wanted.remarks))

    def fail(self, path: str, error: Exception) -> None:
        if isinstance(error, OSError):
            cause = explain(error)
        elif isinstance(error, files.Undecodable):
            cause = error.problem.rstrip(".") + "."
        else:
            cause = str(error).rstrip(".") + "."
        self.failures.append((path, cause))
        if isinstance(error, ReadOnly) and error.entries:
            self.by_hand[path] = error.entries


def diff(site: Site, old: Ledger, asked: Ledger, added_git_hook: str = "") -> Difference:
    """`asked` has the clients and options to end up with, and the files of `old`."""
    wanted = wanted_state(site, asked, added_git_hook)
    difference = Difference(wanted, replace(asked, files={}, rules_in_files=wanted.rules_in_files))

    pieces_by_path: dict[str, list[Piece]] = {path: [] for path in old.files}
    git_hooks: dict[str, Piece | None] = {}
    for piece in wanted.pieces:
        if piece.kind == git_hook.KIND:
            git_hooks[piece.path] = piece
        else:
            pieces_by_path.setdefault(os.path.realpath(piece.path), []).append(piece)
    if not asked.targets:  # git hooks go with the last client
        git_hooks = dict.fromkeys(git_hook.possible_hooks(site, old))

    for path, pieces in pieces_by_path.items():
        _add_file(difference, site, path, pieces, old.files.get(path))
    for path, hook in git_hooks.items():
        _add_git_hook(difference, path, hook)
    return difference


def _add_file(
    difference: Difference, site: Site, path: str, pieces: list[Piece], old: FileRecord | None
) -> None:
    ledger = difference.ledger
    try:
        edit, change = diff_file(site, path, pieces, old)
    except FILE_FAULTS as error:
        difference.fail(path, error)
        if old and old.pieces:
            ledger.files[path] = old
        else:  # no block of ours is there, so the hook has to bring the rules
            unserved = {piece.client for piece in pieces if piece.kind == "block"}
            ledger.rules_in_files = [client for client in ledger.rules_in_files if client not in unserved]
        return
    difference.kept += edit.kept
    if change:
        difference.changes.append(change)
    if edit.record.pieces:
        ledger.files[path] = edit.record


def _add_git_hook(difference: Difference, path: str, piece: Piece | None) -> None:
    try:
        if change := git_hook.diff_hook(path, piece):
            difference.changes.append(change)
    except FILE_FAULTS as error:
        difference.fail(path, error)


def apply(site: Site, old: Ledger, difference: Difference) -> list[FileChange]:
    """Make the changes, and return those that were made. Running again finishes an interrupted run."""
    ledger = difference.ledger
    if not ledger.files and not os.path.exists(site.ledger_path):
        # There is nothing to record. A project's git hook can outlive its record.
        return _make_changes(old, difference)

    ledger.folders = old.folders + _folders_to_make(site, difference)
    if difference.changes:
        # Written first, and owning both the old and the new, so that no change can ever be unrecorded.
        _save_ledger(site, replace(ledger, files=_merged(old.files, ledger.files)))
    made = _make_changes(old, difference)
    if not ledger.targets:
        failed = {path for path, _ in difference.failures}
        ledger.git_hooks = [path for path in ledger.git_hooks if path in failed]
    _sweep(site, ledger, made)
    return made


def _folders_to_make(site: Site, difference: Difference) -> list[str]:
    new_paths = [site.ledger_path]
    for change in difference.changes:
        if change.action == "create" and change.path in difference.ledger.files:
            new_paths.append(change.path)
    return [folder for path in new_paths for folder in files.missing_folders(os.path.dirname(path))]


def _make_changes(old: Ledger, difference: Difference) -> list[FileChange]:
    made = []
    for change in difference.changes:
        try:
            make(change)
        except OSError as error:
            difference.fail(change.path, error)
            difference.ledger.files.pop(change.path, None)
            if change.path in old.files:
                difference.ledger.files[change.path] = old.files[change.path]
        else:
            made.append(change)
    return made


def _merged(old: dict[str, FileRecord], new: dict[str, FileRecord]) -> dict[str, FileRecord]:
    merged = copy.deepcopy(old | new)
    for path in old.keys() & new.keys():
        record = merged[path]
        record.layout = old[path].layout | new[path].layout
        by_identity = {(piece.kind, tuple(piece.keys)): piece for piece in record.pieces}
        for piece in old[path].pieces:
            if same := by_identity.get((piece.kind, tuple(piece.keys))):
                same.digests += piece.digests
            else:
                record.pieces.append(piece)
    return merged


def _save_ledger(site: Site, ledger: Ledger) -> None:
    if site.scope == "project" and not files.is_inside(site.ledger_path, site.project):
        raise Refusal(
            f"{site.ledger_path} is outside the project: .agents is a link. Replace it with a folder."
        )
    data = dump_ledger(site, ledger)
    if data != files.read_optional(site.ledger_path):
        files.save({site.ledger_path: data})


def _sweep(site: Site, ledger: Ledger, made: list[FileChange]) -> None:
    """Remove the folders that we made and no longer need, and with the last client the record itself."""
    folders = [*ledger.folders, site.own_folder]
    if site.scope == "project":
        folders = [folder for folder in folders if files.is_inside(folder, site.project)]
    paths = [*ledger.files, *(change.path for change in made)]
    for folder in {*folders, *map(os.path.dirname, paths)}:
        _remove_temporary_files(folder)
    files.remove_empty_folders(folders)
    if ledger.targets or ledger.files or ledger.git_hooks:
        ledger.folders = list(filter(os.path.isdir, folders))
        _save_ledger(site, ledger)
    else:
        files.save({site.ledger_path: None})
        files.remove_empty_folders(folders)


def _remove_temporary_files(folder: str) -> None:
    """An interrupted run leaves them."""
    if os.path.isdir(folder):
        names = [name for name in os.listdir(folder) if name.endswith(files.TEMPORARY_SUFFIX)]
        files.save({os.path.join(folder, name): None for name in names})
