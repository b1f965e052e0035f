"""Dates and times as people write them. Instants and durations are counted in nanoseconds."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from fractions import Fraction
from functools import cache, lru_cache

from leastline.core.records import record
from leastline.core.times import EPOCH, NANOSECONDS_A_DAY, NANOSECONDS_A_SECOND
from leastline.inputs.files.cells.numerals import tidy

LONGEST = 64
# A two-digit year from here on is in the 1900s.
PIVOT = 50

# English, German, French, Spanish, Portuguese, Italian and Dutch. Three or more leading letters will do.
MONTHS = (
    "january januar janvier enero janeiro gennaio januari jänner",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
ZONES = {"z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}

_CLOCK = r"""(?x)
    (?:^|(?<=[\ t_])|(?<=\d{4}:))(?P<hour>\d{1,7})
    (?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d|60))?(?:[.,](?P<fraction>\d{1,9}))?|(?=\ ?[ap]\.?m))
    \ ?(?:(?P<half>[ap])\.?m\.?)?
    \ ?(?P<zone>[a-z]{1,4})?\ ?(?:(?P<sign>[-+])(?P<zone_hour>[01]?\d):?(?P<zone_minute>[0-5]\d)?)?
    (?P<year>\ \d{4})?$
"""
_COMPACT = r"^(\d{8}|\d{4}-\d\d-\d\d(?=[ t_]))[ t:_-]?(\d\d)(\d\d)(\d\d)?(?![\d:])"
_DAYS_AND_CLOCK = r"(\d{1,5})(?: days?,? |\.(?=\d\d:\d\d:))"
_ISO_DURATION = r"p(?:(\d+)d)?t(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?"
_FOOTNOTE = r" ?(?:[*†‡]{1,3}|\([a-z]{1,2}\)|\[[\w ]{1,9}\])$"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? "
_YEAR = r"(?:fy ?)?'?(\d{4}|\d\d)(?:[-/](\d{4}|\d\d))?"
_PART = r"(?:(?:q|qtr ?|quarter |t)0?([1-4])|([1-4])[qt]|[hs]([12])|([12])h)"
_pattern = cache(re.compile)

# The commonest form, which the standard library reads sooner.
is_iso = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?)?"
).fullmatch
MICROSECOND = timedelta(microseconds=1)
ORDERS = ("day", "month", "year")
# Month names with no year are put in this one.
NO_YEAR = 1900


@record
class Moment:
    """`instants` has a reading for each of `ORDERS`, or None where the calendar rules it out.

    A `period`, such as "quarter", stands for its first day; but a whole year is only its number.
    """

    instants: tuple[int | None, ...]
    elapsed: bool = False
    period: str = ""

    @property
    def year(self) -> int:
        return (EPOCH + timedelta((self.instants[0] or 0) // NANOSECONDS_A_DAY)).year

    def under(self, order: str | None) -> int | None:
        """With no order, the instant only if every order gives it."""
        if order is None:
            return self.instants[0] if len(set(self.instants)) == 1 else None
        return self.instants[ORDERS.index(order)]


def moment(text: str) -> Moment | None:
    if not 3 < len(text) <= LONGEST:
        return None
    if is_iso(text):
        with suppress(ValueError):
            return Moment(((datetime.fromisoformat(text) - EPOCH) // MICROSECOND * 1000,) * 3)
    text = " ".join(tidy(text).lower().split())
    if text[-1:] in "*†‡)]":
        text = _pattern(_FOOTNOTE).sub("", text)
    if (found := _pattern(_ISO_DURATION).fullmatch(text)) and any(found.groups()):
        whole_days, hours, minutes, seconds = (Fraction(part or 0) for part in found.groups())
        return Moment(
            (int((((whole_days * 24 + hours) * 60 + minutes) * 60 + seconds) * NANOSECONDS_A_SECOND),) * 3,
            True,
        )
    if found := _pattern(_COMPACT).match(text):
        text = f"{found[1]} {found[2]}:{found[3]}:{found[4] or '00'}{text[found.end() :]}"
    time, sign = 0, -1 if text.startswith("-") and ":" in text else 1
    if found := _pattern(_DAYS_AND_CLOCK).match(text):
        time, text = int(found[1]) * NANOSECONDS_A_DAY, text[found.end() :]
    clock = _pattern(_CLOCK).search(text := text[sign < 0 :]) if ":" in text or text.endswith("m") else None
    if clock:
        text = text[: clock.start()].removesuffix("at ").rstrip(" ,_:") + (clock["year"] or "")
        text = text[:-1] if text.endswith("t") and text[-2:-1].isdigit() else text
        since_midnight = _time(clock, alone=not text)
        if since_midnight is None:
            return None
        time += since_midnight
        if not text:
            return Moment((sign * time,) * 3, elapsed=True)
    if found or sign < 0:
        return None
    days, period = _days(text)
    instants = tuple(None if day is None else day * NANOSECONDS_A_DAY + time for day in days)
    return Moment(instants, False, period) if instants.count(None) < 3 else None


def is_dotted(text: str) -> bool:
    """Whether a date is like 01.02.2024, where the day usually comes first."""
    return "." in text[:3]


def spans_two_years(text: str) -> bool:
    """Whether a cell may be a financial year such as 2011-12, which is also a month."""
    found = _pattern(r"(\d{4})[-/–](\d\d)").fullmatch(text)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])


def _time(clock: re.Match[str], alone: bool) -> int | None:
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if clock["fraction"] and not clock["second"]:
        if not alone:
            return None
        hour, minute, second = 0, hour, minute  # 3:43.13 is a stopwatch's minutes and seconds.
    if hour > (12 if clock["half"] else 10**7 if alone else 24) or (clock["zone"] or "z") not in ZONES:
        return None
    if clock["half"]:
        hour = hour % 12 + 12 * (clock["half"] == "p")
    offset = 60 * ZONES[clock["zone"] or "z"]
    if clock["sign"]:
        offset = int(clock["sign"] + "1") * (60 * int(clock["zone_hour"]) + int(clock["zone_minute"] or 0))
    seconds = (hour * 60 + minute - offset) * 60 + second
    return seconds * NANOSECONDS_A_SECOND + int((clock["fraction"] or "").ljust(9, "0"))


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[tuple[int | None, ...], str]:
    """Days since 1970 under each order, and the period named."""
    if found := _pattern(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d?)\.?").fullmatch(text):
        first, second, last = found.group(1, 3, 4)
        year = _year(last) if len(last) > 1 else 0
        year_first = _day(_year(first), int(second), int(last)) if len(first) == 2 >= len(last) else None
        return (_day(year, int(second), int(first)), _day(year, int(first), int(second)), year_first), ""
    day, period = _numbered(text)
    if day is None:
        day, period = _part_of_year(text) or _spelled(text)
    return (day,) * 3, period


def _numbered(text: str) -> tuple[int | None, str]:
    if found := _pattern(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[.日]?|(\d{4})(\d\d)(\d\d)").fullmatch(
        text
    ):
        return _day(*(int(part) for part in found.groups() if part)), ""
    if found := _pattern(r"(\d{4})(?:[-/年:]|[- ]?m)(\d\d?)月?|(\d\d?)[-/](\d{4})").fullmatch(text):
        return _day(int(found[1] or found[4]), int(found[2] or found[3]), 1), "month"
    if found := _pattern(r"(\d{4})[- ]?w(\d\d)").fullmatch(text):
        with suppress(ValueError):
            return date.fromisocalendar(
                int(found[1]), int(found[2]), 1
            ).toordinal() - EPOCH.toordinal(), "week"
    return None, ""


def _part_of_year(text: str) -> tuple[int | None, str] | None:
    """A financial year, quarter or half. Such a year's first month is not written, so it is taken as January."""
    if found := _pattern(rf"{_PART}[-/, ]*{_YEAR}").fullmatch(text):
        *parts, first, second = found.groups()
    elif found := _pattern(rf"{_YEAR}(?:[-/: ]*{_PART})?").fullmatch(text):
        first, second, *parts = found.groups()
    else:
        return None
    year, quarter, half = _year(first), parts[0] or parts[1], parts[2] or parts[3]
    # Short years make too many codes, such as 12-13 and T145, look like periods.
    is_marked = (
        "fy" in text or "q" in text or (len(first) == 4 and "18" <= first < "22" and (second or any(parts)))
    )
    if not is_marked or (second and (year + 1) % 10 ** len(second) != int(second)):
        return None
    month = 3 * int(quarter) - 2 if quarter else 6 * int(half or 1) - 5
    return _day(year, month, 1), "quarter" if quarter else "half-year" if half else "year"


def _spelled(text: str) -> tuple[int | None, str]:
    text = _pattern(rf"{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de)\b").sub("", text)
    words = _pattern(r"[^\W\d]+|\d+|[^-/.,' ]").findall(text)
    numbers = [word for word in words if word.isdecimal()]
    names = [word for word in words if not word.isdecimal()]
    month = month_number(names[0]) if len(names) == 1 else None
    if month is None or not numbers:
        return None, ""
    if len(numbers) == 1:
        # Jan-24 is how a spreadsheet shows a month; "Jan 24" and 24-Jan are days of an unknown year.
        is_short = len(numbers[0]) == 2 and (text.startswith(f"{names[0]}-") or "'" in text)
        return _day(_year(numbers[0]), month, 1) if is_short or len(numbers[0]) == 4 else None, "month"
    day, year = reversed(numbers[:2]) if len(numbers[0]) == 4 else numbers[:2]
    return _day(_year(year), month, int(day)) if len(numbers) == 2 and len(year) in (2, 4) else None, ""


def month_number(word: str) -> int | None:
    return _month_named(word.lower().removesuffix(".")) if word[:1].isalpha() else None


@lru_cache(maxsize=256)
def _month_named(word: str) -> int | None:
    months = [number for number, names in enumerate(MONTHS, 1) if f" {word}" in f" {names}"]
    return months[0] if len(word) >= 3 and len(months) == 1 and " " not in word else None


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (1900 if year >= PIVOT else 2000)


def _day(year: int, month: int, day: int) -> int | None:
    try:
        return date(year, month, day).toordinal() - EPOCH.toordinal()
    except (ValueError, OverflowError):
        return None
