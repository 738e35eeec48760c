"""The day in a written time, and the order of its day, month and year."""

import re
import warnings
from contextlib import suppress
from datetime import date, datetime

import numpy as np
from dateutil import parser

from bookstore_lab.files.table import Column

TIME = "datetime64[us]"

_THREE_NUMBERS = re.compile(r"(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?")
# In 24-11-05 or 24-Nov-05, either end could be the year.
_SHORT_YEAR = re.compile(r"\d\d(?:([./-])\d\d?\1|[ ./-]?[A-Za-z]{3,9}[ ./-]?)\d\d?")


def parse_days(days: list[str], day_first: bool) -> np.ndarray:
    """Midnight on each day, with NaT for a text that is no day."""
    return np.array([_day(text, day_first) for text in days], dtype=TIME)


def infer_day_first(column: Column, days: list[str], day_of_row: np.ndarray) -> bool:
    """The order under which more of the days exist. The table remembers it."""
    day_first, month_first = parse_days(days, True), parse_days(days, False)
    lead = np.isnat(month_first).sum() - np.isnat(day_first).sum()
    if lead == 0:
        differ = day_first.view(np.int64) != month_first.view(np.int64)
        column.refuse(
            differ[day_of_row],
            "could have either the day or the month first",
            "Say which with --date-format, such as '%d.%m.%Y' or '%m/%d/%Y %H:%M'.",
        )
    if lead:
        column.table.date_formats[column.name] = "%d.%m.%Y" if lead > 0 else "%m/%d/%Y"
    return bool(lead >= 0)


def refuse_year_first(
    column: Column, days: list[str], day_first: bool, day_of_row: np.ndarray
) -> None:
    """If days that start with the year are read with the year last, they spread over decades."""
    short = np.array([bool(_SHORT_YEAR.fullmatch(day)) for day in days])
    if not short.any():
        return
    other = parse_days([f"20{day}" for day in days], True)[short]
    if np.ptp(other) < np.ptp(parse_days(days, day_first)[short]):
        month = "%b" if re.search("[A-Za-z]", days[short.argmax()]) else "%m"
        column.refuse(
            short[day_of_row],
            "could start with the year or end with it",
            f"Say which with --date-format, such as '%y-{month}-%d' or '%d-{month}-%y'.",
        )


def _day(text: str, day_first: bool) -> date | None:
    with suppress(ValueError, OverflowError):
        if numbers := _THREE_NUMBERS.fullmatch(text):
            first, second, third = map(int, numbers.groups())
            if len(numbers[1]) == 4:
                return date(first, second, third)
            year = third if len(numbers[3]) == 4 else datetime.strptime(numbers[3], "%y").year
            return date(year, second, first) if day_first else date(year, first, second)
        if re.fullmatch(r"(19|20)\d{6}", text):
            return date.fromisoformat(text)
        if re.search("[A-Za-z]{3}", text) and ":" not in text and len(text) < 40:
            return _day_with_month_name(text)
    return None


def _day_with_month_name(text: str) -> date | None:
    # dateutil fills in whatever is absent, so two different defaults show what the text gave.
    with warnings.catch_warnings(action="ignore"):  # It warns of zones that it does not know.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n, n)) for n in (1, 3))
    gives_an_hour = one.hour == other.hour  # That hour would be lost, so the text is refused.
    return one.date() if one.date() == other.date() and not gives_an_hour else None
