"""Recorded times. File times are never used: a fresh clone resets them."""

import re
from datetime import date, datetime, timedelta

from memory_bank.base.errors import BadUsage

DAY = 86_400
CLOCK_SLACK = 300  # seconds by which two machines' clocks may differ
UNIT_DAYS = {"h": 1 / 24, "d": 1, "w": 7, "m": 30, "y": 365}
LONGEST_SPAN_DAYS = 18_000  # stays after 1970, before which Windows has no local time
DATE_IN_TEXT = r"(?<!\d)(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?:[ T_](\d\d)[-:]?(\d\d)(?![\d-]))?"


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
    """A front matter date in ISO form, or nothing if it is not a date."""
    is_iso = re.match(r"\d{4}-\d\d-\d\d", text) and seconds(text)
    return text if is_iso else find_date(text)


def seconds(recorded: str) -> float:
    try:
        return datetime.fromisoformat(recorded).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0


def from_seconds(moment: float, precision: str = "seconds") -> str:
    return datetime.fromtimestamp(max(moment, DAY)).astimezone().isoformat(timespec=precision)


def age(moment: float) -> str:
    """How long ago, roughly. Nothing for an unknown time."""
    if not moment:
        return ""
    elapsed = datetime.now().timestamp() - moment
    if elapsed < -CLOCK_SLACK:
        return "dated in the future"
    for unit, length, least in (("days", DAY, 2), ("hours", 3600, 2), ("minutes", 60, 10)):
        if elapsed >= least * length:
            return f"{int(elapsed // length)} {unit} ago"
    return "minutes ago"


def parse_moment(text: str, flag: str, *, ahead: bool = False) -> str:
    """A date typed as an option: ISO, today, yesterday, or a span such as 7d from now."""
    span = {"today": "0d", "yesterday": "1d"}.get(text, text)
    if match := re.fullmatch(r"(\d{1,4})([hdwmy])", span):
        count, unit = match.groups()
        days = min(int(count) * UNIT_DAYS[unit], LONGEST_SPAN_DAYS)
        moment = datetime.now().astimezone() + timedelta(days=days if ahead else -days)
        return moment.isoformat(timespec="seconds") if unit == "h" else moment.date().isoformat()
    if recorded := tidy(text):
        return recorded
    raise BadUsage(f"{flag} takes a date such as 2026-03-31 or a span such as 7d, not {text!r}.")
