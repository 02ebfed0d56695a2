"""Changing a record that has a file to itself."""

from collections.abc import Callable, Sequence

from memory_bank.bank import adr
from memory_bank.bank.citations import Citation
from memory_bank.bank.compose import NewFields
from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates, files, frontmatter
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph
from memory_bank.records.writer import Writer
from memory_bank.search import catalog


def expiry(typed: str | None) -> str:
    if not typed or typed == "never":
        return ""
    return dates.parse_moment(typed, "--expires", ahead=True)[:10]


def require_not_global(scope: Scope | None, in_order_to: str) -> None:
    if scope == "global":
        raise Refusal(f"A global record is read in every project, so it cannot {in_order_to}. Use --private.")


def cited(ws: Workspace, references: Sequence[str], scope: Scope | None) -> list[Citation]:
    """What `--code` names, as it is now."""
    if not references:
        return []
    from memory_bank.codebase.citing import cite

    require_not_global(scope, "cite this one's code")
    return [cite(ws, reference) for reference in dict.fromkeys(references)]


def about_paths(ws: Workspace, typed: Sequence[str], scope: Scope | None) -> list[str]:
    """What `--about` names, from the top of the project."""
    if not typed:
        return []
    from memory_bank.codebase.subjects import typed_subject

    require_not_global(scope, "be about this one's files")
    return list(dict.fromkeys(typed_subject(ws, subject) for subject in typed))


def editable(writer: Writer, name: str) -> Entry:
    """The named record, locked, provided that it has a file to itself."""
    ws = writer.ws
    if task := catalog.plan_task(writer.db, name):
        where = f"{ws.shown(task.path)}:{task.line}"
        raise Refusal(
            f"{name} is a task of a plan. Use `memory-bank task done|skip {name}` "
            f"or `task edit {name} TEXT`, or edit {where}."
        )
    entry = catalog.find(writer.db, ws, name)
    writer.lock(entry.scope)
    if not entry.is_whole_file:
        raise Refusal(
            f"{name} is one entry of a longer file. Edit {ws.shown(entry.path)}:{entry.line} instead."
        )
    return entry


def changed(
    entry: Entry, fields: NewFields, addition: str = "", rewrite: Callable[[str], str] | None = None
) -> Changes:
    """The record's file, rewritten, with these fields set and a paragraph added."""
    file = files.read_for_edit(entry.path)
    text = rewrite(file.text) if rewrite else file.text
    if fields:
        update = adr.update if entry.details.own_style else frontmatter.update
        text = update(text, fields)
    if addition:
        text = append_paragraph(text, addition)
    return {entry.path: file.encode(text)}
