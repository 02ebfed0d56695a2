"""The map of the code, as the bank keeps it in codebase/."""

import os
import re
from typing import NamedTuple

from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.names import slug
from memory_bank.codebase.map.concerns import CONCERN_LINE
from memory_bank.codebase.map.measured_section import Stamp, with_measurements
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.search.reading import reading, recovering


class SavedMap(NamedTuple):
    paths: list[str]
    changed: list[str]


@recovering
def save_map(
    ws: Workspace, code_folder: str, measurements: dict[str, list[str]], stamp: Stamp, _: Translator
) -> SavedMap:
    """`measurements` has each page's lines, by its name. The whole project's `code_folder` is empty."""
    with writing(ws) as writer:
        map_folder = writer.lock(None).path("codebase")
        if code_folder:
            map_folder = os.path.join(map_folder, f"in-{slug(code_folder)}")
        paths = []
        changes: Changes = {}
        for name, lines in measurements.items():
            path = _page_path(map_folder, name)
            paths.append(path)
            file = files.read_for_edit(path)
            text = with_measurements(file.text, _top(name, code_folder, _), lines, stamp)
            if text != file.text:
                changes[path] = file.encode(text)
        writer.save(changes, link_from_pages=False)
    return SavedMap(paths, list(changes))


def _top(name: str, code_folder: str, _: Translator) -> str:
    """How a new page starts."""
    title = {
        "stack": _("Stack"),
        "architecture": _("Architecture"),
        "conventions": _("Conventions"),
        "quality": _("Quality"),
        "concerns": _("Concerns"),
    }[name]
    if code_folder:
        title = _("{page} of {folder}", page=title, folder=code_folder)
    introduction = _("Measured by `memory-bank map`. What you add here survives a rerun.")
    return f"# {title}\n\n{introduction}\n"


def _page_path(folder: str, name: str) -> str:
    """Another tool's STACK.md is the same file as stack.md on macOS and Windows."""
    wanted = f"{name}.md"
    present = os.listdir(folder) if os.path.isdir(folder) else []
    spellings = [file_name for file_name in present if file_name.lower() == wanted]
    return os.path.join(folder, max(spellings, default=wanted))


@recovering
def concern_text(ws: Workspace, wanted_id: str) -> str:
    with reading(ws) as db:
        for entry in catalog.entries(db, Filters(types=["map"], scopes=["team", "private"])):
            for concern_id, action, text in re.findall(CONCERN_LINE, catalog.text_of(db, entry)):
                if concern_id == wanted_id:
                    return f"{action} {text}"
    raise Refusal(
        f"No concern has the ID {wanted_id!r}. They are in codebase/concerns.md, "
        "which `memory-bank map` writes."
    )
