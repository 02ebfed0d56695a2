"""`recall`: the few records that bear on a prompt, a file or an error, within the hooks' budgets."""

from collections.abc import Sequence

from memory_bank.bank import block
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.context.recall import Cue, recall
from memory_bank.context.recall_log import Recalled, read_log
from memory_bank.records.hits import NO_MATCH, Hits
from memory_bank.records.staleness import checker_for
from memory_bank.search.reading import reading, recovering


class Explained(Hits):
    text: str
    explain: list[dict[str, object]]
    log: list[Recalled]


@recovering
def run(
    ws: Workspace,
    text: str = "",
    paths: Sequence[str] = (),
    error: str | None = None,
    explain: bool = False,
    log: bool = False,
) -> Result[Explained]:
    if log:
        logged = read_log(ws)
        lines = [
            f"{each['time'][:16]} {each['client']} {each['id']} {each['title']} ({each['why']})"
            for each in logged[:40]
        ]
        return Result(
            Explained(hits=[], text="", explain=[], log=logged),
            "\n".join(lines) or "Hooks have recalled nothing yet.",
            recalled=bool(lines),
        )
    with reading(ws) as db:
        found = recall(ws, db, Cue(text, paths, error or ""), checker_for(ws, db))
    reasons: list[dict[str, object]] = [
        {"id": each.entry.id, "title": each.entry.title, "chosen": each.chosen, "why": each.why}
        for each in found.verdicts
        if explain
    ]
    lines = [
        f"{'chosen' if each['chosen'] else 'left out'}: {each['id']} {each['title']} ({each['why']})"
        for each in reasons
    ]
    nothing = (
        f"No current {'obstacle or lesson' if error and not text else 'record'} shares a telling word "
        "with it or cites that file. Superseded and expired ones never count."
    )
    footer = block.defuse("\n".join(lines) or nothing) if explain else ""
    return Result(
        Explained(hits=found.hits, text=found.text, explain=reasons, log=[]),
        found.text or NO_MATCH,
        footer=footer,
    )
