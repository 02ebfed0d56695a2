"""What an import of instruction files says. It stays short however long they are."""

import shlex

from memory_bank.base.markdown import counted, shorten, size
from memory_bank.records.instruction_import import FileRow, ImportedInstructions, Movable, Route

MOST_FILES = 3
MOST_RULES = 10
RULES_BYTES = 1800
MOST_RANGES = 6
ROUTES: dict[Route, str] = {
    "file": "Comes up with its files",
    "error": "Comes up with its error",
    "search": "Only found by a search or a matching prompt, so keep what every session needs",
}


def mention(names: list[str]) -> list[str]:
    """For instruction files that were not named."""
    if not names:
        return []
    lines = ["Instruction files are split into records only when named:"]
    lines += [f"- {shlex.join(['memory-bank', 'import', name])}" for name in names[:MOST_RULES]]
    if len(names) > MOST_RULES:
        lines.append(f"- … and {len(names) - MOST_RULES} more")
    return lines


def advice(data: ImportedInstructions) -> list[str]:
    lines = _rules(data)
    always_loaded = [file for file in data["files"] if file["always_loaded"]]
    for file in always_loaded[:MOST_FILES]:
        lines += _could_leave(file, [row for row in data["could_leave"] if row["path"] == file["path"]])
    if len(always_loaded) > MOST_FILES:
        lines.append(f"In all {len(always_loaded)} files, {data['bytes_saved']:,} bytes could leave.")
    if at_times := len(data["files"]) - len(always_loaded):
        lines.append(f"Nothing to save in {counted(at_times, 'file')} that clients load only when needed.")
    if data["files"]:
        lines.append("The source is unchanged. --json lists every record, rule and line.")
    return lines


def _rules(data: ImportedInstructions) -> list[str]:
    rules = data["proposed_rules"]
    if not rules:
        return []
    lines = [f"{counted(len(rules), 'rule')} proposed, none made. Run only those that the user accepts:"]
    room = RULES_BYTES
    for rule in rules:
        if size(rule["command"]) <= room and len(lines) <= MOST_RULES:
            lines.append(f"  {rule['command']}")
            room -= size(rule["command"])
    if left_out := len(rules) - (len(lines) - 1):
        lines.append(f"  … and {left_out} more")
    return lines


def _could_leave(file: FileRow, rows: list[Movable]) -> list[str]:
    if not rows:
        return [f"Nothing could leave {file['path']}: what it says reads as rules, or is not in a record."]
    saved = sum(row["bytes"] for row in rows)
    lines = [f"Could leave {file['path']}, saving {saved:,} of {file['bytes']:,} bytes (rules stay):"]
    for route, meaning in ROUTES.items():
        if ranges := _ranges([row for row in rows if row["by"] == route]):
            largest = sorted(ranges, key=lambda row: -row["bytes"])[:MOST_RANGES]
            places = [_place(row) for row in sorted(largest, key=lambda row: row["lines"])]
            if len(ranges) > MOST_RANGES:
                places.append(f"and {len(ranges) - MOST_RANGES} more")
            route_bytes = sum(row["bytes"] for row in ranges)
            lines.append(f"- {meaning} ({route_bytes:,} bytes): lines {', '.join(places)}")
    return lines


def _ranges(rows: list[Movable]) -> list[Movable]:
    """Neighbours under one heading are joined."""
    ranges: list[Movable] = []
    for row in sorted(rows, key=lambda row: row["lines"]):
        above = ranges[-1] if ranges else None
        if above and above["heading"] == row["heading"] and row["lines"][0] == above["lines"][1] + 1:
            above["lines"] = [above["lines"][0], row["lines"][1]]
            above["bytes"] += row["bytes"]
        else:
            ranges.append(row.copy())
    return ranges


def _place(row: Movable) -> str:
    first, last = row["lines"]
    span = f"{first}-{last}" if last > first else str(first)
    return f"{span} ({shorten(row['heading'], 40)})" if row["heading"] else span
