"""Checking records against the code, with the index remembering what has been worked out."""

import time
from contextlib import suppress
from functools import partial

from memory_bank.bank.citations import citations_of
from memory_bank.bank.model import Entry
from memory_bank.bank.workspace import Workspace
from memory_bank.codebase.freshness import Checker, OutOfTime, check
from memory_bank.search import memos
from memory_bank.search.store import Index

HOOK_SECONDS = 0.4


def checker_for(ws: Workspace, db: Index, seconds: float = float("inf")) -> Checker:
    return Checker(ws.project, partial(memos.remembered, db), time.monotonic() + seconds)


def why_stale(checker: Checker, entry: Entry) -> str:
    """What changed, or nothing. What a hook has no time for, it finishes on a later call."""
    with suppress(OutOfTime):
        problems = [check(checker, citation).problem for citation in citations_of(entry)]
        return "; ".join(filter(None, problems))
    return ""
