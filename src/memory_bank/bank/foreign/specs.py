"""What the spec tools share: a folder for each change, with its documents and a tasks.md."""

import os
import re
from collections.abc import Sequence

from memory_bank.bank.foreign.found import Found
from memory_bank.bank.foreign.importers import MarkdownFile
from memory_bank.bank.foreign.tracked import TEMPLATE, Tracked, is_template, skipped, split_title, with_fields
from memory_bank.bank.plans import parse_plan
from memory_bank.base import dates
from memory_bank.base.frontmatter import Document

CREATED = r"(?m)^.{0,80}\*\*(?:Created|Date)\*\*: *(\d{4}-\d\d-\d\d)"


def change_file(file: MarkdownFile, change: str, inner: Sequence[str], *, archived: bool = False) -> Tracked:
    """`inner` is the file's path within the change's folder."""
    if is_template(file.document):
        return skipped(file.path, TEMPLATE)
    part = os.path.splitext(" ".join(name for name in inner if name != "specs"))[0]
    heading, text = split_title(file.document.body)
    has_tasks = part.lower() == "tasks" and bool(parse_plan(Document({}, text), "", "").tasks)
    created = re.search(CREATED, text[:1000])
    found = Found(
        file.path,
        title=_title(change, part, heading),
        text=with_fields(text, file.document),
        type="plan" if has_tasks else "note",
        created=dates.tidy(created[1]) if created else "",
    )
    return Tracked(found, "/".join([change, *inner]), archived=archived)


def standing_file(file: MarkdownFile, place: Sequence[str], name: str) -> Tracked:
    """One that describes the project as it is, and belongs to no change."""
    if is_template(file.document):
        return skipped(file.path, TEMPLATE)
    heading, text = split_title(file.document.body)
    found = Found(file.path, title=heading or name, text=with_fields(text, file.document), type="context")
    return Tracked(found, "/" + "/".join(place))


def _title(change: str, part: str, heading: str) -> str:
    if not heading:
        return f"{change}: {part}"
    if part.lower() in heading.lower():
        if change in heading:
            return heading
        return f"{change}: {heading}"
    return f"{change} {part}: {heading}"
