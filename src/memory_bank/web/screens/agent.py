"""What the agent sees, and counts of what it was given."""

from collections import Counter
from datetime import date, timedelta

from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import size
from memory_bank.commands import recall, stats
from memory_bank.context import brief
from memory_bank.context.counts import CAUSES
from memory_bank.context.opening import preview
from memory_bank.search import catalog
from memory_bank.search.reading import reading, recovering
from memory_bank.web.language import translator_for
from memory_bank.web.screens.screen import Fields, Screen, paged

DAYS = 30


def agent(ws: Workspace, fields: Fields) -> Screen:
    text = preview(ws)
    log = paged(recall.run(ws, log=True).data["log"], fields)
    tried = recall.run(ws, fields["q"], explain=True).data["explain"] if "q" in fields else None
    counts = stats.run(ws, f"{DAYS}d").data
    values = {
        "brief": text,
        "size": size(text),
        "budget": brief.BUDGET,
        "tried": tried,
        "counts": counts,
        "chart": _chart(ws, counts),
        "records": _records_among(ws, {row["id"] for row in [*log["items"], *(tried or [])]}),
    }
    return Screen("agent", values | log)


@recovering
def _records_among(ws: Workspace, ids: set[str]) -> set[str]:
    """A rule, or a record whose file is gone, has no page to link to."""
    with reading(ws) as db:
        return {entry_id for entry_id in ids if catalog.with_id(db, entry_id)}


def _chart(ws: Workspace, counts: stats.Stats) -> dict[str, Counter[str]]:
    _ = translator_for(ws)
    chart = {}
    for ago in range(DAYS, -1, -1):
        day = (date.today() - timedelta(days=ago)).isoformat()
        kinds = Counter(counts["days"].get(day, {}))
        series = {
            _("Briefs"): kinds["brief"],
            _("Recalls"): sum(kinds[cause] for cause in CAUSES),
            _("Denials"): kinds["denial"],
        }
        chart[day] = Counter(series)
    return chart
