"""What the brief says of a Cline, Roo or Kilo bank that was imported.

It is read from the imported records, so STATUS.md stays the user's own.
"""

import posixpath
import re

from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.budget import Section
from memory_bank.base.markdown import shorten
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.search.store import Index
from memory_bank.work.status_file import status_day

ACTIVE_CONTEXT = r"(?i)((^|/)active[-_]?context|memory-bank/context)\.md$"
CURRENT = Filters(scopes=PROJECT_SCOPES, without_statuses=("resolved", "deprecated", "conflicted"))


def imported_status(ws: Workspace, db: Index, _: Translator) -> list[Section]:
    """It gives way to a status that `done` writes on a later day."""
    # A copy of the bank's own file would only repeat the status.
    origins = [name for name in catalog.all_targets(db, "origin") if not name.startswith(".memory-bank/")]
    contexts = {
        entry: origin
        for origin in origins
        if re.search(ACTIVE_CONTEXT, origin)
        for entry in catalog.linking_to(db, "origin", origin, CURRENT, 1)
    }
    if not contexts or ws.project_bank is None:
        return []
    context = max(contexts, key=lambda entry: entry.time)
    day = context.created[:10]
    if status_day(ws.project_bank) > day:
        return []
    from memory_bank.bank.active_context import digest

    origin = contexts[context]
    beside = posixpath.join(posixpath.dirname(origin), "progress.md")
    progress = catalog.linking_to(db, "origin", beside, CURRENT, 1)
    lines = digest(catalog.text_of(db, context), catalog.text_of(db, progress[0]) if progress else "")
    title = _("Status imported from {file} on {day} ({id})", file=shorten(origin, 80), day=day, id=context.id)
    return [Section(title, lines, share=600, most=1400, rest=f"More: `memory-bank show {context.id}`")]
