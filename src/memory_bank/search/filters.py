"""Which entries a look-up is among."""

from collections.abc import Sequence

from memory_bank.bank.model import EntryType
from memory_bank.bank.scopes import Scope
from memory_bank.base.light_typing import NamedTuple


class Filters(NamedTuple):
    types: Sequence[EntryType] = ()
    tags: Sequence[str] = ()
    scopes: Sequence[Scope] = ()
    statuses: Sequence[str] = ()
    since: str = ""
    until: str = ""
    conversations: bool = False
    archived: bool = False  # also those that are archived, expired or superseded
    without_types: Sequence[EntryType] = ()
    without_statuses: Sequence[str] = ()
    plan_status: str = ""  # of the plans, only those with this one
    siblings: bool = False  # also what only other worktrees have


# What guides work, as opposed to what tracks it.
KNOWLEDGE = Filters(
    types=("decision", "obstacle", "lesson", "pattern", "api", "context", "note", "hypothesis"),
    without_statuses=("conflicted", "deprecated", "rejected", "unreviewed", "candidate"),
)
RECALLED = KNOWLEDGE._replace(siblings=True)
# Whoever proposes what was tried and given up should hear why.
FOR_A_PROMPT = RECALLED._replace(types=(*KNOWLEDGE.types, "plan"), plan_status="dropped")
RUNNING_EXPERIMENTS = Filters(types=("experiment",), statuses=("running",))
