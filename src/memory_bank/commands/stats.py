"""`stats`: counts of what memory gave to agents in this checkout. It estimates nothing."""

from collections import Counter
from typing import TypedDict

from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.base import dates
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result
from memory_bank.context.counts import CAUSES, counted_days
from memory_bank.search import catalog
from memory_bank.search.filters import KNOWLEDGE, RECALLED
from memory_bank.search.reading import reading, recovering

MOST_LISTED = 5


class Used(TypedDict):
    id: str
    title: str
    recalls: int


class Stats(TypedDict):
    since: str  # the first day that the counts cover; empty if nothing has been counted
    briefs_since: str  # later than that where the first release, which logged only recalls, came before
    briefs: int
    subagent_briefs: int
    hand_overs: int
    recalls: dict[str, int]  # by cause
    denials: int
    stale_caught: int
    bytes_injected: int
    most_used: list[Used]
    never_used: list[Used]  # the oldest few
    never_used_count: int
    days: dict[str, dict[str, int]]


@recovering
def run(ws: Workspace, since: str | None = None) -> Result[Stats]:
    asked = dates.parse_moment(since or "30d", "--since")[:10]
    counted = counted_days(ws)
    days = {date: counted[date] for date in sorted(counted) if date >= asked}
    kinds: Counter[str] = Counter()
    recalled: Counter[str] = Counter()
    for day in days.values():
        kinds.update(day.kinds)
        recalled.update(day.recalled)
    with reading(ws) as db:
        records = catalog.entries(db, KNOWLEDGE)
        known = {entry.id: entry for entry in catalog.entries(db, RECALLED._replace(types=()))}
    used = [_used(known[key], count) for key, count in recalled.most_common() if key in known]
    unused = [entry for entry in reversed(records) if entry.id not in recalled] if counted else []
    with_bytes = [date for date, day in counted.items() if day.kinds["bytes"]]
    data = Stats(
        since=max(asked, min(counted)) if counted else "",
        briefs_since=max(asked, min(with_bytes, default=dates.today())) if counted else "",
        briefs=kinds["brief"],
        subagent_briefs=kinds["subagent"],
        hand_overs=kinds["hand-over"],
        recalls={cause: kinds[cause] for cause in CAUSES},
        denials=kinds["denial"],
        stale_caught=len({key for day in days.values() for key in day.stale}),
        bytes_injected=kinds["bytes"],
        most_used=used[:MOST_LISTED],
        never_used=[_used(entry, 0) for entry in unused[:MOST_LISTED]],
        never_used_count=len(unused),
        days={date: dict(+day.kinds) for date, day in days.items()},
    )
    if not counted:
        return Result(data, "Nothing has been counted yet. `memory-bank doctor` checks the hooks.")
    return Result(data, _text(data), recalled=True)


def _used(entry: Entry, recalls: int) -> Used:
    return Used(id=entry.id, title=shorten(entry.title, 100), recalls=recalls)


def _text(data: Stats) -> str:
    since = f"Counted in this checkout since {data['since']}"
    if data["briefs_since"] != data["since"]:
        since += f" (briefs, hand-overs, stale records and bytes since {data['briefs_since']})"
    causes = ", ".join(f"{cause} {count:,}" for cause, count in data["recalls"].items())
    lines = [
        f"{since}.",
        f"Briefs: {data['briefs']:,}, and {data['subagent_briefs']:,} for subagents",
        f"Hand-overs: {data['hand_overs']:,}",
        f"Recalls: {sum(data['recalls'].values()):,} ({causes})",
        f"Denials: {data['denials']:,}",
        f"Stale records caught: {data['stale_caught']:,}",
        f"Bytes injected: {data['bytes_injected']:,}",
    ]
    if data["most_used"]:
        lines.append("Most recalled:")
        lines += [f"  {row['id']} {row['title']} ({row['recalls']:,})" for row in data["most_used"]]
    if data["never_used"]:
        lines.append(f"Never recalled in that time: {data['never_used_count']:,}, oldest first:")
        lines += [f"  {row['id']} {row['title']}" for row in data["never_used"]]
    return "\n".join(lines)
