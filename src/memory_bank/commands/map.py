"""`map`: measure the codebase and write five pages about it."""

import os
import re
from collections.abc import Iterator
from typing import Any, TypedDict

from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base import files
from memory_bank.base.errors import Refusal
from memory_bank.base.files import Changes
from memory_bank.base.markdown import counted, shorten
from memory_bank.base.names import slug
from memory_bank.base.redact import clean
from memory_bank.codebase.map import architecture, concerns, conventions, quality, stack
from memory_bank.codebase.map.churn import read_history
from memory_bank.codebase.map.graph import build_graph
from memory_bank.codebase.map.measured_section import Stamp, with_measurements
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.survey import own_manifests, own_paths, survey
from memory_bank.codebase.reports import read_reports
from memory_bank.codebase.shell import run_command
from memory_bank.codebase.tree import folders_above
from memory_bank.commands.result import Result, task_result
from memory_bank.records.adding import add_task
from memory_bank.records.writing import writing
from memory_bank.search import catalog
from memory_bank.search.filters import Filters
from memory_bank.search.reading import reading, recovering

PAGES = {
    "stack": stack.page,
    "architecture": architecture.page,
    "conventions": conventions.page,
    "quality": quality.page,
    "concerns": concerns.page,
}
OTHER_NAMES = {
    "frontend": ("web", "client", "ui", "webapp"),
    "backend": ("server", "api"),
    "api": ("server", "backend"),
}
METRICS_SECONDS = 30
MOST_METRICS = 50


class Mapped(TypedDict):
    paths: list[str]
    changed: list[str]
    focus: str
    files: int
    lines: int
    unparsed: int


def run(ws: Workspace, focus: str | None = None, concern: str | None = None) -> Result[Any]:
    if concern:
        return task_result(ws, add_task(ws, _concern_text(ws, concern)))
    bank, (paths, carried) = ws.bank(None), own_paths(ws)
    page = {"arch": "architecture"}.get(focus or "", focus or "")
    names = [page] if page in PAGES else list(PAGES)
    folder = "" if page in ("", "all", *PAGES) else _folder(ws, page, paths)
    found, manifests = survey(ws, paths, carried, folder), own_manifests(ws.project, paths)
    picture = Picture(
        found,
        manifests,
        build_graph(ws, found, manifests),
        read_history(ws, folder),
        read_reports(ws.project, paths),
        list(_metrics(ws, bank)) if "quality" in names else [],
    )
    stamp = Stamp(picture.history.commits[0].name[:12] if picture.history.commits else "", len(found.facts))
    pages = {name: clean("\n".join(PAGES[name](picture))).split("\n") for name in names}
    written, changed = _save(ws, folder, pages, stamp)
    data = Mapped(
        paths=list(map(ws.shown, written)),
        changed=list(map(ws.shown, changed)),
        focus=folder,
        files=len(found.facts),
        lines=sum(each.lines for each in found.facts.values()),
        unparsed=sum(bool(each.skipped) for each in found.facts.values()),
    )
    unparsed = f"; {data['unparsed']} did not parse" * bool(data["unparsed"])
    lines = [
        f"Mapped {counted(data['files'], 'file')} with {data['lines']:,} lines{unparsed} ({bank.scope}):"
    ]
    return Result(
        data,
        "\n".join(
            lines + [f"- {each}" + " (unchanged)" * (each not in data["changed"]) for each in data["paths"]]
        ),
    )


@recovering
def _save(
    ws: Workspace, folder: str, pages: dict[str, list[str]], stamp: Stamp
) -> tuple[list[str], list[str]]:
    with writing(ws) as writer:
        home = writer.lock(None).path("codebase", *[f"in-{slug(folder)}"] * bool(folder))
        # Another tool's STACK.md is the same file as stack.md on macOS and Windows.
        existing = {name.lower(): name for name in sorted(os.listdir(home))} if os.path.isdir(home) else {}
        paths, changes = (
            [os.path.join(home, existing.get(f"{name}.md", f"{name}.md")) for name in pages],
            Changes(),
        )
        for path, (name, lines) in zip(paths, pages.items(), strict=True):
            file = files.read_for_edit(path)
            if (
                text := with_measurements(
                    file.text, name.title() + f" of {folder}" * bool(folder), lines, stamp
                )
            ) != file.text:
                changes[path] = file.encode(text)
        writer.save(changes, link_from_pages=False)
    return paths, list(changes)


def _folder(ws: Workspace, typed: str, paths: list[str]) -> str:
    folders = {each for path in paths for each in folders_above(path)}
    for base in (ws.cwd, ws.project):
        whole = os.path.realpath(os.path.join(base, typed))
        if whole == ws.project or ws.shown(whole) in folders:
            return f"{ws.shown(whole)}/" * (whole != ws.project)
    wanted = typed.lower().strip("/")
    for pattern in (
        *map(re.escape, (wanted, *OTHER_NAMES.get(wanted, ()))),
        rf"(.*[-_.])?{re.escape(wanted)}([-_.].*)?",
    ):
        matching = sorted(each for each in folders if re.fullmatch(pattern, each.rpartition("/")[2].lower()))
        outermost = [
            each for each in matching if each.count("/") == min(other.count("/") for other in matching)
        ]
        if len(outermost) > 1:
            raise Refusal(f"{typed} matches {', '.join(outermost[:8])}. Name one.")
        if outermost:
            return f"{outermost[0]}/"
    tops = ", ".join(sorted(each for each in folders if each and "/" not in each and each[0] != ".")[:15])
    raise Refusal(
        f"No folder or page matches {typed!r}. Folders: {tops or 'none'}. Pages: {', '.join(PAGES)}."
    )


def _metrics(ws: Workspace, bank: Bank) -> Iterator[str]:
    script = bank.path("metrics.sh")
    if not os.path.isfile(script) or not bank.contains(script):
        return
    if ws.env.get("MB_ALLOW_METRICS_OVERRIDE") != "1":
        yield "Not measured: `metrics.sh` runs only with `MB_ALLOW_METRICS_OVERRIDE=1` in the environment."
        return
    ws.announce(f"$ sh {ws.shown(script)}", None)
    ran = run_command(["sh", script], ws.project, ws.env, METRICS_SECONDS)
    pairs = re.findall(r"(?m)^([\w.-]{1,60}=[^`\r\n]*)", clean(ran.output))
    yield from (f"- `{shorten(each, 200)}`" for each in pairs[:MOST_METRICS])
    ending = (
        ""
        if ran.code == 0
        else f", which ran past {METRICS_SECONDS} s"
        if ran.code is None
        else f", which exited {ran.code}"
    )
    yield from [""] * bool(pairs) + [f"From `{ws.shown(script)}`{ending}."]


@recovering
def _concern_text(ws: Workspace, wanted: str) -> str:
    with reading(ws) as db:
        for entry in catalog.entries(db, Filters(types=["map"], scopes=["team", "private"])):
            for name, action, text in re.findall(concerns.CONCERN_LINE, catalog.text_of(db, entry)):
                if name == wanted:
                    return f"{action} {text}"
    raise Refusal(
        f"No concern has the ID {wanted!r}. They are in codebase/concerns.md, which `memory-bank map` writes."
    )
