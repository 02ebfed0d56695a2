"""Reading what test tools leave behind: JUnit XML, Cobertura, LCOV and Go profiles."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree

from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes
from memory_bank.codebase.tree import walk

MAX_REPORT_BYTES = 50_000_000
SUFFIXES = (".xml", ".info", ".lcov", ".out", ".cov", ".coverprofile", "coverage.txt")
Hit = tuple[str, int, bool]  # a file as the report names it, a line, and whether it ran


class Reports(NamedTuple):
    paths: list[str]
    passed: list[str]
    failed: list[str]  # each with the first line of its message
    coverage: dict[str, dict[int, bool]]  # by project file, whether each measured line ran


def read_reports(project: str, known_files: Sequence[str], since: float = 0.0) -> Reports:
    """Every report in the project that was written after `since`."""
    found = Reports([], [], [], {})
    by_name: dict[str, list[str]] = {}
    for known in known_files:
        by_name.setdefault(known.rpartition("/")[2], []).append(known)
    for path in (each for each in walk(project) if each.endswith(SUFFIXES)):
        whole = os.path.join(project, path)
        with suppress(OSError, Refusal, ValueError, LookupError, ElementTree.ParseError):
            if os.stat(whole).st_mtime >= since and is_inside(whole, project):
                before = len(found.passed) + len(found.failed)
                hits = list(_read(whole, found))
                files = {name: _project_file(name, by_name) for name in {name for name, _, _ in hits}}
                for name, line, ran in hits:
                    lines = found.coverage.setdefault(files[name], {})
                    lines[line] = ran or lines.get(line, False)
                found.paths.extend([path] * (bool(hits) or len(found.passed) + len(found.failed) > before))
    return found


def _read(path: str, found: Reports) -> Iterator[Hit]:
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        head = file.read(2000).removeprefix(b"\xef\xbb\xbf")
    if head.startswith(b"mode: "):
        yield from _go(read_bytes(path, MAX_REPORT_BYTES).decode(errors="replace"))
    elif head.startswith((b"TN:", b"SF:")):
        yield from _lcov(read_bytes(path, MAX_REPORT_BYTES).decode(errors="replace"))
    elif re.search(rb"<(testsuites?|coverage)\b", head) and b"<!ENTITY" not in head:
        root = ElementTree.fromstring(read_bytes(path, MAX_REPORT_BYTES))
        _junit(root, found)
        for module in root.iter("class"):
            for line in module.iter("line"):
                yield module.get("filename", ""), int(line.get("number", 0)), line.get("hits", "0") != "0"


def _junit(root: ElementTree.Element, found: Reports) -> None:
    for case in root.iter("testcase"):
        name = ".".join(filter(None, (case.get("classname"), case.get("name"))))
        if faults := [each for each in case if each.tag in ("failure", "error")]:
            message = (faults[0].get("message") or faults[0].text or "").strip().partition("\n")[0]
            found.failed.append(f"{name}: {message}" if message else name)
        elif case.find("skipped") is None:
            found.passed.append(name)


def _lcov(text: str) -> Iterator[Hit]:
    name = ""
    for line in text.splitlines():
        if line.startswith("SF:"):
            name = line[3:]
        elif line.startswith("DA:"):
            number, count = line[3:].split(",")[:2]
            yield name, int(number), count != "0"


def _go(text: str) -> Iterator[Hit]:
    for name, first, last, count in re.findall(r"(?m)^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)\r?$", text):
        yield from (
            (name, line, count != "0") for line in range(int(first), min(int(last), int(first) + 5000) + 1)
        )


def _project_file(name: str, by_name: dict[str, list[str]]) -> str:
    """Reports name files from a source root, a module path or another machine's disk."""
    name = name.replace("\\", "/")
    same = by_name.get(name.rpartition("/")[2], [])
    fitting = [each for each in same if f"/{name}".endswith(f"/{each}") or each.endswith(f"/{name}")]
    return name if name in fitting else max(fitting, key=len, default=name)


def percent(lines: Sequence[bool]) -> int:
    return 100 * sum(lines) // len(lines) if lines else 0


def gaps(lines: dict[int, bool]) -> str:
    """The lines that never ran, as 3-7, 12."""
    runs: list[list[int]] = [[]]
    for number in sorted(lines):
        if not lines[number]:
            runs[-1].append(number)
        elif runs[-1]:
            runs.append([])
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs if run)
