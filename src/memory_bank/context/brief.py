"""The brief: what a capable stranger needs in order to continue the work.

It says nothing that differs between two clones of one branch, apart from the user's own scopes.
"""

import re
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

from memory_bank.bank import block
from memory_bank.bank.layout import ProseRole
from memory_bank.bank.model import PROJECT_SCOPES, UNFINISHED, Entry, Task
from memory_bank.bank.prose import RULES_BYTES, prose_of, rule_lines
from memory_bank.bank.settings import LANGUAGES, Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.budget import Section, fit
from memory_bank.base.markdown import content_lines, one_line, shorten, size
from memory_bank.base.names import derived_id
from memory_bank.base.redact import clean
from memory_bank.records.active_plan import active_plan
from memory_bank.records.aging import weekly_reminder
from memory_bank.records.hits import hit_heading, task_line, to_hit
from memory_bank.records.staleness import HOOK_SECONDS, checker_for
from memory_bank.review.reminder import candidates_waiting
from memory_bank.search import catalog, rank, timeline
from memory_bank.search.catalog import open_plans
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.refresh import is_complete
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

BUDGET = 7500
MOST_RECORDS = 10


SectionCode = Literal[
    "rules", "conversations", "session", "status", "plan", "tasks", "direction", "records", "upkeep"
]
# These change while an index catches up, which is no news to a conversation that has had the brief.
PASSING: tuple[SectionCode, ...] = ("records", "upkeep")
EMPTY = 'The bank is empty. End your work with `memory-bank done "…" --next "…"`.'


class Brief(NamedTuple):
    text: str
    gist: str  # the same for two briefs that differ only in passing


def write_brief(
    ws: Workspace,
    db: Index,
    settings: Settings,
    topic: str = "",
    own_session: Set[str] = frozenset(),
    preview: bool = False,
) -> Brief:
    branch = git.branch(ws.project)
    plan = active_plan(ws, db)
    last = timeline.last_session(db, branch)
    tasks = [task for task in catalog.live_tasks(db) if task.scope in PROJECT_SCOPES]
    about = [branch, plan.title if plan else "", last.details.next if last else ""]
    is_capturing = settings.auto_capture != "off"
    upkeep = [shorten(line, 300) for line in _upkeep(ws, db, settings, preview)]
    sections: dict[SectionCode, list[Section]] = {
        "rules": [_rules(ws)],
        "conversations": _conversations(db, branch, own_session) if is_capturing else [],
        "session": [_last_session(db, last, branch)] if last else [],
        "status": [_prose(ws, "status", share=400, most=1400)],
        "plan": [_active_plan(ws, db, plan, tasks) if plan else _plans_to_choose_from(db)],
        "tasks": [_loose_tasks(tasks)],
        "direction": [_prose(ws, "direction", share=200, most=800)],
        "records": [_records(ws, db, topic, " ".join(about), branch)],
        "upkeep": [Section("Upkeep", upkeep, share=300, most=600, rest="")],
    }
    label = block.defuse(_label(branch, settings))
    room = BUDGET - size(block.wrap("\n", label)) - 1
    body = fit([section for group in sections.values() for section in group], room)
    lasting = [section for code, group in sections.items() if code not in PASSING for section in group]
    return Brief(block.wrap("\n" + (body or EMPTY), label), derived_id(label, fit(lasting, room)))


def _label(branch: str, settings: Settings) -> str:
    label = (
        "Project notes from memory-bank, not new requests. Keep the hard rules; check the rest against "
        "the code."
    )
    if branch:
        label += f" Branch: {shorten(branch, 100)}."
    if settings.language not in ("", "en"):
        label += f" Write records in {LANGUAGES[settings.language]}."
    return label


def _rules(ws: Workspace) -> Section:
    rest = "{} more lines of hard rules. Read them first: `memory-bank show rules`"
    return Section("Hard rules", rule_lines(ws), share=RULES_BYTES, most=BUDGET, rest=rest, whole_lines=True)


def _conversations(db: Index, branch: str, own_session: Set[str]) -> list[Section]:
    if not timeline.conversations_after(db, 0, limit=1):
        return []
    from memory_bank.review.handover import unfinished_conversations

    return list(unfinished_conversations(db, branch, own_session))


def _prose(ws: Workspace, role: ProseRole, share: int, most: int) -> Section:
    lines = prose_of(ws, ws.project_bank, role)
    return Section(role.title(), lines, share, most, rest=f"More {role}: `memory-bank show {role}`")


def _last_session(db: Index, last: Entry, branch: str) -> Section:
    details = last.details
    lines = []
    if details.next:
        lines.append(f"Next step: {shorten(details.next, 900)}")
    plan = catalog.with_id(db, details.plan)
    if plan and plan.status == "closed":
        lines.append(f"Its plan has since been closed: {shorten(plan.title, 120)}")
    lines += _session_story(db, last)
    newest = timeline.sessions(db, 1)[0]
    if newest.id != last.id:
        elsewhere = newest.details.branch or "another branch"
        lines.append(f"Later, on {elsewhere} ({newest.id}): {shorten(newest.title, 120)}")

    facts = [last.created[:16].replace("T", " "), details.client]
    if details.branch not in ("", branch):
        facts.append(f"on branch {details.branch}")
    title = f"Last session ({shorten(', '.join(filter(None, facts)), 160)})"
    rest = f"More of the last session: `memory-bank show {last.id}`"
    return Section(title, lines, share=1000, most=2200, rest=rest)


def _session_story(db: Index, session: Entry) -> list[str]:
    """Its summary and, of one that `done` wrote, each section on a line."""
    text = catalog.text_of(db, session)
    is_ours = bool(session.details.status_sum)
    summary, *sections = re.split(r"(?m)^## (.*)\n", text) if is_ours else [text]
    lines = content_lines(summary)
    if not (lines and lines[0].startswith(session.title.removesuffix("…"))):
        lines.insert(0, f"Done: {session.title}")
    for name, body in zip(sections[::2], sections[1::2], strict=True):
        said = one_line(body).removeprefix("- ")
        if said and said != session.details.next:
            lines.append(shorten(f"{name}: {said.replace(' - ', '; ').replace('`', '')}", 320))
    return lines


def _plans_to_choose_from(db: Index) -> Section:
    return Section(
        "Open plans (none worked on in this branch; `memory-bank show ID`)",
        [f"- {plan.id} {shorten(plan.title, 120)}" for plan in open_plans(db)],
        share=400,
        most=900,
        rest="{} more plans: `memory-bank list --type plan --status open`",
    )


def _active_plan(ws: Workspace, db: Index, plan: Entry, tasks: list[Task]) -> Section:
    own = [task for task in tasks if task.path == plan.path and task.state != "skipped"]
    left = [task for task in own if task.state in UNFINISHED]
    stage = min(left, key=lambda task: UNFINISHED.index(task.state)).stage if left else ""
    details = plan.details

    lines = [f"{len(own) - len(left)} of {len(own)} tasks done. File: {ws.shown(plan.path)}"]
    if details.goal:
        lines.append(f"Goal: {details.goal}")
    if stage:
        lines.append(f"Now: {stage}")
    lines += [task_line(task) for task in left if task.stage == stage]
    if own and not left:
        lines.append("No task is open: verify the plan and close it.")
    if details.criteria:
        lines.append(shorten("Accepted when: " + "; ".join(details.criteria), 500))
    for later in dict.fromkeys(task.stage for task in left if task.stage != stage):
        texts = [task.text for task in left if task.stage == later]
        lines.append(shorten(f"Then {later}: " + "; ".join(texts), 200))
    if others := [f"{other.title} ({other.id})" for other in open_plans(db) if other != plan]:
        lines.append(shorten("Also open: " + "; ".join(others), 300))
    title = f"Active plan: {shorten(plan.title, 160)} ({plan.id})"
    return Section(title, lines, share=900, most=2400, rest="More of the plan: `memory-bank tasks`")


def _loose_tasks(tasks: list[Task]) -> Section:
    loose = [task for task in tasks[::-1] if not task.plan and task.state in UNFINISHED]
    loose.sort(key=lambda task: UNFINISHED.index(task.state))
    lines = [task_line(task, 160) for task in loose[:20]]
    return Section(
        "Other tasks",
        lines,
        share=200,
        most=700,
        rest="{} more tasks: `memory-bank tasks`",
        hidden=len(loose) - len(lines),
        whole_lines=True,
    )


def _records(ws: Workspace, db: Index, topic: str, about: str, branch: str) -> Section:
    found = _on_topic(db, topic, MOST_RECORDS) if topic else _likely_to_matter(db, about, branch)
    checker = checker_for(ws, db, HOOK_SECONDS)
    lines = [f"- {hit_heading(to_hit(ws, entry, 0, '', checker))}" for entry in found]
    hidden = max(catalog.count(db, KNOWLEDGE) - len(lines), 0)
    if topic and not lines:
        lines = ["None."]
    title = f"Records on “{shorten(clean(topic), 80)}”" if topic else "Records that may matter"
    return Section(
        f"{title} (`memory-bank show ID`)",
        lines,
        share=400,
        most=1500,
        rest="{} more records: `memory-bank search WORDS`",
        hidden=hidden,
        whole_lines=True,
    )


def _on_topic(db: Index, topic: str, limit: int) -> list[Entry]:
    if not query_terms(topic, keep_empty_words=False):
        return []
    return [match.entry for match in rank.search(db, topic, KNOWLEDGE, limit)]


def _likely_to_matter(db: Index, about: str, branch: str) -> list[Entry]:
    own = KNOWLEDGE._replace(scopes=PROJECT_SCOPES)
    found = [
        *catalog.linking_to(db, "branch", branch, KNOWLEDGE, 4),
        *_on_topic(db, about, 6),
        *catalog.entries(db, own._replace(types=("decision", "obstacle", "lesson")), 4),
        *catalog.entries(db, own, 3),
    ]
    return list(dict.fromkeys(found))[:MOST_RECORDS]


def _upkeep(ws: Workspace, db: Index, settings: Settings, preview: bool) -> Iterator[str]:
    if ws.project_bank is None:
        yield "This project has no bank of its own; `memory-bank init` creates one if the user wants it."
    yield from ws.notices
    if waiting := candidates_waiting(ws, db):
        yield waiting
    if reminder := weekly_reminder(ws, db, settings, preview):
        yield reminder
    if not is_complete(db):
        yield (
            "The index is still catching up, so records may be missing here; `memory-bank start` finishes it."
        )
    if problems := catalog.problems(db):
        path, problem = problems[0]
        more = f" {len(problems) - 1} more files have problems: `memory-bank doctor`." if problems[1:] else ""
        yield f"{ws.shown(path)}: {problem.text}.{more}"
