"""The brief: what a capable stranger needs in order to continue the work.

It says nothing that differs between two clones of one branch, apart from the user's own scopes, threads
and worktrees.
"""

from collections.abc import Iterator

from memory_bank.bank import block
from memory_bank.bank.layout import ProseRole
from memory_bank.bank.model import Entry
from memory_bank.bank.prose import RULES_BYTES, ShownRule, opening_rules, prose_of
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.settings import LANGUAGES, Settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace, why_no_bank
from memory_bank.base import git
from memory_bank.base.budget import Section, fit, room_for
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import sent_size, shorten
from memory_bank.base.names import derived_id
from memory_bank.context.brief_imported import imported_status
from memory_bank.context.brief_plan import loose_tasks, plan_section, plans_to_choose_from
from memory_bank.context.brief_records import records_section
from memory_bank.context.brief_threads import Asking, in_full, short_list, threads_for
from memory_bank.context.fitting_rules import MORE_RULES, fit_rules
from memory_bank.install.record import chosen_language
from memory_bank.records.active_plan import active_plan
from memory_bank.records.aging import weekly_reminder
from memory_bank.records.inbox import mention_inbox
from memory_bank.review.reminder import candidates_waiting
from memory_bank.search import catalog, timeline
from memory_bank.search.refresh import is_complete
from memory_bank.search.store import Index
from memory_bank.work.branches import Branches
from memory_bank.work.queue import read_queue
from memory_bank.work.status_file import status_age
from memory_bank.work.threads import Thread

BUDGET = 7500
# A hand-over leaves this much to the sections after it and to the list of what was left out.
BYTES_AFTER_HAND_OVER = 1600
LEAST_HAND_OVER_BYTES = 1200
EMPTY = 'The bank is empty. End your work with `memory-bank done "…" --next "…"`.'


class Brief(NamedTuple):
    text: str
    gist: str  # the same for two briefs that differ only in passing
    threads: list[Thread]  # the one given in full, then the others
    rules: list[ShownRule]


def write_brief(ws: Workspace, db: Index, settings: Settings, asking: Asking, preview: bool = False) -> Brief:
    _ = Translator(chosen_language(ws, settings))
    branch = git.branch(ws.project)
    label = block.defuse(_label(branch, settings))
    room = BUDGET - sent_size(block.wrap("\n", label)) - 1
    choice = threads_for(ws, db, settings, asking)
    plan = active_plan(ws, db)
    queue = [queued for queued in read_queue(ws, db) if queued.task.scope in PROJECT_SCOPES]

    opening = opening_rules(ws)
    rules = Section(_("Hard rules"), opening.lines, RULES_BYTES, BUDGET, MORE_RULES, whole_lines=True)
    spare = room - sent_size("\n".join(rules.lines)) - BYTES_AFTER_HAND_OVER
    status = _prose(ws, "status", _("Status"), share=400, most=1400)
    ahead = [
        *imported_status(ws, db, _),
        plan_section(ws, db, plan, queue, _) if plan else plans_to_choose_from(db, _),
        loose_tasks(ws, queue, _),
        _prose(ws, "direction", _("Direction"), share=200, most=800),
    ]
    upkeep = [shorten(line, 300) for line in _upkeep(ws, db, settings, preview)]
    sections = [
        *in_full(db, choice, branch, max(spare, LEAST_HAND_OVER_BYTES), _),
        short_list(choice, _),
        _with_age(ws, db, status, _),
        *ahead,
        records_section(ws, db, asking.topic, _about(ws, plan, choice.given), branch, _),
        Section(_("Upkeep"), upkeep, share=300, most=600, rest=""),
    ]
    rules_room = room_for(rules, sections, room)
    fitted = fit_rules(ws, opening, rules_room)
    # They have been chosen to fit, so no other section's share may cut them again.
    sections.insert(0, rules._replace(lines=fitted.lines, hidden=fitted.lines_cut, share=BUDGET))
    # Threads, ages and an index that is catching up are no news to a conversation that has had the brief.
    lasting = [status, *ahead]
    # No conversation has seen a `done` that was typed in a terminal.
    newest = timeline.sessions_on(db, branch, 1)
    closed_by_hand = [session.id for session in newest if not session.details.conversation]
    return Brief(
        text=block.wrap("\n" + (fit(sections, room, _("Left out")) or EMPTY), label),
        gist=derived_id(label, *rules.lines, fit(lasting, room), *closed_by_hand),
        threads=[choice.given, *choice.others] if choice.given else [],
        rules=fitted.rules,
    )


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


def _prose(ws: Workspace, role: ProseRole, title: str, share: int, most: int) -> Section:
    lines = prose_of(ws, ws.project_bank, role)
    return Section(title, lines, share, most, rest=f"More {role}: `memory-bank show {role}`")


def _with_age(ws: Workspace, db: Index, status: Section, _: Translator) -> Section:
    age = status_age(db, ws.project_bank, _) if ws.project_bank and status.lines else ""
    return status._replace(title=f"{status.title} ({age})") if age else status


def _about(ws: Workspace, plan: Entry | None, thread: Thread | None) -> str:
    """Words for the work at hand."""
    branches = Branches(ws.project)
    words = [] if branches.is_trunk(branches.current) else [branches.current]
    if plan:
        words.append(plan.title)
    if thread:
        words.append(thread.details.next)
    return " ".join(words)


def _upkeep(ws: Workspace, db: Index, settings: Settings, preview: bool) -> Iterator[str]:
    if ws.project_bank is None:
        yield why_no_bank(
            ws, "This project has no bank of its own; `memory-bank init` creates one if the user wants it."
        )
    mention_inbox(ws, preview)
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
