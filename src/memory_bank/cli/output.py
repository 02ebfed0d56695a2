"""Printing a result: JSON, a table on a terminal, or compact text."""

import io
import json
import sys
import time
from collections.abc import Mapping, Sequence

from memory_bank.base.light_typing import Any
from memory_bank.base.redact import printable, redact
from memory_bank.commands.result import Result

PROGRESS_SECONDS = 1
SHORT_CELL = 16  # a column of such cells is never wrapped
COLOURS = {
    "green": ("done", "accepted", "confirmed", "resolved", "create", "passed", "ok"),
    "yellow": ("doing", "proposed", "stale", "update", "warning"),
    "red": ("conflicted", "refuted", "remove", "error", "failed"),
    "dim": ("skipped", "superseded", "expired", "closed", "dropped", "info"),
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


def print_error(message: str, as_json: bool) -> None:
    if as_json:
        print_json({"ok": False, "error": redact(message)})
    say(f"memory-bank: {' '.join(message.splitlines())}")


def print_result(result: Result[Any], notices: Sequence[str], as_json: bool) -> None:
    notices = [redact(notice) for notice in notices]
    for notice in notices:
        say(notice)
    if as_json:
        data = dict(result.data)
        if notices:
            data["notices"] = notices
        print_json(data)
        return
    if sys.stdout.isatty():
        result = result._replace(recalled=False)  # a person needs no marked block
        if result.table:
            _print_table(result.table)
            result = result._replace(text="")
    if text := result.for_a_model():
        print(printable(text))


def _print_table(rows: Sequence[Sequence[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    styles = {word: colour for colour, words in COLOURS.items() for word in words}

    def cell(text: str) -> Text:
        first_line, newline, rest = printable(text).partition("\n")
        return Text.assemble((first_line, styles.get(first_line, "")), (newline + rest, "dim"))

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, name in enumerate(rows[0]):
        is_short = all(len(row[index]) <= SHORT_CELL for row in rows)
        table.add_column(name, style="cyan" if name == "ID" else "", no_wrap=is_short, overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(cell, row))
    Console().print(table)
