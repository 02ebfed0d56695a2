"""What a view or a button hands back, and what several of them read from a request."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from memory_bank.bank.model import RecordType, record_type
from memory_bank.bank.workspace import Workspace
from memory_bank.commands import search

PAGE_SIZE = 30
Fields = dict[str, str]


class Screen(NamedTuple):
    """What the browser is shown: a template, and the values that fill it."""

    template: str
    values: dict[str, Any]
    status: int = 200


class Done(NamedTuple):
    """Where the browser goes after an action."""

    message: str
    view: str
    query: Fields = {}  # noqa: RUF012


def page_number(fields: Fields) -> int:
    typed = fields.get("page", "")
    return max(int(typed), 1) if typed.isdecimal() and len(typed) < 7 else 1


def paged(items: Sequence[Any], fields: Fields, per_page: int = PAGE_SIZE) -> dict[str, Any]:
    number = page_number(fields)
    end = number * per_page
    return {"items": items[end - per_page : end], "page": number, "more": len(items) > end}


def found_hits(ws: Workspace, fields: Fields, **filters: Any) -> dict[str, Any]:
    number = page_number(fields)
    # One more than is shown, to learn whether there are more.
    filters |= {"limit": PAGE_SIZE + 1, "offset": (number - 1) * PAGE_SIZE}
    if query := fields.get("q", "").strip():
        hits = search.run(ws, query, with_related=False, **filters).data["hits"]
    else:
        hits = search.list_entries(ws, **filters).data["hits"]
    return {"items": hits[:PAGE_SIZE], "page": number, "more": len(hits) > PAGE_SIZE}


def chosen_type(fields: Fields) -> RecordType:
    return record_type(fields.get("type")) or "note"
