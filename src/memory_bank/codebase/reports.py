"""Reading what test tools leave behind: JUnit XML, Cobertura, LCOV and Go profiles."""

import codecs
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree

from memory_bank.base.errors import Refusal
from memory_bank.base.files import is_inside, read_bytes, relative
from memory_bank.codebase.tree import folders_above, walk

MAX_REPORT_BYTES = 50_000_000
SUFFIXES = (".xml", ".info", ".lcov", ".out", ".cov", ".coverprofile", "coverage.txt")
LONGEST_GO_BLOCK = 5000  # lines; a profile that claims more could fill the memory
# What a JUnit case's `status` or `result` may say, as GoogleTest and CTest write them.
NOT_RUN = {"notrun", "skipped", "disabled", "suppressed", "ignored", "pending"}
FAILED = {"fail", "failed", "failure", "error"}


class Reports(NamedTuple):
    paths: list[str]
    passed: list[str]
    failed: list[str]  # each with the first line of its message
    coverage: dict[str, dict[int, bool]]  # by project file, whether each measured line ran


class MeasuredLine(NamedTuple):
    file: str  # as the report names it
    number: int
    ran: bool


class Report(NamedTuple):
    """What one file says."""

    passed: Sequence[str] = ()
    failed: Sequence[str] = ()
    lines: Sequence[MeasuredLine] = ()
    sources: Sequence[str] = ()  # the folders from which it names its files


def read_reports(project: str, known_files: Sequence[str], since: float = 0.0) -> Reports:
    """Every report in the project that was written after `since`."""
    found = Reports(paths=[], passed=[], failed=[], coverage={})
    by_name: dict[str, list[str]] = {}
    for known in known_files:
        by_name.setdefault(posixpath.basename(known), []).append(known)
    for path, report in _reports_in(project, since):
        found.paths.append(path)
        found.passed.extend(report.passed)
        found.failed.extend(report.failed)
        names = {line.file for line in report.lines}
        project_files = {name: _project_file(project, path, report.sources, name, by_name) for name in names}
        for line in report.lines:
            covered = found.coverage.setdefault(project_files[line.file], {})
            covered[line.number] = line.ran or covered.get(line.number, False)
    return found


def _reports_in(project: str, since: float) -> Iterator[tuple[str, Report]]:
    for path in walk(project):
        if not path.endswith(SUFFIXES):
            continue
        whole = os.path.join(project, path)
        try:
            if not os.path.isfile(whole) or os.stat(whole).st_mtime < since or not is_inside(whole, project):
                continue
            report = _read(whole)
        except (OSError, Refusal, ValueError, LookupError, ElementTree.ParseError):
            continue
        if report.passed or report.failed or report.lines:
            yield path, report


def _read(path: str) -> Report:
    with open(path, "rb") as file:
        head = file.read(2000).removeprefix(codecs.BOM_UTF8)
    if head.startswith(b"mode: "):
        return Report(lines=list(_go_profile(_text(path))))
    if head.startswith((b"TN:", b"SF:")):
        return Report(lines=list(_lcov(_text(path))))
    if re.search(rb"<(testsuites?|coverage)\b", head) and b"<!ENTITY" not in head:
        root = ElementTree.fromstring(read_bytes(path, MAX_REPORT_BYTES))
        report = _junit(root)
        sources = [source.text.strip() for source in root.iter("source") if source.text]
        with suppress(ValueError):  # a damaged line number must not hide a failed test
            return report._replace(lines=list(_cobertura(root)), sources=sources)
        return report
    return Report()


def _text(path: str) -> str:
    return read_bytes(path, MAX_REPORT_BYTES).decode(errors="replace")


def _junit(root: ElementTree.Element) -> Report:
    passed = []
    failed = []
    for case in root.iter("testcase"):
        name = ".".join(filter(None, (case.get("classname"), case.get("name"))))
        faults = [child for child in case if child.tag in ("failure", "error")]
        outcomes = {case.get(attribute, "").lower() for attribute in ("status", "result")}
        if faults:
            message = faults[0].get("message") or faults[0].text or ""
            first_line = message.strip().partition("\n")[0]
            failed.append(f"{name}: {first_line}" if first_line else name)
        elif outcomes & FAILED:
            failed.append(name)
        elif case.find("skipped") is None and not outcomes & NOT_RUN:
            passed.append(name)
    return Report(passed, failed)


def _cobertura(root: ElementTree.Element) -> Iterator[MeasuredLine]:
    for module in root.iter("class"):
        file = module.get("filename", "")
        for line in module.iter("line"):
            yield MeasuredLine(file, int(line.get("number", 0)), ran=line.get("hits", "0") != "0")


def _lcov(text: str) -> Iterator[MeasuredLine]:
    file = ""
    for line in text.splitlines():
        if line.startswith("SF:"):
            file = line.removeprefix("SF:")
        elif line.startswith("DA:"):
            number, count = line.removeprefix("DA:").split(",")[:2]
            yield MeasuredLine(file, int(number), ran=count != "0")


def _go_profile(text: str) -> Iterator[MeasuredLine]:
    for file, first, last, count in re.findall(r"(?m)^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)\r?$", text):
        end = min(int(last), int(first) + LONGEST_GO_BLOCK)
        for number in range(int(first), end + 1):
            yield MeasuredLine(file, number, ran=count != "0")


def _project_file(
    project: str, report_path: str, sources: Sequence[str], name: str, by_name: dict[str, list[str]]
) -> str:
    """Reports name files from a source root, a module path or another machine's disk."""
    name = posixpath.normpath(name.replace("\\", "/"))
    namesakes = by_name.get(posixpath.basename(name), [])
    in_sources = [posixpath.normpath(posixpath.join(source.replace("\\", "/"), name)) for source in sources]
    folders = list(folders_above(report_path))

    exact = [relative(whole, project) for whole in (*in_sources, name) if os.path.isabs(whole)]
    # From another machine, a source counts where it tells more than the name does.
    for whole in in_sources:
        tails = [path for path in namesakes if whole.endswith(f"/{path}") and len(path) > len(name)]
        exact += sorted(tails, key=len, reverse=True)
    for folder in folders:
        exact += [posixpath.normpath(posixpath.join(folder, written)) for written in (*in_sources, name)]
    if found := next((path for path in exact if path in namesakes), None):
        return found

    if tails := [path for path in namesakes if name.endswith(f"/{path}")]:
        return max(tails, key=len)
    for folder in folders:
        prefix = f"{folder}/" if folder else ""
        below = [path for path in namesakes if path.startswith(prefix)]
        fitting = [
            path
            for path in below
            if path.endswith(f"/{name}") or name.endswith(f"/{path.removeprefix(prefix)}")
        ]
        if fitting:  # of several, none is guessed
            return fitting[0] if len(fitting) == 1 else name
    return name


def percent(lines: Sequence[bool]) -> int:
    return 100 * sum(lines) // len(lines) if lines else 0


def gaps(lines: dict[int, bool]) -> str:
    """The lines that never ran, as 3-7, 12."""
    ranges = []
    for ran, run in groupby(sorted(lines), key=lambda number: lines[number]):
        if not ran:
            first, *rest = run
            ranges.append(f"{first}-{rest[-1]}" if rest else str(first))
    return ", ".join(ranges)
