"""One file: compare the wanted pieces, what is on disk and what we last wrote."""

import codecs
import os
import re
import stat
from dataclasses import dataclass, field

from memory_bank.base import files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.install.changes import FileChange
from memory_bank.install.first_release import GIST_DIGESTS
from memory_bank.install.gist import gist
from memory_bank.install.ledger import FileRecord, Owned, Site
from memory_bank.install.pieces import EDITORS, Piece, digest, same_text

# These are unmistakably ours, so one that the record lacks, as in copied dotfiles, is brought up to date.
RECOGNISABLE = ("hook", "block")
OLD_PACKAGE = r"[\\/](skill-memory-bank|memory.bank.skill)[\\/]"


class ReadOnly(Refusal):
    def __init__(self, entries: str) -> None:
        cure = "Add our entries where it is made, or make it" if entries else "Make it"
        super().__init__(f"it is read-only. {cure} writable and run this again")
        self.entries = entries


@dataclass
class Edit:
    """A file's text and our record of it, as pieces are put in and taken out."""

    text: str
    record: FileRecord
    kept: list[str] = field(default_factory=list)  # remarks on what the user changed, or had first

    def put(self, piece: Piece, owned: Owned | None) -> None:
        editor = EDITORS[piece.kind]
        current = editor.read(self.text, piece)
        ours = Owned(piece.kind, list(piece.keys), _digests(piece), was=owned.was if owned else None)
        if current == piece.value or (owned and _is_only_formatted(piece, owned, current)):
            if owned:
                self.record.pieces.append(ours)
            return
        if owned and current is not None and _user_changed(piece, owned, current):
            self.kept.append(
                f"{piece.path} has your changes, so it was not updated. "
                "Remove them to get the current version."
            )
            self.record.pieces.append(owned)
            return
        # An empty file reads as no piece, but it is the user's all the same.
        is_taken = current is not None or (piece.kind == "file" and not self.record.created)
        if is_taken and not owned:
            if piece.kind not in RECOGNISABLE:
                self.kept.append(f"{_place(piece)} was there already and is left alone.")
                return
            ours.was = current
        self.record.pieces.append(ours)
        self.text = editor.write(self.text, piece, self.record.layout)
        if editor.read(self.text, piece) != piece.value:
            raise Refusal("the edit did not read back as it was written")

    def take_out(self, path: str, owned: Owned) -> None:
        if owned.kind not in EDITORS:
            raise Refusal("the install record has an entry of an unknown kind for it. Upgrade memory-bank")
        editor = EDITORS[owned.kind]
        piece = Piece(owned.kind, path, tuple(owned.keys))
        current = editor.read(self.text, piece)
        if current is None:
            return
        if _user_changed(piece, owned, current):
            self.kept.append(f"{_place(piece)} has your changes, so it stays.")
        elif owned.was is not None and owned.kind in RECOGNISABLE:
            self.text = editor.write(self.text, piece._replace(value=owned.was), self.record.layout)
        else:
            self.text = editor.remove(self.text, piece, self.record.layout)
            editor.read(self.text, piece)  # raises if the result no longer parses


def _digests(piece: Piece) -> list[str]:
    said = gist(piece.kind, piece.path, piece.value)
    return [digest(piece.value)] if said is None else [digest(piece.value), digest(said)]


def _user_changed(piece: Piece, owned: Owned, current: object) -> bool:
    """A hook is found by its command, so whichever is found is ours."""
    if owned.kind == "hook":
        return False
    known = {*owned.digests, *(GIST_DIGESTS.get(written) for written in owned.digests)}
    return known.isdisjoint(_digests(piece._replace(value=current)))


def _is_only_formatted(piece: Piece, owned: Owned, current: object) -> bool:
    """Whether this is today's text in the project's style. Writing it again would only undo that style."""
    said = gist(piece.kind, piece.path, current)
    if said is None or digest(current) in owned.digests or said != gist(piece.kind, piece.path, piece.value):
        return False
    # A formatter that knows no front matter ruins it, and clients then skip the file.
    return frontmatter.parse(str(current)).fields.keys() == frontmatter.parse(piece.value).fields.keys()


def _place(piece: Piece) -> str:
    return f"{piece.path} ({'.'.join(piece.keys)})" if piece.keys else piece.path


def diff_file(
    site: Site, path: str, pieces: list[Piece], old: FileRecord | None
) -> tuple[Edit, FileChange | None]:
    """The file as it should be, and the change that makes it so, if it needs one."""
    _require_ours_to_edit(site, path)
    exists = os.path.exists(path)
    file = files.read_for_edit(path)
    if not exists and path.endswith(".ps1"):  # without the mark, PowerShell reads the system's code page
        file = file._replace(mark=codecs.BOM_UTF8)
    if old is None or not exists:
        old = FileRecord(created=not exists)

    edit = Edit(file.text, FileRecord(created=old.created, layout=dict(old.layout)))
    if not exists and pieces and pieces[0].seed:
        edit.text = edit.record.layout["seed"] = pieces[0].seed
    _edit_pieces(edit, path, pieces, old.pieces)

    if _holds_nothing(edit):
        return edit, FileChange(path, "remove") if exists else None
    executable = any(piece.executable for piece in pieces)
    lost_its_mode = exists and old.created and executable and not os.access(path, os.X_OK)
    if edit.text == file.text and not lost_its_mode:
        return edit, None
    if exists and not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ReadOnly(_entries_to_add(file.text, pieces))
    return edit, FileChange(path, "update" if exists else "create", file.encode(edit.text), executable)


def _entries_to_add(text: str, pieces: list[Piece]) -> str:
    """What the file lacks, written as a file of its own."""
    entries = ""
    for piece in {(piece.kind, piece.keys): piece for piece in pieces}.values():
        editor = EDITORS[piece.kind]
        if piece.kind != "file" and editor.read(text, piece) != piece.value:
            entries = editor.write(entries, piece, {})
    return entries


def _edit_pieces(edit: Edit, path: str, pieces: list[Piece], recorded: list[Owned]) -> None:
    wanted_pieces = {(piece.kind, piece.keys): piece for piece in pieces}
    owned_pieces = {(owned.kind, tuple(owned.keys)): owned for owned in recorded}
    for identity, piece in wanted_pieces.items():
        edit.put(piece, owned_pieces.get(identity))
    # The last in is the first out, so that each finds the text as it left it.
    for identity, owned in reversed(owned_pieces.items()):
        if identity not in wanted_pieces:
            edit.take_out(path, owned)


def _holds_nothing(edit: Edit) -> bool:
    """Whether we made the file, and nothing is left in it of ours or the user's."""
    record = edit.record
    return record.created and not record.pieces and same_text(edit.text, record.layout.get("seed") or "")


def _require_ours_to_edit(site: Site, path: str) -> None:
    if re.search(OLD_PACKAGE, path) and not re.search(OLD_PACKAGE, site.project + os.sep):
        raise Refusal("it belongs to memory-bank-skill. `memory-bank doctor` explains how to switch")
    if site.scope == "user":
        return
    # A project's config and its record come from whoever committed them.
    if not files.is_inside(path, site.project):
        raise Refusal("it is outside the project")
    if ".git" in files.relative(path, site.project).lower().split("/"):
        raise Refusal("it is one of git's own files")
