"""All that was measured, for the pages to draw on."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from memory_bank.base.markdown import counted
from memory_bank.codebase.map.churn import History
from memory_bank.codebase.map.graph import Graph
from memory_bank.codebase.map.manifests import Manifest
from memory_bank.codebase.map.survey import Survey
from memory_bank.codebase.reports import Reports


class Picture(NamedTuple):
    survey: Survey
    manifests: list[Manifest]
    graph: Graph
    history: History
    reports: Reports
    metrics: list[str]  # lines about the project's own metrics.sh


def section(title: str, lines: Iterable[str], otherwise: str = "") -> list[str]:
    said = list(lines) or [otherwise] * bool(otherwise)
    return [f"## {title}", "", *said, ""] if said else []


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    body = [
        [f"{cell:,}" if isinstance(cell, int) else str(cell).replace("|", "\\|") for cell in row]
        for row in rows
    ]
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)] if body else []


def listed(names: Iterable[str], most: int = 8) -> str:
    found = list(names)
    return ", ".join(f"`{each}`" for each in found[:most]) + f" and {len(found) - most} more" * (
        len(found) > most
    )


def share(part: int, whole: int, noun: str) -> str:
    return f"{100 * part // whole}% of {counted(whole, noun)}"
