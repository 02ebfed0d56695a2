"""What the commands that add or change records have in common."""

import os
from collections.abc import Sequence

from memory_bank.bank import adr
from memory_bank.bank.citations import citation_fields
from memory_bank.bank.compose import NewFields, NewFile
from memory_bank.bank.links import link_to
from memory_bank.bank.model import LABEL_PREFIXES, Entry
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import dates, files, frontmatter, git
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.store import Index

TRUNK_BRANCHES = ("main", "master")


def work_branch(ws: Workspace, bank: Bank) -> str:
    """The branch to note on a record, so that the brief can bring it up there."""
    branch = git.branch(ws.project)
    return "" if branch in TRUNK_BRANCHES or bank.scope == "global" else branch


def expiry(typed: str | None) -> str:
    return dates.parse_moment(typed, "--expires", ahead=True)[:10] if typed and typed != "never" else ""


def code_fields(ws: Workspace, code: Sequence[str], scope: str | None) -> dict[str, list[str]]:
    if not code:
        return {}
    from memory_bank.codebase.citing import cite

    if scope == "global":
        raise Refusal(
            "A global record is read in every project, so it cannot cite this one's code. Use --private."
        )
    return citation_fields([cite(ws, each) for each in dict.fromkeys(code)])


def next_label(db: Index, kind: str, scope: str) -> str:
    if kind not in LABEL_PREFIXES:
        return ""
    prefix = LABEL_PREFIXES[kind]
    # The team's numbering must not depend on one member's own records.
    scopes = "scope = 'team'" if scope == "team" else "1"
    query = (
        "SELECT max(CAST(substr(label, ?) AS INTEGER)) FROM entries WHERE type = ? AND label LIKE ? "
        f"AND {scopes}"
    )
    return f"{prefix}-{(db.execute(query, (len(prefix) + 2, kind, f'{prefix}-%')).fetchone()[0] or 0) + 1:03}"


def editable(writer: Writer, name: str) -> Entry:
    """The named record, locked, provided that it has a file to itself."""
    ws = writer.ws
    if in_plan := catalog.tasks(writer.db, "id = ? AND plan != ''", (name,)):
        where = f"{ws.shown(in_plan[0].path)}:{in_plan[0].line}"
        raise Refusal(
            f"{name} is a task of a plan. Use `memory-bank task done|skip {name}`, or edit {where}."
        )
    entry = catalog.find(writer.db, ws, name)
    writer.lock(entry.scope)
    if not entry.is_whole_file:
        raise Refusal(
            f"{name} is one entry of a longer file. Edit {ws.shown(entry.path)}:{entry.line} instead."
        )
    return entry


def changed(entry: Entry, fields: NewFields, addition: str = "") -> Changes:
    """The record's file with these fields set and a paragraph added."""
    file = files.read_for_edit(entry.path)
    update = adr.update if entry.details.get("own_style") else frontmatter.update
    text = update(file.text, fields) if fields else file.text
    return {entry.path: file.encode(append_paragraph(text, addition) if addition else text)}


def retire(ws: Workspace, bank: Bank, old: Sequence[Entry], new: NewFile, title: str) -> Changes:
    """Mark replaced records in their own files too, for people who read them without the tool."""
    changes: Changes = {}
    for entry in old:
        if entry.type in ("page", "map"):
            raise Refusal(f"{ws.shown(entry.path)} is a page, not a record. Edit it instead.")
        if entry.scope == bank.scope and entry.is_whole_file:
            by = f" by [{title}]({link_to(new.path, os.path.dirname(entry.path))})"
            changes |= changed(entry, {"status": "superseded" + by * ("own_style" in entry.details)})
    return changes
