"""Making records of instruction files, proposing their rules, and finding what could leave them."""

import os
import shlex
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from typing import Literal, TypedDict

from memory_bank.bank.compose import new_record
from memory_bank.bank.foreign import instructions
from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.instruction_parts import InstructionFile, Part, read_instructions
from memory_bank.bank.foreign.proposals import Proposal
from memory_bank.bank.inputs import accept_text
from memory_bank.bank.links import relink
from memory_bank.bank.model import RecordType
from memory_bank.bank.rules import normalised, rules_of
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.encoding import decode
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes, is_inside, read_bytes
from memory_bank.base.markdown import one_line, plain_newlines, size, split_lines
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.records.importing import LONGEST_TEXT, Imported, ImportedRow, SkippedRow, origin_of
from memory_bank.records.typed_guards import FLAGS
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.reading import reading
from memory_bank.search.store import Index

Route = Literal["file", "error", "search"]
LEAST_LIKENESS = 0.7  # of a line to its reworded self
MOST_KEYS = 10


class ProposedRule(TypedDict):
    text: str
    path: str
    line: int
    command: str


class Movable(TypedDict):
    path: str
    heading: str
    lines: list[int]  # the first and the last
    bytes: int
    by: Route  # how it comes back


class FileRow(TypedDict):
    path: str
    bytes: int
    always_loaded: bool


class ImportedInstructions(Imported):
    files: list[FileRow]
    proposed_rules: list[ProposedRule]
    could_leave: list[Movable]
    bytes_saved: int


def named_instructions(ws: Workspace, typed: str) -> str:
    """The path, if it is one of instructions. A link in the project keeps its name."""
    folder, name = os.path.split(os.path.normpath(os.path.join(ws.cwd, os.path.expanduser(typed))))
    path = os.path.join(os.path.realpath(folder), name)
    is_in_bank = any(is_inside(path, bank.root) for bank in (ws.team, ws.private) if bank)
    is_in_small_letters = name in ("agents.md", "claude.md") and os.path.dirname(path) == ws.project
    is_named_so = instructions.holds_instructions(path) or is_in_small_letters
    return path if is_named_so and os.path.exists(path) and not is_in_bank else ""


def import_instructions(ws: Workspace, path: str, scope: Scope | None, dry_run: bool) -> ImportedInstructions:
    if dry_run:
        with reading(ws) as db:
            return _Import(ws, db, scope, ws.bank).take(path)
    with writing(ws, scope or _usual_scope(ws, path)) as writer:
        run = _Import(ws, writer.db, scope, writer.lock)
        report = run.take(path)
        writer.save(run.changes, link_from_pages=False)
    return report


def _usual_scope(ws: Workspace, path: str) -> Scope | None:
    is_personal = os.path.basename(path) in instructions.PERSONAL_NAMES
    return "private" if is_personal or not is_inside(os.path.dirname(path), ws.project) else None


class _Import:
    def __init__(
        self, ws: Workspace, db: Index, scope: Scope | None, bank_for: Callable[[Scope | None], Bank]
    ) -> None:
        self.ws = ws
        self.db = db
        self.scope = scope
        self.bank_for = bank_for
        self.changes: Changes = {}
        self.report: ImportedInstructions = ImportedInstructions(
            imported=[],
            skipped=[],
            unchanged=0,
            updated=0,
            files=[],
            proposed_rules=[],
            could_leave=[],
            bytes_saved=0,
        )
        self.real_paths: set[str] = set()
        self.checksums: set[str] = set()
        self.rules = {normalised(rule.title) for bank in ws.banks for rule in rules_of(bank)}
        self.proposals: list[tuple[Proposal, ProposedRule]] = []

    def take(self, path: str) -> ImportedInstructions:
        paths = list(instructions.files_at(path))
        if not paths:
            self._skip(path, "it holds no instructions but those that memory-bank installed")
        for file in paths:
            self._take_file(file)
        self.proposals.sort(key=lambda pair: (not pair[0].denies, not pair[0].is_firm))
        self.report["proposed_rules"] = [row for _, row in self.proposals]
        self.report["bytes_saved"] = sum(row["bytes"] for row in self.report["could_leave"])
        return self.report

    def _skip(self, path: str, reason: str, part: str = "") -> None:
        origin = origin_of(self.ws, Found(path, part=part))
        self.report["skipped"].append(SkippedRow(path=origin, reason=clean(reason)))

    def _take_file(self, path: str) -> None:
        real_path = os.path.realpath(path)
        if real_path in self.real_paths:
            return
        self.real_paths.add(real_path)
        if path.startswith(self.ws.project + os.sep) and not is_inside(path, self.ws.project):
            self._skip(path, "it is a link that leads elsewhere")
            return
        try:
            data = read_bytes(path)
        except (OSError, Refusal) as error:
            self._skip(path, str(error).rstrip("."))
            return
        decoded = decode(data)
        if not decoded.codec:
            self._skip(path, decoded.problem)
            return
        shown = origin_of(self.ws, Found(real_path))
        if decoded.problem:
            self.ws.tell(f"{shown}: {decoded.problem}. Check its records.")
        file = read_instructions(path, plain_newlines(decoded.text), self.ws.project)
        scope = self.scope or _usual_scope(self.ws, path) or _usual_scope(self.ws, real_path)
        if file.parts:
            self.report["files"].append(
                FileRow(path=shown, bytes=len(data), always_loaded=file.is_always_loaded)
            )
            bank = self.bank_for(scope)
            current = {_checksum(part) for part in file.parts}
            for part in file.parts:
                self._take_part(real_path, part, bank, current)
            self._propose(file, shown, scope)
            if file.is_always_loaded:
                self.report["could_leave"] += _movable(file, shown, split_lines(decoded.text), bank)
        for name in file.managed:
            self._skip(path, "a tool keeps that block up to date", part=name)
        if not (file.parts or file.includes or file.managed):
            self._skip(path, "it is empty, or has only headings and comments")
        for name in file.includes:
            self._follow(path, name)

    def _follow(self, path: str, name: str) -> None:
        target = os.path.normpath(os.path.join(os.path.dirname(path), name))
        is_here = os.path.isfile(target) and is_inside(target, self.ws.project)
        if is_here and instructions.holds_instructions(target):
            for file in instructions.files_at(target):
                self._take_file(file)
        else:
            self._skip(path, "it is not one of this project's instruction files", part=f"@{name}")

    def _take_part(self, path: str, part: Part, bank: Bank, current: set[str]) -> None:
        """`current` has the checksums of all its file's parts, whose records it cannot be replacing."""
        about = [] if bank.scope == "global" else [clean(subject) for subject in part.about]
        checksum = _checksum(part)
        copies = catalog.linking_to(self.db, "copy-of", checksum)
        is_copied = any(entry.scope in (bank.scope, "team") for entry in copies)
        if is_copied or checksum in self.checksums:
            self.report["unchanged"] += 1
            return
        self.checksums.add(checksum)
        origin = origin_of(self.ws, Found(path, part=part.name))
        text = accept_text(self.ws, part.text, f"text of {origin}", LONGEST_TEXT)
        if is_inside(path, self.ws.project):
            text = relink(text, path, {path: bank.path("notes", "record.md")})
        replaced = []
        for entry in catalog.linking_to(self.db, "origin", origin):
            if entry.scope != bank.scope or entry.status == "superseded":
                continue
            if entry.details.origin_sum in current:
                continue
            earlier = catalog.text_of(self.db, entry).strip() or entry.title
            # Lines that left the file after an import live only in the record, which therefore stays.
            if _lines(text or part.title) < _lines(earlier) and set(about) <= set(entry.details.about):
                self.report["unchanged"] += 1
                return
            if _is_reworded(earlier, text or part.title):
                replaced.append(entry.id)
        kind: RecordType = "obstacle" if part.errors else "context"
        fields: dict[str, str | list[str]] = {
            "about": about,
            "keys": [error.replace(",", "") for error in part.errors[:MOST_KEYS]],
            "origin": origin,
            "origin_sum": checksum,
            "supersedes": replaced,
        }
        record = new_record(bank, kind, part.title, text, fields)
        self.changes[record.path] = record.data
        row = ImportedRow(
            id=record.id,
            path=self.ws.shown(record.path),
            origin=origin,
            title=part.title,
            type=kind,
            scope=bank.scope,
        )
        self.report["imported"].append(row)

    def _propose(self, file: InstructionFile, shown: str, scope: Scope | None) -> None:
        for line, proposal in file.proposals:
            if normalised(proposal.text) not in self.rules:
                self.rules.add(normalised(proposal.text))
                command = _remember_line(self.ws, proposal, scope)
                row = ProposedRule(text=proposal.text, path=shown, line=line, command=command)
                self.proposals.append((proposal, row))


def _checksum(part: Part) -> str:
    return derived_id(text_for_ids(one_line(" ".join([part.heading, part.text or part.title, *part.about]))))


def _lines(text: str) -> set[str]:
    return {one_line(line) for line in clean(text).split("\n") if line.strip()}


def _is_reworded(earlier: str, text: str) -> bool:
    """Whether each earlier line is still there, more or less."""
    new = _lines(text) - _lines(earlier)
    return all(
        any(SequenceMatcher(None, gone.split(), line.split()).ratio() >= LEAST_LIKENESS for line in new)
        for gone in _lines(earlier) - _lines(text)
    )


def _remember_line(ws: Workspace, proposal: Proposal, scope: Scope | None) -> str:
    options = []
    for guard in proposal.guards:
        options += [FLAGS[guard.kind], guard.pattern]
    if scope in ("private", "global"):
        options.append(f"--{scope}")
    if proposal.guards and ws.cwd != ws.project:  # its globs count from the top
        options += ["-C", os.path.relpath(ws.project, ws.cwd)]
    arguments = [*options, "--", proposal.text] if proposal.text[0] == "-" else [proposal.text, *options]
    return shlex.join(["memory-bank", "remember", *arguments])


def _movable(file: InstructionFile, shown: str, lines: list[str], bank: Bank) -> Iterator[Movable]:
    for part in file.parts:
        route: Route = "search"
        if part.errors:
            route = "error"
        elif part.about and bank.scope != "global":
            route = "file"
        for passage in part.movable:
            if clean(passage.text) == passage.text:  # or the record lacks some of it
                last = min(passage.last, len(lines))
                saved = size("".join(lines[passage.first - 1 : last]))
                yield Movable(
                    path=shown, heading=part.heading, lines=[passage.first, last], bytes=saved, by=route
                )
