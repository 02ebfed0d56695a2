"""Dates in text and in options."""

from datetime import date, timedelta

import pytest

from memory_bank.base import dates
from memory_bank.base.errors import BadUsage


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2026-03-04_16-56_notes.md", "2026-03-04T16:56"),
        ("2026年3月4日", "2026-03-04"),
        ("2026-02-30, then 2026/3/1", "2026-03-01"),
        ("2026-03-04 25:00", "2026-03-04"),
        ("12026-03-04", ""),
        ("04/03/2026", ""),
    ],
)
def test_the_first_real_date_is_found(text, found):
    assert dates.find_date(text) == found


def test_an_iso_time_keeps_its_zone():
    assert dates.tidy("2026-03-04T10:00:00.123+08:00") == "2026-03-04T10:00:00.123+08:00"
    assert dates.tidy("about 2026.3.4") == "2026-03-04"


def test_seconds_go_there_and_back():
    assert dates.seconds(dates.from_seconds(1_800_000_000)) == 1_800_000_000
    assert dates.seconds("soon") == 0


@pytest.mark.parametrize(
    ("text", "ahead", "days"), [("yesterday", False, -1), ("2w", False, -14), ("1y", True, 365)]
)
def test_a_span_counts_from_today(text, ahead, days):
    before = date.today()
    moment = date.fromisoformat(dates.parse_moment(text, "--since", ahead=ahead))
    assert before <= moment - timedelta(days) <= date.today()


def test_a_huge_span_is_still_a_date():
    assert dates.seconds(dates.parse_moment("9999y", "--since")) > 0


def test_a_bad_moment_names_its_flag():
    with pytest.raises(BadUsage, match="--since takes a date"):
        dates.parse_moment("soon", "--since")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("31/03/2020", "2020-03-31"),
        ("3/31/2020", "2020-03-31"),
        ("31.3.2020", "2020-03-31"),
        ("04/04/2020", "2020-04-04"),
        ("20200304", "2020-03-04"),
        ("March 4, 2020", "2020-03-04"),
        ("Wed, 4th of March 2020", "2020-03-04"),
        ("04-Sept-2020", "2020-09-04"),
        ("February 29 2020", "2020-02-29"),
        ("1 September 2020", "2020-09-01"),
        ("January 2 2020", "2020-01-02"),
        ("03/04/2020", ""),
        ("31/02/2020", ""),
        ("31/03/20", ""),
        ("March 2020", ""),
        ("4 marbles 2020", ""),
    ],
)
def test_a_date_is_read_when_it_can_mean_only_one_day(text, found):
    assert dates.tidy(text) == found


def test_an_ambiguous_option_gives_both_readings():
    with pytest.raises(BadUsage, match="2020-03-04 or 2020-04-03"):
        dates.parse_moment("03/04/2020", "--expires", ahead=True)


def test_yesterday_is_past_even_where_spans_count_ahead():
    assert dates.parse_moment("yesterday", "--expires", ahead=True) < dates.today()
