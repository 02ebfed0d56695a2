"""`map`: measure the codebase and write five pages about it."""

from typing import Any, TypedDict

from memory_bank.bank.scopes import Scope
from memory_bank.bank.settings import load_settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted
from memory_bank.codebase.map.mapping import map_code
from memory_bank.commands.result import Result, task_result
from memory_bank.install.record import chosen_language
from memory_bank.records.adding import add_task
from memory_bank.records.saved_map import concern_text, save_map


class Mapped(TypedDict):
    paths: list[str]
    changed: list[str]
    focus: str
    files: int
    lines: int
    unparsed: int


def run(ws: Workspace, focus: str | None = None, concern: str | None = None) -> Result[Any]:
    if concern:
        return task_result(ws, add_task(ws, concern_text(ws, concern)))
    bank = ws.bank(None)
    translator = Translator(chosen_language(ws, load_settings(ws)))
    code_map = map_code(ws, bank, focus or "", translator)
    folder = code_map.survey.focus
    saved = save_map(ws, folder, code_map.measurements, code_map.stamp, translator)
    measured = code_map.survey.facts.values()
    data = Mapped(
        paths=[ws.shown(path) for path in saved.paths],
        changed=[ws.shown(path) for path in saved.changed],
        focus=folder,
        files=len(measured),
        lines=sum(facts.lines for facts in measured),
        unparsed=sum(1 for facts in measured if facts.skipped),
    )
    return Result(data, _text(data, bank.scope))


def _text(data: Mapped, scope: Scope) -> str:
    summary = f"Mapped {counted(data['files'], 'file')} with {data['lines']:,} lines"
    if data["unparsed"]:
        summary += f"; {data['unparsed']} did not parse"
    lines = [f"{summary} ({scope}):"]
    for path in data["paths"]:
        lines.append(f"- {path}" if path in data["changed"] else f"- {path} (unchanged)")
    return "\n".join(lines)
