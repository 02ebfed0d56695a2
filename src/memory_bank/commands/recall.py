"""`recall`: the few records that bear on a prompt, a file or an error, within the hooks' budgets."""

from collections.abc import Sequence
from typing import TypedDict

from memory_bank.bank import block
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result
from memory_bank.context.about_rules import rules_for
from memory_bank.context.conversation import Conversation
from memory_bank.context.cue import Cue
from memory_bank.context.listener import Listener
from memory_bank.context.recall import recall
from memory_bank.context.recall_log import Recalled, read_log
from memory_bank.context.unasked import files_with_about
from memory_bank.records.hits import NO_MATCH, Hits
from memory_bank.records.staleness import checker_for
from memory_bank.search.reading import reading, recovering
from memory_bank.search.reasons import reason

MOST_LOGGED_IN_TEXT = 40


class VerdictRow(TypedDict):
    id: str
    title: str
    chosen: bool
    why: str


class Explained(Hits):
    text: str
    explain: list[VerdictRow]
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
        return _log_result(read_log(ws))
    cue = Cue(text, paths, error or "")
    rules = rules_for(ws, files_with_about(ws), cue, Listener(Conversation("")))
    with reading(ws) as db:
        found = recall(ws, db, cue, checker_for(ws, db), taken=rules.bytes_taken)
        judged = [
            VerdictRow(
                id=verdict.entry.id, title=verdict.entry.title, chosen=verdict.chosen, why=reason(db, verdict)
            )
            for verdict in found.verdicts
        ]
    data = Explained(hits=found.hits, text=rules.before(found.text), explain=[], log=[])
    footer = ""
    if explain:
        data["explain"] = [
            VerdictRow(id=rule.id, title=rule.title, chosen=True, why=rule.why) for rule in rules.given
        ]
        data["explain"] += judged
        footer = block.defuse(_explanation(data["explain"], only_an_error=bool(error) and not text))
    return Result(data, data["text"] or NO_MATCH, footer=footer)


def _explanation(rows: list[VerdictRow], only_an_error: bool) -> str:
    if not rows:
        sought = "obstacle or lesson" if only_an_error else "record"
        return (
            f"No current {sought} shares a telling word with it or cites that file. "
            "Superseded and expired ones never count."
        )
    lines = []
    for row in rows:
        outcome = "chosen" if row["chosen"] else "left out"
        lines.append(f"{outcome}: {row['id']} {row['title']} ({row['why']})")
    return "\n".join(lines)


def _log_result(logged: list[Recalled]) -> Result[Explained]:
    data = Explained(hits=[], text="", explain=[], log=logged)
    if not logged:
        return Result(data, "Hooks have recalled nothing yet.")
    lines = [
        f"{row['time'][:16]} {row['client']} {row['id']} {row['title']} ({row['why']})"
        for row in logged[:MOST_LOGGED_IN_TEXT]
    ]
    return Result(data, "\n".join(lines), recalled=True)
