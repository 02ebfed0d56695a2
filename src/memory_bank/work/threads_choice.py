"""Which thread to give in full, and which others to mention."""

from collections.abc import Sequence
from enum import Enum, auto

from memory_bank.bank.model import PLAN_AT_REST
from memory_bank.bank.workspace import Workspace
from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import catalog, timeline
from memory_bank.search.store import Index
from memory_bank.work.branches import Branches
from memory_bank.work.identity import Own, author_of
from memory_bank.work.threads import OPEN_SECONDS, Thread, threads_at

MOST_OTHERS = 3


class Choice(NamedTuple):
    given: Thread | None = None  # in full
    others: Sequence[Thread] = ()
    is_own: bool = False  # it is the asking conversation's


class _Place(Enum):
    HERE = auto()  # this worktree and branch
    MERGED = auto()  # a branch whose work this one has
    ELSEWHERE = auto()


def own_thread(db: Index, own: Own, client: str, branch: str) -> Choice:
    """For a conversation that was compacted or resumed, which must not be turned to another's work."""
    session = timeline.last_session_of(db, own.id) if own.id else None
    if own.captured and not own.captured.details.closed:
        [thread] = threads_at(db, [own.captured])
        return Choice(thread._replace(earlier_session=session), is_own=True)
    if session:
        return Choice(threads_at(db, [session])[0], is_own=True)
    # Not every client tells `done` which conversation it is in, so a session that names none may be its own.
    for last in threads_at(db, timeline.sessions_on(db, branch, 1)):
        if not last.conversation and last.details.client in ("", client):
            return Choice(last)
    return Choice()


def choose(ws: Workspace, db: Index, threads: Sequence[Thread], named: Thread | None = None) -> Choice:
    """Among open threads, newest first."""
    branches = Branches(ws.project)
    places = _Places(ws, branches)
    threads = [thread for thread in threads if thread.is_session or places[thread] is not _Place.MERGED]
    mine = _of_this_person(ws, threads)
    if branches.is_trunk(branches.current):
        replaced = _replaced_by_follow_ups(threads, places)
        threads = [thread for thread in threads if thread.id not in replaced]
    given = named or _best(ws, threads, mine, places, branches)

    closes = [thread.time for thread in threads if thread.is_session and places.is_here(thread)]
    last_close = max(closes, default=0.0)
    waiting = [thread for thread in threads if _is_waiting(db, thread) and thread.id != (given and given.id)]
    waiting.sort(key=lambda thread: (_is_scripted(thread), not places.is_here(thread)))
    others: list[Thread] = []
    for thread in waiting:
        # A merged branch's follow-up is news only until work on this branch has gone on.
        if thread.time > last_close or places[thread] is not _Place.MERGED:
            others.append(thread)
        if len(others) == MOST_OTHERS:
            break
    return Choice(given, _with_a_teammate(others, waiting, mine, places))


class _Places:
    """Found out one thread at a time, since it can take a call to git."""

    def __init__(self, ws: Workspace, branches: Branches) -> None:
        self._project = ws.project
        self._branches = branches
        self._known: dict[str, _Place] = {}

    def __getitem__(self, thread: Thread) -> _Place:
        if thread.id not in self._known:
            self._known[thread.id] = self._find(thread)
        return self._known[thread.id]

    def is_here(self, thread: Thread) -> bool:
        return thread.is_on(self._branches.current, self._project)

    def _find(self, thread: Thread) -> _Place:
        if self.is_here(thread):
            return _Place.HERE
        branches = self._branches
        if thread.is_session:
            has_come = branches.is_gone(thread.branch) or branches.is_committed(thread.entry.path)
        elif branches.is_trunk(thread.branch):
            return _Place.ELSEWHERE  # every branch starts with the trunk's commits
        else:
            has_come = branches.was_deleted_here(thread.branch)
        return _Place.MERGED if has_come or branches.is_merged(thread.branch) else _Place.ELSEWHERE


def _of_this_person(ws: Workspace, threads: Sequence[Thread]) -> set[str]:
    """Their IDs. Captured conversations are always the user's. With one owner, git need not be asked."""
    owners = {thread.details.author if thread.is_session else None for thread in threads}
    if len(owners) < 2:
        return {thread.id for thread in threads}
    me = author_of(ws)
    return {thread.id for thread in threads if not thread.is_session or thread.details.author == me}


def _replaced_by_follow_ups(threads: Sequence[Thread], places: _Places) -> set[str]:
    """A person's sessions on the trunk from before the work of theirs that was merged into it."""
    replaced = set()
    later_elsewhere: list[Thread] = []
    for thread in threads:
        if not thread.is_session:
            continue
        if not places.is_here(thread):
            later_elsewhere.append(thread)
        elif any(
            _may_share_author(later, thread) and places[later] is _Place.MERGED for later in later_elsewhere
        ):
            replaced.add(thread.id)
    return replaced


def _may_share_author(one: Thread, other: Thread) -> bool:
    return one.details.author == other.details.author or other.has_no_author


def _best(
    ws: Workspace, threads: Sequence[Thread], mine: set[str], places: _Places, branches: Branches
) -> Thread | None:
    # A wrong date would otherwise hold its place for as long as it stays in the future.
    threads = [thread for thread in threads if not timeline.is_in_future(thread.entry)] or threads
    is_on_trunk = branches.is_trunk(branches.current)
    for group in ([thread for thread in threads if thread.id in mine], threads):
        here = [thread for thread in group if places.is_here(thread)]
        if is_on_trunk:
            newer = [thread for thread in group if not here or thread.time > here[0].time]
            here += _first_merged(newer, places)
        if here:
            return _nearest(ws, sorted(here, key=lambda thread: -thread.time))
    # A new branch starts from the work that it has, and after that from whatever is newest.
    inherited = _first_merged([thread for thread in threads if thread.id in mine], places)
    newest = [thread for thread in threads if not _is_scripted(thread)] or threads
    return next(iter(inherited or newest), None)


def _first_merged(threads: Sequence[Thread], places: _Places) -> list[Thread]:
    for thread in threads:
        if places[thread] is _Place.MERGED:
            return [thread]
    return []


def _nearest(ws: Workspace, newest_first: Sequence[Thread]) -> Thread:
    """Neither its folder nor who started it lets a long-forgotten thread beat current work."""
    current = [thread for thread in newest_first if newest_first[0].time - thread.time < OPEN_SECONDS]
    if any(thread.chat and not thread.chat.scripted for thread in current):
        current = [thread for thread in current if not _is_scripted(thread)]
    here = folder_of(ws)
    return min(current, key=lambda thread: _distance(here, thread.details.folder))


def folder_of(ws: Workspace) -> str:
    """Where in the project the command runs; empty at its top."""
    return "" if ws.cwd == ws.project or not ws.cwd.startswith(ws.project) else ws.shown(ws.cwd)


def _distance(here: str, there: str) -> tuple[bool, int]:
    """A folder above or below is nearer than any beside."""
    ours = [part for part in here.split("/") if part]
    theirs = [part for part in there.split("/") if part]
    shared = 0
    while shared < min(len(ours), len(theirs)) and ours[shared] == theirs[shared]:
        shared += 1
    return shared < min(len(ours), len(theirs)), len(ours) + len(theirs) - 2 * shared


def _is_scripted(thread: Thread) -> bool:
    return thread.chat is not None and thread.chat.scripted


def _is_waiting(db: Index, thread: Thread) -> bool:
    """Whether there is something to carry on."""
    if not thread.is_recent or thread.entry.archived:
        return False
    if not thread.is_session:
        return True
    plan = catalog.with_id(db, thread.details.plan) if thread.details.plan else None
    return bool(thread.details.next) and not (plan and plan.status in PLAN_AT_REST)


def _with_a_teammate(
    others: list[Thread], waiting: Sequence[Thread], mine: set[str], places: _Places
) -> list[Thread]:
    """However many threads the user has, one line says that someone else is at work on this branch."""
    if any(thread.id not in mine for thread in others):
        return others
    theirs = [thread for thread in waiting if thread.id not in mine and places.is_here(thread)]
    return [*others[: MOST_OTHERS - 1], theirs[0]] if theirs else others
