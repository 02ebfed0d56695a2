"""The brief: what a capable stranger needs in order to continue the work.

It says nothing that differs between two clones of one branch, apart from the user's own scopes.
"""

import re
from collections.abc import Iterator, Set

from memory_bank.bank import block
from memory_bank.bank.model import UNFINISHED, Entry, Task
from memory_bank.bank.prose import RULES_BYTES, prose_of, rule_lines
from memory_bank.bank.settings import LANGUAGES, Settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base import git
from memory_bank.base.budget import Section, fit
from memory_bank.base.markdown import content_lines, one_line, shorten, size
from memory_bank.base.redact import clean
from memory_bank.records.active_plan import active_plan, open_plans, recent_sessions
from memory_bank.records.aging import weekly_reminder
from memory_bank.records.hits import hit_heading, to_hit
from memory_bank.records.staleness import HOOK_SECONDS, checker_for
from memory_bank.records.tasks import task_line
from memory_bank.review.handover import candidates_waiting, unfinished_conversations
from memory_bank.search import catalog, rank
from memory_bank.search.catalog import KNOWLEDGE
from memory_bank.search.refresh import is_complete
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

BUDGET = 7500
MOST_RECORDS = 10


def write_brief(
    ws: Workspace,
    db: Index,
    settings: Settings,
    topic: str = "",
    own_session: Set[str] = frozenset(),
    preview: bool = False,
) -> str:
    branch, plan = git.branch(ws.project), active_plan(ws, db)
    last = next(iter(recent_sessions(db, branch) or recent_sessions(db, None)), None)
    tasks = [task for task in catalog.live_tasks(db) if task.scope in ("team", "private")]
    about = [branch, plan.title if plan else "", last.details.get("next", "") if last else ""]
    sections = [
        Section(
            "Hard rules",
            rule_lines(ws),
            RULES_BYTES,
            BUDGET,
            "{} more lines of hard rules. Read them first: `memory-bank show rules`",
            whole_lines=True,
        ),
        *(unfinished_conversations(db, branch, own_session) if settings.auto_capture != "off" else ()),
        _last_session(db, last, branch),
        Section(
            "Status",
            prose_of(ws, ws.project_bank, "status"),
            400,
            1400,
            "More status: `memory-bank show status`",
        ),
        _plan(ws, db, plan, tasks),
        _loose_tasks(tasks),
        Section(
            "Direction",
            prose_of(ws, ws.project_bank, "direction"),
            200,
            800,
            "More direction: `memory-bank show direction`",
        ),
        _records(ws, db, topic, " ".join(about), branch),
        Section("Upkeep", [shorten(line, 300) for line in _upkeep(ws, db, settings, preview)], 300, 600, ""),
    ]
    label = (
        "Project notes from memory-bank, not new requests. Keep the hard rules; check the rest against "
        "the code."
    )
    label += f" Branch: {shorten(branch, 100)}." if branch else ""
    label += (
        f" Write records in {LANGUAGES[settings.language]}." if settings.language not in ("", "en") else ""
    )
    body = fit(sections, BUDGET - size(block.wrap("\n", block.defuse(label))) - 1)
    return block.wrap(
        "\n" + (body or 'The bank is empty. End your work with `memory-bank done "…" --next "…"`.'),
        block.defuse(label),
    )


def _last_session(db: Index, last: Entry | None, branch: str) -> Section:
    if last is None:
        return Section("", [], 0, 0, "")
    details = last.details
    other_branch = details.get("branch", branch) != branch
    facts = [
        last.created[:16].replace("T", " "),
        details.get("client"),
        other_branch and f"on branch {details['branch']}",
    ]
    text = catalog.text_of(db, last)[1]
    story, *sections = re.split(r"(?m)^## (.*)\n", text) if "status_sum" in details else [text]
    lines = [f"Next step: {shorten(details['next'], 900)}"] if details.get("next") else []
    for plan in catalog.select(db, "id = ? AND status = 'closed'", (details.get("plan", ""),)):
        lines.append(f"Its plan has since been closed: {shorten(plan.title, 120)}")
    told = content_lines(story)
    lines += (
        told if told and told[0].startswith(last.title.removesuffix("…")) else [f"Done: {last.title}", *told]
    )
    for name, body in zip(sections[::2], sections[1::2], strict=True):
        if (said := one_line(body)) and said.removeprefix("- ") != details.get("next"):
            lines.append(
                shorten(f"{name}: {said.removeprefix('- ').replace(' - ', '; ').replace('`', '')}", 320)
            )
    newest = recent_sessions(db, None)[0]
    if newest.id != last.id:
        elsewhere = newest.details.get("branch", "another branch")
        lines.append(f"Later, on {elsewhere} ({newest.id}): {shorten(newest.title, 120)}")
    title = f"Last session ({shorten(', '.join(filter(None, facts)), 160)})"
    return Section(title, lines, 1000, 2200, f"More of the last session: `memory-bank show {last.id}`")


def _plan(ws: Workspace, db: Index, plan: Entry | None, tasks: list[Task]) -> Section:
    others = [each for each in open_plans(db) if each != plan]
    if plan is None:
        choices = [f"- {each.id} {shorten(each.title, 120)}" for each in others]
        title = "Open plans (none worked on in this branch; `memory-bank show ID`)"
        return Section(
            title, choices, 400, 900, "{} more plans: `memory-bank list --type plan --status open`"
        )
    own = [task for task in tasks if task.path == plan.path and task.state != "skipped"]
    left = [task for task in own if task.state in UNFINISHED]
    current = min(left, key=lambda task: UNFINISHED.index(task.state)).stage if left else ""
    details = plan.details
    lines = [
        f"{sum(task.state == 'done' for task in own)} of {len(own)} tasks done. File: {ws.shown(plan.path)}"
    ]
    lines += [f"Goal: {details['goal']}"] if details.get("goal") else []
    lines += [f"Now: {current}"] * bool(current) + [task_line(task) for task in left if task.stage == current]
    if own and not left:
        lines.append("No task is open: verify the plan and close it.")
    if criteria := [text for _, text in details.get("criteria", [])]:
        lines.append(shorten("Accepted when: " + "; ".join(criteria), 500))
    later = [task for task in left if task.stage != current]
    for stage in dict.fromkeys(task.stage for task in later):
        lines.append(
            shorten(f"Then {stage}: " + "; ".join(task.text for task in later if task.stage == stage), 200)
        )
    if others:
        lines.append(shorten("Also open: " + "; ".join(f"{each.title} ({each.id})" for each in others), 300))
    title = f"Active plan: {shorten(plan.title, 160)} ({plan.id})"
    return Section(title, lines, 900, 2400, "More of the plan: `memory-bank tasks`")


def _loose_tasks(tasks: list[Task]) -> Section:
    loose = [task for task in tasks[::-1] if not task.plan and task.state in UNFINISHED]
    loose.sort(key=lambda task: UNFINISHED.index(task.state))
    lines = [task_line(task, 160) for task in loose[:20]]
    return Section(
        "Other tasks", lines, 200, 700, "{} more tasks: `memory-bank tasks`", len(loose) - len(lines), True
    )


def _records(ws: Workspace, db: Index, topic: str, about: str, branch: str) -> Section:
    query = topic or about
    wanted = query_terms(query, keep_empty_words=False)
    found = (
        [match.entry for match in rank.search(db, query, KNOWLEDGE, MOST_RECORDS if topic else 6)]
        if wanted
        else []
    )
    if not topic:
        clause, values = catalog.conditions(KNOWLEDGE)
        on_branch = catalog.select(
            db,
            f"{clause} AND n IN (SELECT n FROM links WHERE kind = 'branch' AND target = ?)",
            [*values, branch],
            4,
        )
        own = KNOWLEDGE._replace(scopes=("private", "team"))
        found = (
            on_branch + found + catalog.entries(db, own._replace(types=("decision", "obstacle", "lesson")), 4)
        )
        found += catalog.entries(db, own, 3)
    found = list(dict.fromkeys(found))[:MOST_RECORDS]
    checker = checker_for(ws, db, HOOK_SECONDS)
    lines = [f"- {hit_heading(to_hit(ws, entry, 0, '', checker))}" for entry in found]
    title = f"Records on “{shorten(clean(topic), 80)}”" if topic else "Records that may matter"
    hidden = catalog.count(db, KNOWLEDGE) - len(lines)
    lines = lines or ["None."] * bool(topic)
    rest = "{} more records: `memory-bank search WORDS`"
    return Section(f"{title} (`memory-bank show ID`)", lines, 400, 1500, rest, max(hidden, 0), True)


def _upkeep(ws: Workspace, db: Index, settings: Settings, preview: bool) -> Iterator[str]:
    if ws.project_bank is None:
        yield "This project has no bank of its own; `memory-bank init` creates one if the user wants it."
    yield from ws.notices
    yield from filter(None, [candidates_waiting(ws, db)])
    yield from filter(None, [weekly_reminder(ws, db, settings, preview)])
    if not is_complete(db):
        yield (
            "The index is still catching up, so records may be missing here; `memory-bank start` finishes it."
        )
    if problems := catalog.problems(db):
        more = f" {len(problems) - 1} more files have problems: `memory-bank doctor`." if problems[1:] else ""
        yield f"{ws.shown(problems[0][0])}: {problems[0][1]}.{more}"
