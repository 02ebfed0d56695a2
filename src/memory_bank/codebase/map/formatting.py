"""The Markdown that the map is written in."""

from collections.abc import Iterable, Sequence

from memory_bank.base.markdown import counted


def section(title: str, lines: Iterable[str], otherwise: str = "") -> list[str]:
    """Left out if there is nothing to say."""
    body = list(lines)
    if not body and otherwise:
        body = [otherwise]
    return [f"## {title}", "", *body, ""] if body else []


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    body = [[_cell(value) for value in row] for row in rows]
    if not body:
        return []
    rule = ["---"] * len(header)
    return [f"| {' | '.join(row)} |" for row in (header, rule, *body)]


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value).replace("|", "\\|")


def first_few(items: Sequence[str], most: int) -> str:
    shown = ", ".join(items[:most])
    return f"{shown} and {len(items) - most} more" if len(items) > most else shown


def listed(names: Iterable[str], most: int = 8) -> str:
    return first_few([f"`{name}`" for name in names], most)


def share(part: int, whole: int, noun: str) -> str:
    return f"{100 * part // whole}% of {counted(whole, noun)}"
