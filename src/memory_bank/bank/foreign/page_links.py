"""In another tool's bank no page is generated, so a new record gets a link in the page that would list it."""

import os

from memory_bank.bank.entries import parse_file
from memory_bank.bank.layout import files_named, is_markdown, layout_of
from memory_bank.bank.links import link_to
from memory_bank.bank.model import Entry
from memory_bank.bank.sections import OUR_LINK
from memory_bank.bank.workspace import Bank
from memory_bank.base import files
from memory_bank.base.encoding import decode
from memory_bank.base.files import Changes
from memory_bank.base.markdown import append_paragraph

PAGE_OF_TYPE = {
    **dict.fromkeys(("task", "plan"), "checklist.md"),
    "session": "progress.md",
    **dict.fromkeys(("lesson", "obstacle"), "lessons.md"),
    **dict.fromkeys(("hypothesis", "experiment"), "RESEARCH.md"),
}


def link_lines(bank: Bank, changes: Changes) -> Changes:
    pages: Changes = {}
    moved = {os.path.basename(path) for path, data in changes.items() if data is None}
    for path, data in changes.items():
        name = os.path.basename(path)
        is_new = not os.path.exists(path) and name not in moved
        is_in_subfolder = os.path.dirname(path).startswith(bank.root + os.sep)
        if not (data and is_new and is_in_subfolder and is_markdown(name)):
            continue
        entry = parse_file(bank, path, decode(data).text, layout_of(bank)).items[0].entry
        named = files_named(bank, [PAGE_OF_TYPE.get(entry.type, "INDEX.md")])
        if not named:
            continue
        page = max(named, key=os.path.getsize)
        file = decode(pages.get(page) or changes.get(page) or files.read_bytes(page))
        if file.codec:
            pages[page] = file.encode(append_paragraph(file.text, _link_line(bank, entry)))
    return pages


def _link_line(bank: Bank, entry: Entry) -> str:
    title = entry.name.replace("[", "\\[").replace("]", "\\]")
    return f"- {entry.created[:10]} {entry.type}: [{title}]({link_to(entry.path, bank.root)}) {OUR_LINK}"
