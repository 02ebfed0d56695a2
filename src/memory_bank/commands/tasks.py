"""`tasks`: what is left to do."""

from itertools import groupby

from memory_bank.bank.page_files import edited_pages
from memory_bank.bank.workspace import Workspace
from memory_bank.commands.result import Result, Tasks, queued_rows
from memory_bank.records.active_plan import active_plan
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering, tell_problems
from memory_bank.work.queue import Queued, rank, read_queue, ready, why_none_is_ready

MOST_IN_TEXT = 60


@recovering
def run(ws: Workspace, everything: bool = False, only_ready: bool = False) -> Result[Tasks]:
    with reading(ws) as db:
        queue = read_queue(ws, db)
        active = active_plan(ws, db)
        found = queue
        if everything:
            by_place = {(queued.task.path, queued.task.id): queued for queued in queue}
            tasks = [task for task in catalog.all_tasks(db) if task.scope != "mounted"]
            found = [by_place.get((task.path, task.id), Queued(task)) for task in tasks]
            found += [
                by_place.get((task.path, task.id), Queued(task, only_on=branch))
                for task, branch in catalog.sibling_tasks(db).items()
            ]
        tell_problems(ws, db)
    if edited_pages(ws):
        ws.tell("A page has edits that are not counted yet: `memory-bank start` takes them in.")
    found = sorted(found, key=lambda queued: rank(queued.task, active))
    if only_ready:
        found = ready(queue, active)
    if not found:
        return Result(queued_rows(ws, []), why_none_is_ready(queue), recalled=bool(queue))
    shown = found if everything else found[:MOST_IN_TEXT]
    footer = f"{len(found) - len(shown)} more: `memory-bank tasks --all`" if len(found) > len(shown) else ""
    table = [("ID", "State", "Task", "Stage"), *map(_table_row, shown)]
    return Result(queued_rows(ws, found), _text(ws, shown), table=table, footer=footer, recalled=True)


def _table_row(queued: Queued) -> tuple[str, str, str, str]:
    task = queued.task
    text = f"{task.text} ({queued.remark})" if queued.remark else task.text
    return task.id, task.state, text, task.stage


def _text(ws: Workspace, queue: list[Queued]) -> str:
    def place_of(queued: Queued) -> str:
        task = queued.task
        return ws.shown(task.path) if task.plan else f"Loose ({task.scope})"

    lines = []
    for place, in_place in groupby(queue, place_of):
        lines.append(place)
        for stage, in_stage in groupby(in_place, lambda queued: queued.task.stage):
            if stage:
                lines.append(f"{stage}:")
            lines += [queued.line() for queued in in_stage]
    return "\n".join(lines)
