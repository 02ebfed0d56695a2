"""Finding the decisions in a file that logs them one after another."""

import re
from typing import NamedTuple

from memory_bank.bank.boilerplate import PLACEHOLDER, STAMP, is_said
from memory_bank.base import dates
from memory_bank.base.markdown import heading, one_line, prose_lines, shorten

NAMES = r"(?i)decisions?[-_]?log|decisions"
# Roo gives the parts of a decision sibling headings.
ASPECT = (
    r"(?i)\W*(rationale|reason(s|ing)?|why|implementation( details)?|implications?|details|context|impact|"
    r"consequences|alternatives( considered)?|options( considered)?|status|date|outcome|trade-?offs)"
    r"\W*([:：].*)?$"
)
DECISION = r"(?i)\W*decision\W*$"
DATE_LINE = r"(?i)\W*(date|decided|日期|дата|fecha)\W*[:：]"
FOOTER = r"(?i)\W*(update log|log of updates|footnotes?)\W*$"


class Decision(NamedTuple):
    title: str
    date: str
    first_line: str  # that says something: it tells the decision from the others
    numbers: list[int]  # of its lines, counted from 0


class _Draft(NamedTuple):
    level: int  # of its heading; 0 for a dated line, a bullet or a table row
    heading: str
    day: str  # from a heading above it
    numbers: list[int]

    @property
    def is_named(self) -> bool:
        return self.level > 0 and not re.match(DECISION, self.heading)


def is_decision_log(stem: str) -> bool:
    return bool(re.fullmatch(NAMES, stem))


def decisions_in(text: str) -> list[Decision]:
    """Those with a date, and those under a "Decision" heading."""
    reader = _Reader(text.split("\n"))
    in_prose = {number - 1 for number, _ in prose_lines(text)}
    for number in range(len(reader.lines)):
        reader.read(number, number in in_prose)
    return list(filter(None, map(reader.decision, reader.drafts)))


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.current = _Draft(1, "", "", [])
        self.drafts: list[_Draft] = []
        self.day = ""  # of a heading that is only a date
        self.day_level = 0
        self.aspect = 0  # the level of the heading such as "Rationale" that this line is under
        self.in_footer = False
        self.by_stamp: dict[str, _Draft] = {}

    def read(self, number: int, is_prose: bool) -> None:
        line = self.lines[number]
        if is_prose and (found := heading(line)):
            self._heading(*found)
        elif is_prose and re.match(FOOTER, line):
            self._heading(2, line)
        elif is_prose and is_said(line) and not self.in_footer:
            self._line(line)
        self.current.numbers.append(number)

    def _start(self, level: int, title: str) -> None:
        self.current = _Draft(level, title, self.day, [])
        if not self.in_footer:
            self.drafts.append(self.current)

    def _heading(self, level: int, title: str) -> None:
        is_below = self.current.is_named and 1 < self.current.level < level
        if re.match(ASPECT, title):
            self.aspect = level
            return
        is_part = bool(re.match(DECISION, title)) or bool(
            self._date(self.current) and _words(self.current.heading)
        )
        if is_below and is_part and not dates.find_date(title):
            return
        if 0 < self.aspect < level and not dates.find_date(title) and not re.match(FOOTER, title):
            return
        self.aspect = 0
        self.in_footer = bool(re.match(FOOTER, title))
        if level <= self.day_level:
            self.day = ""
        if level > 1 and dates.find_date(title) and not _words(title):
            self.day = dates.find_date(title)
            self.day_level = level
        self._start(level, title)

    def _line(self, line: str) -> None:
        if line.startswith("|") and not self.aspect and not self._is_dated_section():
            if any(re.match(STAMP, cell.strip()) for cell in line.split("|")):
                self._start(0, "")
            return
        stamp = re.match(STAMP, line)
        if not stamp or (self._is_dated_section() and not line.startswith("[")):
            return
        time = dates.find_date(line)
        is_about_earlier = self.aspect or re.match(ASPECT, line[stamp.end() :])
        if is_about_earlier and time in self.by_stamp:
            self.current = self.by_stamp[time]
            return
        if self.aspect and line[0] in "-*+" and self._said(self.current):
            return
        is_first_under_decision = re.match(DECISION, self.current.heading) and not self._said(self.current)
        is_only_a_date = self.current.is_named and self.current.level > 1 and not _words(line)
        if not is_first_under_decision and not is_only_a_date:
            self._start(0, "")
        self.by_stamp[time] = self.current

    def _is_dated_section(self) -> bool:
        return self.current.is_named and self.current.level > 1 and bool(self._date(self.current))

    def _said(self, draft: _Draft) -> list[str]:
        lines = (self.lines[number].strip() for number in draft.numbers)
        return [line for line in lines if is_said(line) and not re.match(PLACEHOLDER, line)]

    def _date(self, draft: _Draft) -> str:
        if written := dates.tidy(draft.heading.strip("[]")):
            return written
        said = self._said(draft._replace(numbers=draft.numbers[:12]))
        if draft.is_named:
            said = [line for line in said if re.match(DATE_LINE, line) or not _words(line)]
        return next(filter(None, map(dates.tidy, (f" {line}" for line in said))), draft.day)

    def decision(self, draft: _Draft) -> Decision | None:
        said = self._said(draft)
        date = self._date(draft)
        is_called_decision = re.match(r"(?i)\W*decision\b(?! log)", draft.heading)
        named = _words(draft.heading) if draft.is_named else ""
        if draft.level == 1 or not (date or is_called_decision) or not (said or (named and date)):
            return None
        title = named or next(filter(None, map(_words, said)), "")
        if not title:
            return None
        first_line = draft.heading if named else said[0]
        return Decision(shorten(title, 160), date[:16], first_line, draft.numbers)


def _words(line: str) -> str:
    """Without its date, its marks and a "Decision:" before it."""
    if line.startswith("|"):
        cells = (_words(cell.strip()) for cell in line.strip("|").split("|"))
        return next((cell for cell in cells if not re.fullmatch(r"[\w#-]{0,5}\d+|", cell)), "")
    if re.match(DATE_LINE, line):
        return ""
    words = re.sub(rf"^{STAMP}[\])*_]*|[\[(]{STAMP}[\])]|[-–—:] +{STAMP}$|^[-*+] +", "", line).replace(
        "**", ""
    )
    words = re.sub(r"(?i)^[\s:：–—-]*(decision\s*[:：])?", "", words)
    return one_line(words) if re.search(r"\w", words) else ""
