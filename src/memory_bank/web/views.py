"""Each view and each button, as a call of the commands."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from memory_bank.bank.model import ENTRY_TYPES, RECORD_TYPES, RecordType, record_type
from memory_bank.bank.workspace import Workspace
from memory_bank.base import frontmatter
from memory_bank.base.errors import BadUsage
from memory_bank.base.markdown import counted, size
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
from memory_bank.web import edit, overview, setup, surroundings

PAGE_SIZE = 30
TASKS_PER_PAGE = 100
RECENT_RECORDS = 6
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


def _page_number(fields: Fields) -> int:
    typed = fields.get("page", "")
    return max(int(typed), 1) if typed.isdecimal() and len(typed) < 7 else 1


def _paged(items: Sequence[Any], fields: Fields, per_page: int = PAGE_SIZE) -> dict[str, Any]:
    number = _page_number(fields)
    end = number * per_page
    return {"items": items[end - per_page : end], "page": number, "more": len(items) > end}


def _hits(ws: Workspace, fields: Fields, **filters: Any) -> dict[str, Any]:
    number = _page_number(fields)
    # One more than is shown, to learn whether there are more.
    filters |= {"limit": PAGE_SIZE + 1, "offset": (number - 1) * PAGE_SIZE}
    if query := fields.get("q", "").strip():
        hits = search.run(ws, query, with_related=False, **filters).data["hits"]
    else:
        hits = search.list_entries(ws, **filters).data["hits"]
    return {"items": hits[:PAGE_SIZE], "page": number, "more": len(hits) > PAGE_SIZE}


def front(ws: Workspace, fields: Fields) -> Screen:
    types = [kind for kind in RECORD_TYPES if kind != "task"]
    recent = search.list_entries(ws, limit=RECENT_RECORDS, types=types).data["hits"]
    return Screen("overview", {"overview": overview.run(ws), "recent": recent})


def records(ws: Workspace, fields: Fields) -> Screen:
    lists = {f"{name}s": [fields[name]] for name in ("type", "tag", "scope") if name in fields}
    found = _hits(ws, fields, **lists, since=fields.get("since"), archived="archived" in fields)
    return Screen("records", found | {"types": ENTRY_TYPES})


def record(ws: Workspace, fields: Fields) -> Screen:
    shown = show.run(ws, fields.get("id", "")).data
    around = surroundings.run(ws, f"{shown['path']}:{shown['line']}")
    body = frontmatter.parse(shown["text"]).body
    return Screen("record", {"record": shown, "body": body, "around": around, "types": RECORD_TYPES})


def editor(ws: Workspace, fields: Fields) -> Screen:
    draft = edit.open_draft(ws, fields.get("id", ""))
    return Screen("edit", {"draft": draft, "text": draft.text})


def plans(ws: Workspace, fields: Fields) -> Screen:
    rows: list[tuple[object, object]] = []
    for progress in overview.plans(ws):
        if progress.tasks:
            rows += [(progress, planned) for planned in progress.tasks]
        else:
            rows.append((progress, None))  # the plan still gets its card
    return Screen("plans", _paged(rows, fields, TASKS_PER_PAGE))


def timeline(ws: Workspace, fields: Fields) -> Screen:
    return Screen("timeline", _hits(ws, fields, types=["session,conversation,daily"], archived=True))


def map_pages(ws: Workspace, fields: Fields) -> Screen:
    hits = search.list_entries(ws, types=["map"]).data["hits"]
    paths = sorted({hit["path"] for hit in hits}, key=lambda path: (path.count("/"), path))
    if not paths:
        return Screen("map", {"paths": [], "chosen": None, "text": ""})
    chosen = fields["id"] if fields.get("id") in paths else paths[0]
    return Screen("map", {"paths": paths, "chosen": chosen, "text": show.run(ws, chosen).data["text"]})


def review(ws: Workspace, fields: Fields) -> Screen:
    data = reconcile.run(ws).data
    candidates = [*data["candidates"], *data["corrections"]]
    return Screen("review", _paged(candidates, fields) | {"types": RECORD_TYPES})


def agent(ws: Workspace, fields: Fields) -> Screen:
    text = preview(ws)
    log = recall.run(ws, log=True).data["log"]
    tried = recall.run(ws, fields["q"], explain=True).data if "q" in fields else None
    values = {"brief": text, "size": size(text), "budget": brief.BUDGET, "tried": tried}
    return Screen("agent", values | _paged(log, fields))


def set_up(ws: Workspace, fields: Fields) -> Screen:
    state = setup.run(ws)
    findings = finding_rows(ws, state.findings + check_bank(ws))
    return Screen("setup", {"setup": state} | _paged(findings, fields))


def save(ws: Workspace, fields: Fields) -> Screen | Done:
    try:
        edit.save_draft(ws, fields.get("id", ""), fields.get("text", ""), fields.get("version", ""))
    except edit.Conflict as conflict:
        values = {"draft": conflict.theirs, "text": fields["text"], "conflict": str(conflict)}
        return Screen("edit", values, status=409)
    return Done("Saved.", "record", {"id": fields["id"]})


def _kind(fields: Fields) -> RecordType:
    return record_type(fields.get("type")) or "note"


def supersede(ws: Workspace, fields: Fields) -> Done:
    saved = note.run(
        ws,
        title=fields.get("title", ""),
        text=fields.get("text"),
        kind=_kind(fields),
        tags=fields.get("tags"),
        supersedes=[fields.get("id", "")],
        code=[cited.strip() for cited in fields.get("code", "").split(",") if cited.strip()],
        # The form shows the old record's code, so an empty field was emptied on purpose.
        inherit_code=False,
    )
    return Done("Saved. The old record is kept, as superseded.", "record", {"id": saved.data["id"]})


def confirm_one(ws: Workspace, fields: Fields) -> Done:
    name = fields.get("id", "")
    return Done(confirm.run(ws, name).text, "record", {"id": name})


def tick(ws: Workspace, fields: Fields) -> Done:
    action = fields.get("action", "")
    if action not in ("add", *task.ACTIONS):
        raise BadUsage("That is not something that a task can do.")
    is_new = action == "add"
    text_or_id = fields.get("text" if is_new else "id", "")
    changed = task.run(ws, action, [text_or_id]).data["tasks"][0]
    return Done("Added." if is_new else "", "plans", {"page": fields.get("page", ""), "at": changed["id"]})


def promote_one(ws: Workspace, fields: Fields) -> Done:
    saved = promote.run(
        ws,
        name=fields.get("id", ""),
        title=fields.get("title"),
        kind=_kind(fields),
        text=fields.get("text"),
        scope="private" if "private" in fields else None,
    )
    return Done(saved.text, "review")


def dismiss(ws: Workspace, fields: Fields) -> Done:
    return Done(reconcile.run(ws, [fields.get("id", "")]).text, "review")


def set_capture(ws: Workspace, fields: Fields) -> Done:
    setup.set_capture(ws, fields.get("mode", ""))
    return Done("Saved in your own config.", "setup")


def capture_now(ws: Workspace, fields: Fields) -> Done:
    return Done(capture.run(ws).text, "review")


def write_daily(ws: Workspace, fields: Fields) -> Done:
    return Done(daily.run(ws).footer or "Nothing is recorded for today.", "timeline")


def map_now(ws: Workspace, fields: Fields) -> Done:
    mapped = codebase_map.run(ws).data
    message = f"Mapped {counted(mapped['files'], 'file')} with {mapped['lines']:,} lines"
    if mapped["unparsed"]:
        message += f"; {mapped['unparsed']} did not parse"
    return Done(f"{message}.", "map")


VIEWS: dict[str, Callable[[Workspace, Fields], Screen | Done]] = {
    "": front,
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
ACTIONS: dict[str, Callable[[Workspace, Fields], Screen | Done]] = {
    "edit": save,
    "supersede": supersede,
    "confirm": confirm_one,
    "task": tick,
    "promote": promote_one,
    "dismiss": dismiss,
    "setup": set_capture,
    "capture": capture_now,
    "daily": write_daily,
    "map": map_now,
}
