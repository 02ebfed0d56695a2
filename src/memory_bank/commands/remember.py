"""`remember`: add a hard rule."""

from typing import TypedDict

from memory_bank.bank import wording
from memory_bank.bank.inputs import accept_line
from memory_bank.bank.layout import prose_path
from memory_bank.bank.model import Scope
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base import files
from memory_bank.base.markdown import append_paragraph, newline_of, one_line, split_lines
from memory_bank.commands.result import Result
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering


class Remembered(TypedDict):
    path: str
    scope: str


@recovering
def run(ws: Workspace, text: str, scope: Scope | None = None) -> Result[Remembered]:
    rule = "- " + item_text(accept_line(ws, text, "rule")).removeprefix("- ")
    with writing(ws, scope) as writer:
        bank = writer.lock(scope)
        path = prose_path(bank, "rules")
        data = Remembered(path=ws.shown(path), scope=bank.scope)
        file = files.read_for_edit(path)
        old = file.text or wording.render("bank/INSTRUCTIONS.md", writer.settings.language)
        lines = split_lines(old)
        if rule in map(one_line, lines):
            return Result(data, f"Already a hard rule ({bank.scope}): {data['path']}")
        continues_list = lines[-1].startswith("- ") and lines[-1].endswith("\n")
        new = old + rule + newline_of(old) if continues_list else append_paragraph(old, rule)
        writer.save({path: file.encode(new)})
    return Result(data, f"Saved as a hard rule ({bank.scope}): {data['path']}")
