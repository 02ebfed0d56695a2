"""A subagent starts. It has seen nothing of what its parent was told."""

from contextlib import closing

from memory_bank.bank import block
from memory_bank.bank.prose import opening_rules
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Delivered, Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.markdown import one_line, sent_size, shorten_sent
from memory_bank.base.names import derived_id
from memory_bank.context.conversation import conversation_of
from memory_bank.context.fitting_rules import MORE_RULES, fit_rules
from memory_bank.context.listener import Listener
from memory_bank.context.moment import ECHO_SECONDS, INDEX_SECONDS, LOCK_SECONDS, Moment
from memory_bank.records.active_plan import active_plan
from memory_bank.review.capture import capture_recent
from memory_bank.search import timeline
from memory_bank.search.reading import Limits, open_index, recovering
from memory_bank.search.store import Index
from memory_bank.work.queue import read_queue, ready

BUDGET = 1500
LABEL = (
    "Project notes from memory-bank, not new requests. You are a subagent: keep the hard rules, "
    "do only what you were asked, and leave `memory-bank done` to the parent."
)


def answer(ws: Workspace, moment: Moment) -> str:
    conversation = conversation_of(ws, moment.session)
    is_new = conversation.meet(moment.agent)
    if not (is_new or moment.asks_each_time or moment.forgot_everything):
        return ""
    text = subagent_brief(ws, moment)
    if moment.forgot_everything:
        is_new = conversation.mark(f"echo-subagent-{derived_id(moment.agent)}", ECHO_SECONDS)
    if text and is_new:
        ws.delivered.append(Delivered("subagent"))
    return text


def subagent_brief(ws: Workspace, moment: Moment) -> str:
    opening = opening_rules(ws)
    if ws.project_bank is None and not opening.lines:
        return ""
    task = _current_task(ws, moment.session) if ws.project_bank else []
    rules = opening.carried
    text = _written(opening.lines, task)
    if sent_size(text) > BUDGET:
        frame = _written([MORE_RULES.format(len(opening.lines))], task)
        fitted = fit_rules(ws, opening, BUDGET - sent_size(frame))
        rules = fitted.rules
        text = _written([*fitted.lines, MORE_RULES.format(fitted.lines_cut)], task)
    if moment.agent:
        Listener(conversation_of(ws, moment.session), moment.agent).has_heard(rules)
    return text


def _written(rules: list[str], task: list[str]) -> str:
    lines = []
    if rules:
        lines += ["## Hard rules", *rules]
    if task:
        lines += ["## Current task", *task]
    return block.wrap("\n".join(lines), LABEL)


@recovering
def _current_task(ws: Workspace, parent_session: str) -> list[str]:
    is_captured = bool(parent_session) and _capture(ws, parent_session)
    limits = Limits(index_seconds=INDEX_SECONDS, lock_seconds=LOCK_SECONDS)
    with closing(open_index(ws, limits)) as db:
        lines = [_plans_task(ws, db), _parents_step(db, parent_session) if is_captured else ""]
    return [line for line in lines if line]


def _capture(ws: Workspace, parent_session: str) -> bool:
    """Bring the parent's conversation up to date, if the settings allow it. An old step would mislead."""
    try:
        settings = load_settings(ws)
    except Refusal:  # the parent's brief has said so
        return False
    capture_recent(ws, settings, "auto", own_session=parent_session)
    return settings.auto_capture == "auto"


def _plans_task(ws: Workspace, db: Index) -> str:
    plan = active_plan(ws, db)
    if plan is None:
        return ""
    queue = [queued for queued in read_queue(ws, db) if queued.task.path == plan.path]
    under_way = [
        queued
        for queued in queue
        if queued.task.state == "doing" and (queued.claim is None or queued.claim.project == ws.project)
    ]
    for found, label in ((under_way, "In progress"), (ready(queue), "Next")):
        if texts := [queued.task.text for queued in found]:
            return f"{label} in the plan “{shorten_sent(plan.title, 80)}”: {shorten_sent(texts[0], 200)}"
    return ""


def _parents_step(db: Index, parent_session: str) -> str:
    parent = timeline.conversation_known_as(db, parent_session)
    if parent is None or parent.details.closed or not parent.details.next:
        return ""
    return f"The parent is on: {shorten_sent(one_line(parent.details.next), 240)}"
