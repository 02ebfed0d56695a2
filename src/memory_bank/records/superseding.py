"""Replacing records with another, so that one is left live."""

import os
from collections.abc import Sequence

from memory_bank.bank.links import link_to
from memory_bank.bank.model import Entry
from memory_bank.bank.scopes import Scope
from memory_bank.bank.workspace import Workspace
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.light_typing import NamedTuple
from memory_bank.records.changing import changed
from memory_bank.records.writer import Writer
from memory_bank.search import catalog
from memory_bank.search.store import Index


class Successor(NamedTuple):
    scope: Scope
    path: str
    name: str  # its label, or else its title


def with_successors(writer: Writer, named: Sequence[Entry], new_id: str = "") -> list[Entry]:
    """The named records, and the live ones that have replaced any of them since."""
    found = list(named)
    for entry in named:
        for successor in live_successors(writer.db, entry):
            if successor.id != new_id and successor not in found:
                writer.ws.tell(f"{entry.id} was already superseded by {successor.id}, which is replaced too.")
                found.append(successor)
    return list(dict.fromkeys(found))


def live_successors(db: Index, entry: Entry) -> list[Entry]:
    """More than one where two branches each replaced it."""
    chain = [entry]
    for link in chain:  # it grows on the way, and a circle typed by hand ends it
        chain += [later for later in catalog.linking_to(db, "supersedes", link.id) if later not in chain]
    return [later for later in chain[1:] if later.status != "superseded"]


def ids_to_name(writer: Writer, old: Sequence[Entry], scope: Scope) -> list[str]:
    """For the successor's `supersedes`. The banks of those that it does not name are locked for `marked`."""
    for entry in old:
        if _is_hidden_from(entry, scope):
            writer.lock(entry.scope)
    return [entry.id for entry in old if not _is_hidden_from(entry, scope)]


def _is_hidden_from(entry: Entry, scope: Scope) -> bool:
    """To teammates, the ID of one of the user's own records would be a broken reference."""
    return scope == "team" and entry.scope in ("private", "global") and entry.is_whole_file


def marked(ws: Workspace, old: Sequence[Entry], successor: Successor) -> Changes:
    """Superseded records say so in their own files too, for people who read without the tool."""
    changes: Changes = {}
    for entry in old:
        if entry.type in ("page", "map"):
            raise Refusal(f"{ws.shown(entry.path)} is a page, not a record. Edit it instead.")
        if entry.type == "plan" and entry.status in ("open", "paused", "conflicted"):
            raise Refusal(
                f"{entry.id} is an open plan, which nothing supersedes. `memory-bank plan close {entry.id}` "
                f"closes it, and `memory-bank plan drop {entry.id} WHY` gives it up."
            )
        is_in_same_bank = entry.scope == successor.scope
        if (is_in_same_bank and entry.is_whole_file) or _is_hidden_from(entry, successor.scope):
            status = "superseded"
            if entry.details.own_style:
                status += f" by [{successor.name}]({link_to(successor.path, os.path.dirname(entry.path))})"
            changes |= changed(entry, {"status": status})
    return changes
