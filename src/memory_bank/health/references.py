"""`doctor`, for how entries name each other: links, fields, IDs and labels."""

import os
import re
from collections.abc import Iterator
from itertools import groupby

from memory_bank.bank.findings import Finding
from memory_bank.bank.layout import PAGES
from memory_bank.bank.links import links_in, wiki_name
from memory_bank.bank.workspace import Workspace
from memory_bank.health.file_lines import line_with, numbered_lines
from memory_bank.search import audit, catalog
from memory_bank.search.store import Index

FILE_EXTENSION = r"\.\w{2,6}$"


def broken_links(ws: Workspace, db: Index) -> Iterator[Finding]:
    # A fresh clone has no pages yet, and a link to one is still good.
    pages = set()
    if ws.project_bank and ws.project_bank.is_native():
        pages = {ws.project_bank.path(name) for name in PAGES}
    wiki_names = catalog.wiki_names(db).keys() | {wiki_name(name) for name in (*PAGES, "README.md")}

    def is_broken(kind: str, target: str) -> bool:
        if kind == "wiki":
            return target not in wiki_names and not re.search(FILE_EXTENSION, target)
        return target not in pages and not os.path.lexists(target)

    for path, links in groupby(audit.links_in_prose(db), lambda link: link.path):
        broken = {(kind, target) for _, kind, target in links if is_broken(kind, target)}
        if not broken:
            continue
        for number, line in numbered_lines(path):
            for kind, target in broken.intersection(links_in(line, path)):
                shown = ws.shown(target) if kind == "link" else f"[[{target}]]"
                message = f"{shown} does not exist. Correct the link."
                yield Finding("broken-link", "warning", path, message, number)


def broken_references(ws: Workspace, db: Index) -> Iterator[Finding]:
    for path, kind, target in audit.references_to_no_id(db):
        if not catalog.matching(db, ws, target):
            message = f"{kind} names {target}, which does not exist. Correct or remove the field."
            yield Finding("broken-reference", "warning", path, message, line_with(path, target))


def duplicate_names(ws: Workspace, db: Index) -> Iterator[Finding]:
    for earlier, entry in audit.repeated_ids(db):
        # An ID that is not written in the file is ours to worry about.
        if line := line_with(entry.path, entry.id):
            message = f"{ws.shown(earlier.path)} has the ID {entry.id} too. Delete the copy, or its id line."
            yield Finding("duplicate-id", "error", entry.path, message, line)
    for earlier, entry in audit.repeated_labels(db):
        in_own_style = earlier.details.own_style and entry.details.own_style
        if in_own_style and os.path.dirname(earlier.path) != os.path.dirname(entry.path):
            continue  # MADR numbers each category from 1
        if entry.is_whole_file:
            cure = f"`memory-bank set {entry.id} --label NEW` renames this one."
        else:
            cure = "Renumber one."
        message = f"{entry.label} is also the label of {earlier.id} in {ws.shown(earlier.path)}. {cure}"
        yield Finding("duplicate-label", "warning", entry.path, message, entry.line)
    for task in audit.tasks_sharing_an_id(db):
        message = f"Another task has the ID {task.id} too. Remove the id comment from the copy."
        yield Finding("duplicate-id", "error", task.path, message, task.line)
