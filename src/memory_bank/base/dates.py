"""Recorded times. File times are never used: a fresh clone resets them."""

import re
from collections.abc import Callable
from datetime import date, datetime, timedelta

from memory_bank.base.errors import BadUsage

DAY = 86_400
CLOCK_SLACK = 300  # seconds by which two machines' clocks may differ
UNIT_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
LONGEST_SPAN_DAYS = 18_000  # stays after 1970, before which Windows has no local time
DATE_IN_TEXT = r"(?<!\d)(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:[ T_](\d\d)[-:]?(\d\d)(?![\d-]))?"
NUMBERS_THEN_YEAR = r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})(?:[a-z]{{0,3}}(?:uary|ber)|ch|il|e|y|ust|t)?"
DAY_OF_MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
WITH_MONTH_NAME = (
    rf"\b{MONTH}[-. ]+{DAY_OF_MONTH}[-, ]+(?P<year>\d{{4}})\b",
    rf"\b{DAY_OF_MONTH}(?: of)?[-./ ]+{MONTH}[-.,/ ]+(?P<year>\d{{4}})\b",
)
DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}


def now() -> str:
    # Milliseconds keep the order of records that a script writes in one second.
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def today() -> str:
    return date.today().isoformat()


def find_date(text: str) -> str:
    """The first year-first date in the text, with its time if it has one, in ISO form."""
    for match in re.finditer(DATE_IN_TEXT, text):
        year, month, day, hour, minute = (int(part or 0) for part in match.groups())
        try:
            found = date(year, month, day).isoformat()
        except ValueError:
            continue
        has_time = match[4] and hour < 24 and minute < 60
        return f"{found}T{hour:02}:{minute:02}" if has_time else found
    return ""


def tidy(text: str) -> str:
    """A front matter date in ISO form, or nothing if it is not a date or could be two."""
    is_iso = re.match(r"\d{4}-\d\d-\d\d", text) and seconds(text)
    if is_iso:
        return text
    readings = _readings(text)
    return readings[0] if len(readings) == 1 else ""


def why_unread(text: str) -> str:
    """For a text of which `tidy` makes nothing: the rest of a sentence about it, with the cure."""
    if readings := _readings(text):
        return f"could be {' or '.join(readings)}; write one of those"
    return "is not a date; write it like 2026-03-31"


def _readings(text: str) -> list[str]:
    """Each date that the text may mean."""
    if not text:  # as for most fields, so the patterns are not compiled
        return []
    if year_first := find_date(text):
        return [year_first]
    candidates = []
    if match := re.fullmatch(r"(\d{4})(\d\d)(\d\d)", text):
        candidates.append((int(match[1]), int(match[2]), int(match[3])))
    if match := re.search(NUMBERS_THEN_YEAR, text):
        first, second, year = map(int, match.group(1, 3, 4))
        candidates += [(year, first, second), (year, second, first)]
    for pattern in WITH_MONTH_NAME:
        if match := re.search(pattern, text.lower()):
            candidates.append((int(match["year"]), MONTHS.index(match["month"]) + 1, int(match["day"])))
    real = {find_date(f"{year}-{month}-{day}") for year, month, day in candidates}
    return sorted(real - {""})


def seconds(recorded: str) -> float:
    try:
        return datetime.fromisoformat(recorded).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def from_seconds(moment: float, precision: str = "seconds") -> str:
    return datetime.fromtimestamp(max(moment, DAY)).astimezone().isoformat(timespec=precision)


def age(moment: float, _: Callable[..., str] = str.format) -> str:
    """How long ago, roughly, in the words that `_` translates to. Nothing for an unknown time."""
    if not moment:
        return ""
    elapsed = datetime.now().timestamp() - moment
    if elapsed < -CLOCK_SLACK:
        return _("dated in the future")
    if elapsed >= 2 * DAY:
        return _("{count} days ago", count=int(elapsed // DAY))
    if elapsed >= 2 * 3600:
        return _("{count} hours ago", count=int(elapsed // 3600))
    if elapsed >= 10 * 60:
        return _("{count} minutes ago", count=int(elapsed // 60))
    return _("minutes ago")


def parse_moment(text: str, flag: str, *, ahead: bool = False) -> str:
    """A date typed as an option: a day by its date or its name, or a span such as 7d from now."""
    if text.lower() in DAYS_FROM_TODAY:
        return (date.today() + timedelta(days=DAYS_FROM_TODAY[text.lower()])).isoformat()
    if match := re.fullmatch(r"(\d{1,4})([hdwmy])", text):
        count, unit = match.groups()
        days = min(int(count) * UNIT_DAYS[unit], LONGEST_SPAN_DAYS)
        moment = datetime.now().astimezone() + timedelta(days=days if ahead else -days)
        return moment.isoformat(timespec="seconds") if unit == "h" else moment.date().isoformat()
    if recorded := tidy(text):
        return recorded
    if _readings(text):
        raise BadUsage(f"{flag} {text} {why_unread(text)}.")
    raise BadUsage(f"{flag} takes a date such as 2026-03-31 or a span such as 7d, not {text!r}.")
