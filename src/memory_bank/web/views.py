"""Each view and each button, as a call of the commands."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memory_bank.bank.model import ENTRY_TYPES, RECORD_TYPES
from memory_bank.bank.workspace import Workspace
from memory_bank.base import frontmatter
from memory_bank.base.errors import BadUsage
from memory_bank.base.markdown import size
from memory_bank.commands import (
    capture,
    confirm,
    daily,
    note,
    promote,
    recall,
    reconcile,
    search,
    show,
    task,
)
from memory_bank.commands import map as codebase_map
from memory_bank.context import brief
from memory_bank.context.opening import preview
from memory_bank.health.bank import check_bank
from memory_bank.health.findings import finding_rows
from memory_bank.records.hits import Hit
from memory_bank.web import edit, overview, setup, surroundings

PAGE_SIZE = 30
TASKS_PER_PAGE = 100
Fields = dict[str, str]


class Page(NamedTuple):
    template: str
    values: dict[str, Any]
    status: int = 200


class Done(NamedTuple):
    """Where the browser goes after an action."""

    message: str
    view: str
    query: Fields = {}  # noqa: RUF012


def _number(fields: Fields) -> int:
    return max(int(page), 1) if (page := fields.get("page", "")).isdecimal() and len(page) < 7 else 1


def _paged(items: Sequence[Any], fields: Fields, each: int = PAGE_SIZE) -> dict[str, Any]:
    page = _number(fields)
    return {"items": items[(page - 1) * each : page * each], "page": page, "more": len(items) > page * each}


def _hits(ws: Workspace, fields: Fields, **wanted: Any) -> dict[str, Any]:
    page, query = _number(fields), fields.get("q", "").strip()
    part = {"limit": PAGE_SIZE + 1, "offset": (page - 1) * PAGE_SIZE, **wanted}
    hits: list[Hit] = (search.run(ws, query, **part) if query else search.list_entries(ws, **part)).data[
        "hits"
    ]
    return {"items": hits[:PAGE_SIZE], "page": page, "more": len(hits) > PAGE_SIZE}


def home(ws: Workspace, fields: Fields) -> Page:
    recent = search.list_entries(ws, 6, types=[each for each in RECORD_TYPES if each != "task"]).data["hits"]
    return Page("overview", {"overview": overview.run(ws), "recent": recent})


def records(ws: Workspace, fields: Fields) -> Page:
    lists = {f"{name}s": [fields[name]] for name in ("type", "tag", "scope") if name in fields}
    found = _hits(ws, fields, **lists, since=fields.get("since"), archived="archived" in fields)
    return Page("records", found | {"types": ENTRY_TYPES})


def record(ws: Workspace, fields: Fields) -> Page:
    shown = show.run(ws, fields.get("id", "")).data
    around = surroundings.run(ws, f"{shown['path']}:{shown['line']}")
    return Page(
        "record",
        {
            "record": shown,
            "body": frontmatter.parse(shown["text"]).body,
            "around": around,
            "types": RECORD_TYPES,
        },
    )


def editor(ws: Workspace, fields: Fields) -> Page:
    return Page("edit", {"draft": (draft := edit.open_draft(ws, fields.get("id", ""))), "text": draft.text})


def plans(ws: Workspace, fields: Fields) -> Page:
    everything = overview.plans(ws)
    rows = [(each, one) for each in everything for one in [*each.tasks, None][: len(each.tasks) or 1]]
    return Page("plans", _paged(rows, fields, TASKS_PER_PAGE))


def timeline(ws: Workspace, fields: Fields) -> Page:
    return Page("timeline", _hits(ws, fields, types=["session,conversation,daily"], archived=True))


def map_pages(ws: Workspace, fields: Fields) -> Page:
    paths = sorted(
        {hit["path"] for hit in search.list_entries(ws, types=["map"]).data["hits"]},
        key=lambda path: (path.count("/"), path),
    )
    chosen = fields.get("id") if fields.get("id") in paths else next(iter(paths), None)
    return Page(
        "map", {"paths": paths, "chosen": chosen, "text": show.run(ws, chosen).data["text"] if chosen else ""}
    )


def review(ws: Workspace, fields: Fields) -> Page:
    return Page("review", _paged(reconcile.run(ws).data["candidates"], fields) | {"types": RECORD_TYPES})


def agent(ws: Workspace, fields: Fields) -> Page:
    text, log = preview(ws), recall.run(ws, log=True).data["log"]
    tried = recall.run(ws, fields["q"], explain=True).data if "q" in fields else None
    return Page(
        "agent",
        {"brief": text, "size": size(text), "budget": brief.BUDGET, "tried": tried} | _paged(log, fields),
    )


def set_up(ws: Workspace, fields: Fields) -> Page:
    state = setup.run(ws)
    return Page("setup", {"setup": state} | _paged(finding_rows(ws, state.findings + check_bank(ws)), fields))


def save(ws: Workspace, fields: Fields) -> Page | Done:
    try:
        edit.save_draft(ws, fields.get("id", ""), fields.get("text", ""), fields.get("version", ""))
    except edit.Conflict as conflict:
        return Page(
            "edit", {"draft": conflict.theirs, "text": fields["text"], "conflict": str(conflict)}, 409
        )
    return Done("Saved.", "record", {"id": fields["id"]})


def _kind(fields: Fields) -> str:
    return fields["type"] if fields.get("type") in RECORD_TYPES else "note"


def supersede(ws: Workspace, fields: Fields) -> Done:
    given = (
        fields.get("title", ""),
        fields.get("text"),
        _kind(fields),
        fields.get("tags"),
        [fields.get("id", "")],
    )
    code = [each.strip() for each in fields.get("code", "").split(",") if each.strip()]
    # The form shows the old record's code, so an empty field was emptied on purpose.
    saved = note.run(ws, *given, code=code, inherit_code=False)
    return Done("Saved. The old record is kept, as superseded.", "record", {"id": saved.data["id"]})


def tick(ws: Workspace, fields: Fields) -> Done:
    action, key = fields.get("action", ""), fields.get("id", "")
    if action not in ("add", *task.ACTIONS):
        raise BadUsage("That is not something that a task can do.")
    [changed] = task.run(ws, action, [fields.get("text", "") if action == "add" else key]).data["tasks"][:1]
    return Done("Added." * (action == "add"), "plans", {"page": fields.get("page", ""), "at": changed["id"]})


def promote_one(ws: Workspace, fields: Fields) -> Done:
    scope = "private" if "private" in fields else None
    saved = promote.run(
        ws, fields.get("id", ""), fields.get("title"), _kind(fields), text=fields.get("text"), scope=scope
    )
    return Done(saved.text, "review")


def dismiss(ws: Workspace, fields: Fields) -> Done:
    return Done(reconcile.run(ws, [fields.get("id", "")]).text, "review")


def set_capture(ws: Workspace, fields: Fields) -> Done:
    setup.set_capture(ws, fields.get("mode", ""))
    return Done("Saved in your own config.", "setup")


VIEWS: dict[str, Callable[[Workspace, Fields], Page | Done]] = {
    "": home,
    "records": records,
    "record": record,
    "edit": editor,
    "plans": plans,
    "timeline": timeline,
    "map": map_pages,
    "review": review,
    "agent": agent,
    "setup": set_up,
}
ACTIONS: dict[str, Callable[[Workspace, Fields], Page | Done]] = {
    "edit": save,
    "supersede": supersede,
    "confirm": lambda ws, fields: Done(
        confirm.run(ws, fields.get("id", "")).text, "record", {"id": fields["id"]}
    ),
    "task": tick,
    "promote": promote_one,
    "dismiss": dismiss,
    "setup": set_capture,
    "capture": lambda ws, _: Done(capture.run(ws).text, "review"),
    "daily": lambda ws, _: Done(daily.run(ws).footer or "Nothing is recorded for today.", "timeline"),
    "map": lambda ws, _: Done(codebase_map.run(ws).text.partition(" (")[0] + ".", "map"),
}
