"""`remember`: add a hard rule."""

from typing import TypedDict

from memory_bank.bank.inputs import accept_line
from memory_bank.bank.layout import prose_path
from memory_bank.bank.model import Scope
from memory_bank.bank.rules import rule_id
from memory_bank.bank.tasks import item_text
from memory_bank.bank.workspace import Workspace
from memory_bank.base.redact_format1 import text_for_ids
from memory_bank.commands.result import Result, Similar, rival_line, similar_rows
from memory_bank.records.rivals import Statement, rivals_of
from memory_bank.records.rules import add_rule
from memory_bank.records.writing import writing
from memory_bank.search.reading import recovering
from memory_bank.work.branches import Branches


class Remembered(TypedDict):
    path: str
    scope: Scope
    similar: list[Similar]


@recovering
def run(ws: Workspace, text: str, scope: Scope | None = None) -> Result[Remembered]:
    rule = item_text(accept_line(ws, text, "rule"))
    with writing(ws, scope) as writer:
        bank = writer.lock(scope)
        path = prose_path(bank, "rules")
        own_id = rule_id(bank, text_for_ids(rule))
        rivals = rivals_of(ws, writer.db, Statement(rule), known={own_id})
        is_new = add_rule(writer, path, rule, _side_branch(ws) if bank.scope == "team" else "")
    data = Remembered(path=ws.shown(path), scope=bank.scope, similar=similar_rows(rivals))
    outcome = "Saved as a hard rule" if is_new else "Already a hard rule"
    lines = [f"{outcome} ({bank.scope}): {data['path']}", *(rival_line(ws, rival) for rival in rivals)]
    return Result(data, "\n".join(lines))


def _side_branch(ws: Workspace) -> str:
    branches = Branches(ws.project)
    return "" if branches.is_trunk(branches.current) else branches.current
