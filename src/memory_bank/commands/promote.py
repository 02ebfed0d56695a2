"""`promote`: turn a reviewed candidate into a record that stands without its transcripts."""

from typing import Any

from memory_bank.bank import wording
from memory_bank.bank.compose import NewFields, NewFile, new_record
from memory_bank.bank.settings import load_settings
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.markdown import shorten
from memory_bank.commands import note
from memory_bank.commands.result import Result
from memory_bank.records.writing import writing
from memory_bank.review.candidates import as_reviewed, find_group, redraft, waiting
from memory_bank.search.reading import reading, recovering

MOST_QUOTED = 8


@recovering
def run(
    ws: Workspace, /, name: str, title: str | None = None, kind: str | None = None, **as_for_a_note: Any
) -> Result[note.SavedRecord]:
    with reading(ws) as db:
        group = find_group(waiting(ws, db), name)
    first, evidence = group.leads[0], group.evidence[-MOST_QUOTED:]
    heading = wording.words(load_settings(ws).language)["evidence"]
    quotes = "\n".join(f"- {each['date']}, {each['client']}: {each['text']}" for each in evidence)

    def composer(bank: Bank, kind: str, title: str, text: str, fields: NewFields) -> NewFile:
        places = [
            f"{each['date']} {each['source'] if each['kind'] == 'commit' else each['client']}"
            for each in evidence
        ]
        return new_record(
            bank, kind, title, f"{text}\n\n## {heading}\n\n{quotes}", {**fields, "evidence": places}
        )

    kind = kind or ("obstacle" if first.kind == "fix" else "lesson")
    saved = note.run(ws, title or shorten(first.text, 200), kind=kind, composer=composer, **as_for_a_note)
    with writing(ws, "private") as writer:
        writer.lock("private")
        writer.save(as_reviewed(ws, [group], f"promoted to {saved.data['id']}"))
    redraft(ws)
    if group.sources < 2:
        ws.tell("It has only one source.")
    return saved
