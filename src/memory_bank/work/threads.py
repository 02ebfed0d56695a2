"""Lines of work. Each stands at its latest session, or at a conversation that has not run `done`."""

import time
from collections.abc import Iterable, Sequence

from memory_bank.bank.model import Details, Entry
from memory_bank.base import dates
from memory_bank.base.light_typing import NamedTuple
from memory_bank.search import timeline
from memory_bank.search.store import Index

OPEN_SECONDS = 14 * dates.DAY  # after which a thread is given only if it is the best or is asked for
MOST_RECENT_SESSIONS = 200
MOST_OF_A_KIND = 20


class Thread(NamedTuple):
    entry: Entry
    details: Details  # the entry's, decoded once
    chat: Details | None = None  # those of its conversation, if that was captured on this machine
    earlier_session: Entry | None = None  # of a conversation that went on after its `done`

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def is_session(self) -> bool:
        return self.entry.type == "session"

    @property
    def has_no_author(self) -> bool:
        """Whether it is a session from an older release or another tool, which kept one for each branch."""
        return self.is_session and not self.details.author

    @property
    def branch(self) -> str:
        return "" if self.details.branch == "HEAD" else self.details.branch

    @property
    def conversation(self) -> str:
        return self.details.conversation if self.is_session else self.id

    @property
    def time(self) -> float:
        return timeline.trusted_time(self.entry)

    @property
    def is_recent(self) -> bool:
        return time.time() - self.time < OPEN_SECONDS

    def is_on(self, branch: str, worktree: str) -> bool:
        if self.branch:  # git lets only one worktree have a branch
            return self.branch == branch
        if self.chat and self.chat.worktree:
            return self.chat.worktree == worktree
        # Some clients' transcripts and other tools' sessions name no branch.
        return not branch or not self.is_session or self.has_no_author


def threads_at(db: Index, entries: Iterable[Entry]) -> list[Thread]:
    threads = [Thread(entry, entry.details) for entry in entries]
    wanted = {thread.conversation for thread in threads if thread.conversation}
    chats = {entry.id: entry.details for entry in timeline.conversations_with_ids(db, sorted(wanted))}
    return [thread._replace(chat=chats.get(thread.conversation)) for thread in threads]


def recent_work(db: Index, branch: str, *, with_conversations: bool = True) -> list[Thread]:
    """Newest first. The work of an old bank is mostly over, so only its last few sessions are looked at."""
    entries = [
        *timeline.sessions(db, MOST_OF_A_KIND),
        *timeline.sessions_after(db, time.time() - OPEN_SECONDS, MOST_RECENT_SESSIONS),
        *timeline.sessions_on(db, branch, MOST_OF_A_KIND),
    ]
    if with_conversations:
        # Apart, so that a script that runs often cannot crowd out a person's chats.
        entries += timeline.unclosed_conversations(db, MOST_OF_A_KIND, scripted=False)
        entries += timeline.unclosed_conversations(db, MOST_OF_A_KIND, scripted=True)
    return sorted(threads_at(db, dict.fromkeys(entries)), key=lambda thread: -thread.time)


def still_open(work: Sequence[Thread]) -> list[Thread]:
    """Of work that is given newest first, what nothing later has carried on."""
    heads: dict[str, Thread] = {}
    carried_on: set[str] = set()
    closed_branches: set[str] = set()
    closed_the_old_way: set[str] = set()
    # A session that was carried on is over whatever the two clocks say. A conversation can wake again.
    named = {target for thread in work for target in thread.details.continues}
    for thread in work:
        if thread.has_no_author:
            is_over = thread.id in named or thread.branch in closed_branches
        elif thread.is_session:
            is_over = thread.id in named or thread.conversation in carried_on
        else:
            is_over = thread.id in carried_on or thread.branch in closed_the_old_way
        if not is_over:
            heads[thread.id] = thread
        if not thread.is_session:
            continue
        if not is_over and (went_on := heads.get(thread.conversation)):
            heads[went_on.id] = went_on._replace(earlier_session=heads.pop(thread.id).entry)
        carried_on.update(filter(None, [thread.conversation, *thread.details.continues]))
        closed_branches.add(thread.branch)
        if thread.has_no_author:
            closed_the_old_way.update([thread.branch, ""])
    return list(heads.values())


def successor_of(db: Index, thread: Thread) -> Entry | None:
    """The session that carried it on, if one has."""
    return next((later for later in timeline.continuing(db, thread.id) if later.time >= thread.time), None)
