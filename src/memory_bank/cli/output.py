"""Printing a result: JSON, a table on a terminal, or compact text."""

import io
import json
import sys
import time
from collections.abc import Mapping, Sequence
from typing import Any

from memory_bank.base.redact import printable, redact
from memory_bank.commands.result import Result

PROGRESS_SECONDS = 1
COLOURS = {
    "green": ("done", "accepted", "confirmed", "resolved", "create", "passed", "ok"),
    "yellow": ("doing", "proposed", "stale", "update", "warning"),
    "red": ("conflicted", "refuted", "remove", "error", "failed"),
    "dim": ("skipped", "superseded", "expired", "closed", "info"),
}


def use_utf8() -> None:
    """Clients read UTF-8 from a pipe, whatever code page the system has."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")


def say(message: str) -> None:
    """A notice or an error. It may quote what was typed, so it is redacted here."""
    print(redact(printable(message)), file=sys.stderr)


class Progress:
    """A slow command's doings on stderr: a bar on a terminal, and elsewhere a line every few seconds."""

    def __init__(self) -> None:
        self.said = time.monotonic()
        self.bar: Any = None

    def show(self, what: str, fraction: float | None) -> None:
        if fraction is None:
            say(what)
        elif self.bar:
            self.bar.update(self.bar.task_ids[0], description=what, completed=fraction)
        elif sys.stderr.isatty():
            import rich.console
            import rich.progress

            self.bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
            self.bar.add_task(what, total=1)
            self.bar.start()
        elif time.monotonic() - self.said > PROGRESS_SECONDS:
            self.said = time.monotonic()
            say(f"{what}: {fraction:.0%}")

    def close(self) -> None:
        if self.bar:
            self.bar.stop()


def print_json(data: Mapping[str, Any]) -> None:
    print(printable(json.dumps(data, ensure_ascii=False)))


def print_result(result: Result[Any], notices: Sequence[str], as_json: bool) -> None:
    notices = [redact(notice) for notice in notices]
    for notice in notices:
        say(notice)
    if as_json:
        return print_json({**result.data, **({"notices": notices} if notices else {})})
    if result.table and sys.stdout.isatty():
        _print_table(result.table)
        result = result._replace(text="")
    if text := result._replace(recalled=result.recalled and not sys.stdout.isatty()).for_a_model():
        print(printable(text))
    return None


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    styles = {word: colour for colour, words in COLOURS.items() for word in words}
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, name in enumerate(rows[0]):
        short = all(len(row[index]) <= 16 for row in rows)
        table.add_column(name, style="cyan" if name == "ID" else "", no_wrap=short, overflow="fold")
    for row in rows[1:]:
        cells = [printable(cell).partition("\n") for cell in row]
        table.add_row(
            *(
                Text.assemble((first, styles.get(first, "")), (gap + more, "dim"))
                for first, gap, more in cells
            )
        )
    Console().print(table)
