"""`init`: create the project's bank, or add what an existing one lacks."""

from typing import TypedDict

from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace, locate
from memory_bank.commands.result import Result
from memory_bank.records.new_bank import bank_to_set_up, belongs_to_another_tool, set_up_bank
from memory_bank.review.discovery import Discovery, discover
from memory_bank.search.reading import recovering


class Initialised(TypedDict):
    path: str
    scope: Scope
    created: list[str]
    found: list[Discovery]


@recovering
def run(
    ws: Workspace, private: bool = False, commit_pages: bool = False, language: str | None = None
) -> Result[Initialised]:
    bank = bank_to_set_up(ws, private)
    data = Initialised(path=ws.shown(bank.root), scope=bank.scope, created=[], found=[])
    if belongs_to_another_tool(bank):
        return Result(
            data,
            f"{data['path']} was made by another tool. Nothing was changed: it works as it is, so run "
            "`memory-bank start`. `memory-bank migrate --dry-run` shows how it would be converted.",
        )
    written = set_up_bank(ws, bank, language, commit_pages)
    data["created"] = sorted(ws.shown(path) for path in written.created)
    data["found"] = discover(locate(ws.cwd, ws.env))  # again, since the project has a bank now
    if written.paths:
        sharing = "It is yours alone and outside git." if private else "Commit it to share it."
        lines = [f"Set up the {bank.scope} bank in {data['path']}. {sharing}"]
    else:
        lines = [f"{data['path']} is already a memory bank. Nothing was changed."]
    if data["found"]:
        lines.append("Found:")
        lines += [f"- {found['text']}: `{found['command']}`" for found in data["found"]]
    if written.paths:
        lines.append('Add hard rules with `memory-bank remember "…"`.')
    return Result(data, "\n".join(lines))
