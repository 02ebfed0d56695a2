"""The records that come up with a prompt: by the files and symbols that it names, and by its words."""

from collections.abc import Iterator

from memory_bank.bank.citations import citations_of
from memory_bank.bank.scopes import CITING_SCOPES
from memory_bank.bank.workspace import Workspace
from memory_bank.codebase.freshness import Checker
from memory_bank.context.by_file import MOST_CITING, citing
from memory_bank.context.named_files import files_named_in
from memory_bank.history.speech import own_words
from memory_bank.search import catalog
from memory_bank.search.filters import RECALLED
from memory_bank.search.prompts import names_of_code, readings
from memory_bank.search.relevance import judge_prompt
from memory_bank.search.store import Index
from memory_bank.search.verdict import Verdict


def for_prompt(ws: Workspace, db: Index, text: str, checker: Checker) -> list[Verdict]:
    """What a client or an app wrote in the user's turn brings nothing."""
    said = own_words(text)
    if not said:
        return []
    prompts = readings(said)
    typed = prompts[0].typed
    verdicts = [*_citing_symbols(db, typed), *citing(ws, db, files_named_in(ws, typed), checker)]
    for prompt in prompts:
        by_words = judge_prompt(db, prompt)
        verdicts += by_words
        if any(verdict.chosen for verdict in by_words):
            break
    return verdicts


def _citing_symbols(db: Index, typed: str) -> Iterator[Verdict]:
    own = RECALLED._replace(scopes=CITING_SCOPES)
    for name in names_of_code(typed):
        for entry in catalog.linking_to(db, "code-word", name.casefold(), own, MOST_CITING):
            for citation in citations_of(entry):
                if name in (citation.symbol, citation.symbol.rpartition(".")[2]):
                    yield Verdict(entry, chosen=True, why=f"cites {citation.name}")
