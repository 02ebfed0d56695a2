"""`why`: the records, reverts and reasons that shaped a file, a line or a definition."""

import time
from collections.abc import Sequence

from memory_bank.bank import block
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import counted, shorten, size
from memory_bank.codebase.lineage import lineage_of
from memory_bank.codebase.spots import spot_of
from memory_bank.commands.result import Result
from memory_bank.context.why import Reason, reasons_for, records_about
from memory_bank.records.hits import NO_MATCH, Hit, Hits, hit_heading, hit_of
from memory_bank.records.staleness import checker_for, standings
from memory_bank.search.reading import reading, recovering
from memory_bank.search.related.model import Related

BUDGET = 1999
FOOTER_BYTES = 220
RECORD_BYTES_BESIDE_COMMITS = 800
MOST_RECORDS = 12  # more than can fit


class Why(Hits):
    related: list[Related]


@recovering
def run(ws: Workspace, place: str) -> Result[Why]:
    spot = spot_of(ws, place)
    with reading(ws) as db:
        checker = checker_for(ws, db)
        records = records_about(ws, db, spot, checker)
        hits = [
            hit_of(ws, standing, standing.entry.line, shorten(standing.entry.summary, 160))
            for standing in standings(checker, records[:MOST_RECORDS])
        ]
    lineage = lineage_of(ws.project, spot)
    reasons = reasons_for(ws, spot, lineage.commits)

    room = BUDGET - size(block.wrap("")) - FOOTER_BYTES
    hit_texts = _fitting([_hit_text(hit) for hit in hits], RECORD_BYTES_BESIDE_COMMITS if reasons else room)
    room -= size("\n".join(hit_texts)) + 1
    chosen = reasons[: len(_fitting([_reason_text(reason) for reason in reasons], room))]
    chosen.sort(key=lambda reason: lineage.commits.index(reason.commit.hash))

    data = Why(hits=hits[: len(hit_texts)], related=[_related(reason) for reason in chosen])
    text = "\n".join([*hit_texts, *map(_reason_text, chosen)])
    remarks = [lineage.caveat]
    if left_out := len(records) - len(hit_texts) + len(reasons) - len(chosen):
        remarks.append(f"{left_out} more: name a line or a definition, or `memory-bank search` a topic.")
    elif lineage.commits and not reasons:
        remarks.append(f"No reason for it is given in its {counted(len(lineage.commits), 'commit')}.")
    return Result(data, text or NO_MATCH, footer=" ".join(filter(None, remarks)), recalled=bool(text))


def _fitting(texts: Sequence[str], room: int) -> list[str]:
    kept = []
    for text in texts:
        room -= size(text) + 1
        if room < 0:
            break
        kept.append(text)
    return kept


def _hit_text(hit: Hit) -> str:
    return "\n  ".join(filter(None, [hit_heading(hit), hit["snippet"]]))


def _related(reason: Reason) -> Related:
    title = shorten(reason.commit.subject, 110)
    if reason.reverted_in:
        title += f" (reverted in {reason.reverted_in})"
    ref = reason.commit.short_hash
    return Related(kind="commit", ref=ref, title=title, snippet=shorten(reason.why, 220))


def _reason_text(reason: Reason) -> str:
    related = _related(reason)
    kind = "revert" if reason.is_revert else "commit"
    day = time.strftime("%Y-%m-%d", time.localtime(reason.commit.time))
    heading = f"{related['ref']} [{kind} {day}] {related['title']}"
    return "\n  ".join(filter(None, [heading, related["snippet"]]))
