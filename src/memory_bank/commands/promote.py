"""`promote`: turn a reviewed candidate into a record that stands without its transcripts."""

from typing import Any

from memory_bank.bank import wording
from memory_bank.bank.model import RecordType
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Workspace
from memory_bank.base.markdown import shorten
from memory_bank.commands.result import Result, SavedRecord, record_result
from memory_bank.history.leads import FAILURES
from memory_bank.records.saving import Draft, save_record, typed_draft
from memory_bank.records.writing import writing
from memory_bank.review.candidates import Group, as_reviewed, find_group, redraft, unreviewed
from memory_bank.search.reading import reading, recovering

MOST_QUOTED = 8


@recovering
def run(
    ws: Workspace,
    /,
    name: str,
    title: str | None = None,
    kind: RecordType | None = None,
    **as_for_a_note: Any,
) -> Result[SavedRecord]:
    with reading(ws) as db:
        group = find_group(unreviewed(ws, db), name)
    first = group.lead
    kind = kind or ("obstacle" if first.kind in FAILURES else "lesson")
    draft = typed_draft(ws, title or shorten(first.text, 200), kind=kind, **as_for_a_note)
    with writing(ws, draft.scope) as writer:
        record = save_record(writer, _with_evidence(ws, draft, group))
        writer.lock("private")
        writer.save(as_reviewed(ws, [group], f"promoted to {record.file.id}"))
    redraft(ws)
    if not group.ready:
        ws.tell("It has only one source.")
    return record_result(ws, record)


def _with_evidence(ws: Workspace, draft: Draft, group: Group) -> Draft:
    heading = wording.words(load_settings(ws).language)["evidence"]
    quotes = []
    places = []
    for sighting in group.evidence[-MOST_QUOTED:]:
        quotes.append(f"- {sighting['date']}, {sighting['client']}: {sighting['text']}")
        where = sighting["source"] if sighting["kind"] == "commit" else sighting["client"]
        places.append(f"{sighting['date']} {where}")
    return draft._replace(text=f"{draft.text}\n\n## {heading}\n\n" + "\n".join(quotes), evidence=places)
