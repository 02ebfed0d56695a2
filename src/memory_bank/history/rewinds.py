"""Transcripts that form a tree: the user can go back and carry on from an earlier record."""

from collections.abc import Callable

from memory_bank.base.light_typing import NamedTuple
from memory_bank.history import client_files
from memory_bank.history.client_files import Span
from memory_bank.history.events import Cursor, Record

ROOT = ""


class Link(NamedTuple):
    id: str
    parent: str | None  # ROOT for a first record; None where the record does not say
    # Parallel tool calls also fork the tree. So a fork is a rewind only if a record that can start one
    # leaves a turn behind.
    can_rewind: bool = True
    is_turn: bool = True


LinkOf = Callable[[Record], Link | None]


class _Node(NamedTuple):
    end: int  # the offset after its line
    follows: int  # the index of the node before it in its branch


def abandoned(path: str, cursor: Cursor, link_of: LinkOf) -> list[Span]:
    """What is off the branch that ends in the last record.

    The reader keeps the ID of the last record that it read in the cursor, as "last".
    """
    nodes, reaches_back = _scan(path, cursor, link_of)
    if reaches_back:
        whole = {"glance": cursor.get("glance")}
        nodes, _ = _scan(path, whole, link_of)
    spans = []
    index = len(nodes) - 1
    while index > 0:
        node = nodes[index]
        if node.follows < index - 1:
            spans.append((nodes[node.follows].end, node.end))
        index = node.follows
    return spans


def _scan(path: str, cursor: Cursor, link_of: LinkOf) -> tuple[list[_Node], bool]:
    """The records from the cursor on, and whether one of them may rewind to before it."""
    place = {"offset": cursor.get("offset", 0), "glance": cursor.get("glance")}
    is_resumed = place["offset"] > 0
    nodes = [_Node(place["offset"], follows=0)]  # stands for all that came before
    indexes = {cursor.get("last", ROOT) if is_resumed else ROOT: 0}
    last_turn = 0
    reaches_back = False
    for record in client_files.records(path, place):
        if (link := link_of(record)) is None:
            continue
        follows = len(nodes) - 1
        if link.can_rewind and link.parent is not None:
            parent = indexes.get(link.parent)
            if parent is None:  # a chain that has lost a record says nothing about those before it
                reaches_back = is_resumed
            elif parent < last_turn:
                follows = parent
        indexes[link.id] = len(nodes)
        if link.is_turn:
            last_turn = len(nodes)
        nodes.append(_Node(place["offset"], follows))
    return nodes, reaches_back
