"""Measuring the code, and turning the measurements into the lines of the map's pages."""

from typing import NamedTuple

from memory_bank.bank.wording import Translator
from memory_bank.bank.workspace import Bank, Workspace
from memory_bank.base.redact import clean
from memory_bank.codebase.map import architecture, concerns, conventions, quality, stack
from memory_bank.codebase.map.churn import read_history
from memory_bank.codebase.map.focus import choose_focus
from memory_bank.codebase.map.graph import build_graph
from memory_bank.codebase.map.measured_section import Stamp
from memory_bank.codebase.map.metrics import metrics_lines
from memory_bank.codebase.map.picture import Picture
from memory_bank.codebase.map.survey import Survey, own_manifests, own_paths, survey
from memory_bank.codebase.reports import read_reports

MAP_PAGES = {
    "stack": stack.page,
    "architecture": architecture.page,
    "conventions": conventions.page,
    "quality": quality.page,
    "concerns": concerns.page,
}


class CodeMap(NamedTuple):
    survey: Survey
    measurements: dict[str, list[str]]  # each page's lines, by its name
    stamp: Stamp


def map_code(ws: Workspace, bank: Bank, typed_focus: str, _: Translator) -> CodeMap:
    paths, carried = own_paths(ws)
    focus = choose_focus(ws, typed_focus, paths, list(MAP_PAGES))
    surveyed = survey(ws, paths, carried, focus.folder)
    manifests = own_manifests(ws.project, paths, focus.folder)
    picture = Picture(
        survey=surveyed,
        manifests=manifests,
        graph=build_graph(ws, surveyed, manifests),
        history=read_history(ws, focus.folder),
        reports=read_reports(ws.project, paths),
        metrics=metrics_lines(ws, bank) if "quality" in focus.page_names else [],
    )
    commits = picture.history.commits
    stamp = Stamp(commit=commits[0].name[:12] if commits else "", files=len(surveyed.facts))
    measurements = {
        name: clean("\n".join(MAP_PAGES[name](picture, _))).split("\n") for name in focus.page_names
    }
    return CodeMap(surveyed, measurements, stamp)
