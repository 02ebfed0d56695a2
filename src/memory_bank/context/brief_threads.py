"""Where work stopped: one thread in full, and a line for each of a few others."""

import re

from memory_bank.bank.model import PLAN_AT_REST, Entry
from memory_bank.bank.settings import Settings
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Activity, Workspace
from memory_bank.base import dates, git
from memory_bank.base.budget import Section
from memory_bank.base.light_typing import NamedTuple
from memory_bank.base.markdown import content_lines, one_line, shorten, size
from memory_bank.records.progress import Caller
from memory_bank.search import catalog
from memory_bank.search.store import Index
from memory_bank.work.identity import own_conversation
from memory_bank.work.threads import Thread, recent_work, still_open, successor_of
from memory_bank.work.threads_choice import Choice, choose, own_thread

HAND_OVER_BYTES = 4000


class Asking(NamedTuple):
    """Who wants the brief, and about what."""

    topic: str = ""
    caller: Caller = Caller()
    is_returning: bool = False  # the conversation was compacted or resumed


def threads_for(ws: Workspace, db: Index, settings: Settings, asking: Asking) -> Choice:
    branch = git.branch(ws.project)
    is_capturing = settings.auto_capture != "off"
    own = own_conversation(db, asking.caller)
    if asking.is_returning:
        return own_thread(
            db, own if is_capturing else own._replace(captured=None), asking.caller.client, branch
        )
    work = [
        thread
        for thread in recent_work(db, branch, with_conversations=is_capturing)
        if thread.is_session or (thread.id != own.id and not _is_small_talk(db, thread.entry))
    ]
    named = None
    if asking.topic:
        from memory_bank.work.threads_named import thread_named

        named = thread_named(db, asking.topic, own.id, with_conversations=is_capturing)
    return choose(ws, db, still_open(work), named)


def _is_small_talk(db: Index, conversation: Entry) -> bool:
    from memory_bank.review.handover import is_small_talk

    return is_small_talk(db, conversation)


def in_full(db: Index, choice: Choice, branch: str, room: int, _: Translator) -> list[Section]:
    """`room` is for a conversation's hand-over, which comes whole. A session is cut like any section."""
    thread = choice.given
    if thread is None:
        return []
    advice = _advice(db, thread, choice.is_own)
    if thread.is_session:
        return [_session(db, thread.entry, branch, advice, _)]
    sections = [_conversation(db, thread, choice.is_own, advice, min(room, HAND_OVER_BYTES), _)]
    if thread.earlier_session:
        sections.append(_session(db, thread.earlier_session, branch, [], _))
    return sections


def as_activity(thread: Thread, is_own: bool = False) -> Activity:
    author = thread.details.author if thread.is_session else ""
    return Activity("own work" if is_own else "hand-over", thread.entry.title, author, thread.details.client)


def _advice(db: Index, thread: Thread, is_own: bool) -> list[str]:
    if later := successor_of(db, thread):
        return [f"Since carried on by {later.id}: {shorten(later.title, 120)}"]
    if is_own or thread.has_no_author or (thread.is_session and not thread.details.next):
        return []
    return [f"If you carry this on, give `done` `--continues {thread.id}`."]


def _conversation(
    db: Index, thread: Thread, is_own: bool, advice: list[str], room: int, _: Translator
) -> Section:
    from memory_bank.review.handover import hand_over

    if is_own:
        title = _("This conversation so far, from its transcript (carry on with it)")
    else:
        age = dates.age(thread.entry.time, _)
        facts = _joined(thread.details.client, age, thread.branch, _in(thread.entry, _))
        title = _("Unfinished conversation, unreviewed ({facts}; no `done`)", facts=facts)
    framing = size("\n".join([f"## {title}\n", *advice])) + 1
    lines = [*hand_over(db, thread.entry, room - framing), *advice]
    return Section(title, lines, share=room, most=room, rest="")


def _session(db: Index, session: Entry, branch: str, advice: list[str], _: Translator) -> Section:
    details = session.details
    lines = []
    if details.next:
        lines.append(f"Next step: {shorten(details.next, 900)}")
    plan = catalog.with_id(db, details.plan)
    if plan and plan.status in PLAN_AT_REST:
        lines.append(f"Its plan has since been {plan.status}: {shorten(plan.title, 120)}")
    lines += advice + _story(db, session)

    facts = _joined(
        _("by {author}", author=details.author) if details.author else "",
        details.client,
        session.created[:10],
        dates.age(session.time, _),
        "" if details.branch in ("", branch) else _("on branch {branch}", branch=details.branch),
        _in(session, _),
    )
    rest = f"More of the last session: `memory-bank show {session.id}`"
    return Section(_("Last session ({facts})", facts=facts), lines, share=1000, most=2200, rest=rest)


def _story(db: Index, session: Entry) -> list[str]:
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


def short_list(choice: Choice, _: Translator) -> Section:
    title = _("Other open threads (`memory-bank start ID` gives one in full)")
    lines = [_line(thread, _) for thread in choice.others]
    return Section(title, lines, share=1000, most=1200, rest="", whole_lines=True)


def _line(thread: Thread, _: Translator) -> str:
    details = thread.details
    who = (
        details.author
        if thread.is_session
        else _("the user's {client} chat with no `done`", client=details.client)
    )
    if details.scripted:
        who = _("a script's {client} run", client=details.client)
    where = _("on {branch}", branch=thread.branch) if thread.branch else ""
    facts = _joined(who, where, _in(thread.entry, _), dates.age(thread.entry.time, _))
    line = f"- {thread.id} ({facts}): {shorten(thread.entry.title, 90)}"
    if details.next and details.next[:60] != thread.entry.title[:60]:
        line += f" → {shorten(details.next, 120)}"
    return line


def _in(entry: Entry, _: Translator) -> str:
    return _("in {folder}", folder=entry.details.folder) if entry.details.folder else ""


def _joined(*facts: str) -> str:
    return ", ".join(shorten(one_line(fact), 60) for fact in facts if fact)
