"""Reads dates, statuses and consent as an office types them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Literal

from dateutil import parser

from core.errors import SidelongError
from core.members.sheet.columns import DECLINED, bare, remark_in, squeezed

NONE = frozenset({"none", "never", "noend", "ongoing", "lifetime", "permanent"})
BLANK = frozenset({"", "na"})
ACTIVE = frozenset({"active", "current", "valid", "ok"})
PAUSED = frozenset({"suspended", "blocked", "banned", "frozen", "onhold", "inactive"})
ENDED = frozenset({"cancelled", "canceled", "expired", "ended", "left", "lapsed", "former", "terminated"})
YES = frozenset({"yes", "y", "true", "1", "ja", "oui", "si", "wahr", "vrai"})
NO = frozenset({"no", "n", "false", "0", "nein", "non", "falsch", "faux"})
# The words of a remark that cannot undo the cell, as in "Yes (paper form)". Any other might: "Yes (revoked)".
HARMLESS = re.compile(
    r"paper|form|signed|written|verbal(ly)?|e|e?mail|phone|online|person|file|parent|guardian|mother|father|paid|since"
    r"|by|via|on|in|at|of|the|\d+(st|nd|rd|th)?"
    r"|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(\w*(ary|ber)|ch|il|e|y|ust|t)?"
)
AGREED = re.compile(r"given|signed|agreed|consented|granted|ok|[✓✔☑✅]\ufe0f?", re.IGNORECASE)
A_DATE = re.compile(r"(?!.*(\b0+\b[-./]|1899|1900))\d+([-./])\d+\2\d+")  # not the zero that stands for an empty one
SPEAKS_OF_REFUSAL = re.compile("^(?!.*(can|may|given)).*(opt(ed)?out|declin|refus|withdr)")
EITHER_ORDER = re.compile(r"(\d\d?)([/ -]|\. ?)(\d\d?)\2\d")
YEAR_FIRST = re.compile(r"\d{4}-(\d\d)-(\d\d)")  # as a workbook's date cells are read
ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)
MAX_DATE_CHARACTERS = 60
ZERO_YEARS = 1899, 1900  # how spreadsheets and databases show an empty date


class DateColumn:
    """Parses a column of dates. Its other dates decide how 01/02/2031 is read; if they do not, it is refused.

    With dots, the day comes first unless another date in the column has the month first.
    """

    def __init__(self, cells: Iterable[str], *, is_workbook: bool = False) -> None:
        cells = list(cells)
        pairs = [(int(found[1]), int(found[3])) for cell in cells if (found := EITHER_ORDER.match(cell))]
        self._has_day_first = any(first > 12 >= second for first, second in pairs)
        self._has_month_first = any(second > 12 >= first for first, second in pairs)
        # A spreadsheet of another country makes dates of those that it can, the wrong way round, and leaves the rest.
        days = [int(found[2]) for cell in cells if (found := YEAR_FIRST.match(cell))]
        has_text = is_workbook and 2 * len(pairs) >= len(days) > 0
        self._is_half_converted = has_text and min(map(max, pairs)) > 12 >= max(days) > 1
        self.read = cache(self._parsed)  # parsing is slow, and many rows share a date

    def _parsed(self, cell: str) -> date | Literal[""] | None:
        """The date in a cell: None for a blank, and "" for a word that says that there is no end."""
        if not cell.startswith("#") and word_in(cell) in BLANK | NONE:  # "#####" is a date in too narrow a column
            return "" if word_in(cell) in NONE else None
        if self._is_half_converted and (found := YEAR_FIRST.match(cell)) and found[1] != found[2]:
            raise SidelongError(
                f'a spreadsheet may have swapped the day and the month of "{cell}", as it left other dates '
                "as text. Check them all, and make dates of those too."
            )
        day_first = not re.match(r"\d{4}", cell)
        if found := EITHER_ORDER.match(cell):
            first, second = int(found[1]), int(found[3])
            day_first = self._has_day_first or ("." in found[2] and not self._has_month_first)
            if day_first == self._has_month_first and first != second and max(first, second) <= 12:
                raise SidelongError(f'"{cell}" may have the day or the month first. Write the year first: 2031-12-31.')
        if len(cell) <= MAX_DATE_CHARACTERS and not (cell.isdigit() and len(cell) != len("YYYYMMDD")):
            with suppress(ValueError, OverflowError):
                # dateutil takes what is missing from the default, so a whole date is one that needs none.
                defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
                one, other = (parser.parse(cell, default=each, dayfirst=day_first, ignoretz=True) for each in defaults)
                if one == other:
                    return _last_day(one.date(), cell)
        is_day_count = re.fullmatch(r"[3-7]\d{4}", cell)  # as a spreadsheet keeps a date
        remedy = "Format the column as dates." if is_day_count else "Write it as 2031-12-31."
        raise SidelongError(f'"{cell[:MAX_DATE_CHARACTERS]}" is not a whole date. {remedy}')


def _last_day(day: date, cell: str) -> date | None:
    """The day that was read from a cell, or None if it stands for an empty one."""
    if day.year in ZERO_YEARS:
        return None
    if day.year < 2000 and str(day.year) not in cell:  # 99 often stands for "never"
        raise SidelongError(f'"{cell}" would be in {day.year}. Give the whole year or, for no end, none.')
    return day


@lru_cache(maxsize=1024)  # a column of statuses or groups repeats a few words
def word_in(cell: str) -> str:
    """The cell `squeezed`. A remark is left out if it is harmless, or gives the reason for a suspension or a gap."""
    word, is_harmless = bare(cell), all(map(HARMLESS.fullmatch, re.findall(r"\w+", remark_in(cell))))
    return word if word in PAUSED | ENDED | {"na", "none"} or (word and is_harmless) else squeezed(cell)


def is_blank(cell: str) -> bool:
    return not cell.strip("-–— ") or word_in(cell) == "na"


def unless_blank(cell: str) -> str:
    """The cell, or "" for a dash or "N/A". A plain "NA" may be initials or a region."""
    return "" if is_blank(cell) and not cell.isalpha() else cell


def means_suspended(cell: str, heading: str) -> bool | None:
    """Whether a status cell means suspended. None if it is unknown, or ambiguous like "yes" under "Status"."""
    word, heading = word_in(cell), bare(heading)
    if word in ACTIVE | PAUSED | ENDED:
        return word not in ACTIVE
    if word in {*YES, *NO, "x"} and not heading.endswith("status"):
        return (word in NO) == heading.endswith("active")
    return None


def gives_consent(cell: str, heading: str) -> bool:
    """True if the cell is a clear yes or, under a heading such as "Opted out", a blank or a no.

    Under a remark that could be read either way, such as "(Y if they opted out)", only a word such as "given" counts.
    """
    remark = squeezed(remark_in(heading))
    if re.fullmatch(DECLINED, bare(heading)) or re.fullmatch(DECLINED, remark):
        return is_blank(cell) or word_in(cell) in NO
    is_yes = word_in(cell) in YES or A_DATE.fullmatch(cell) is not None
    return AGREED.fullmatch(cell) is not None or (is_yes and not SPEAKS_OF_REFUSAL.search(remark))
