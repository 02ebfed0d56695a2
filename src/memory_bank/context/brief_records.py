"""The records that the brief lists."""

from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import PROJECT_SCOPES
from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Workspace
from memory_bank.base.budget import Section
from memory_bank.base.markdown import shorten
from memory_bank.base.redact import clean
from memory_bank.records.hits import hit_heading, to_hit
from memory_bank.records.staleness import HOOK_SECONDS, checker_for
from memory_bank.search import catalog, rank
from memory_bank.search.filters import KNOWLEDGE
from memory_bank.search.store import Index
from memory_bank.search.terms import query_terms

MOST_RECORDS = 10


def records_section(ws: Workspace, db: Index, topic: str, about: str, branch: str, _: Translator) -> Section:
    found = _on_topic(db, topic, MOST_RECORDS) if topic else _likely_to_matter(db, about, branch)
    checker = checker_for(ws, db, HOOK_SECONDS)
    lines = [f"- {hit_heading(to_hit(ws, entry, 0, '', checker))}" for entry in found]
    hidden = max(catalog.count(db, KNOWLEDGE) - len(lines), 0) if lines or topic else 0
    if topic and not lines:
        lines = ["None."]
    title = (
        _("Records on “{topic}”", topic=shorten(clean(topic), 80)) if topic else _("Records that may matter")
    )
    return Section(
        f"{title} (`memory-bank show ID`)",
        lines,
        share=400,
        most=1500,
        rest="{} more records: `memory-bank search WORDS`",
        hidden=hidden,
        whole_lines=True,
    )


def _on_topic(db: Index, topic: str, limit: int) -> list[Entry]:
    if not query_terms(topic, keep_empty_words=False):
        return []
    return [match.entry for match in rank.search(db, topic, KNOWLEDGE, limit)]


def _likely_to_matter(db: Index, about: str, branch: str) -> list[Entry]:
    own = KNOWLEDGE._replace(scopes=PROJECT_SCOPES)
    found = [
        *catalog.linking_to(db, "branch", branch, KNOWLEDGE, 4),
        *_on_topic(db, about, 6),
        *catalog.entries(db, own._replace(types=("decision", "obstacle", "lesson")), 4),
        *catalog.entries(db, own, 3),
    ]
    return list(dict.fromkeys(found))[:MOST_RECORDS]
