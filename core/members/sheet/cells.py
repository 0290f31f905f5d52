"""Dates and yes-or-no answers as an office types them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import Literal

from dateutil import parser

from core.errors import SidelongError
from core.members.sheet.columns import bare

NONE = frozenset({"none", "never", "noend", "ongoing", "lifetime", "permanent"})
BLANK = frozenset({"", "na"})
SUSPENDED = dict.fromkeys(["active", "current", "valid", "ok"], False) | dict.fromkeys(
    [
        "suspended",
        "blocked",
        "banned",
        "frozen",
        "onhold",
        "inactive",
        "cancelled",
        "canceled",
        "expired",
        "ended",
        "left",
    ],
    True,
)
YES = dict.fromkeys(["yes", "y", "true", "1", "x", "ja", "oui", "si", "wahr", "vrai"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "nein", "non", "falsch", "faux"], False
)
EITHER_ORDER = re.compile(r"(\d\d?)([/ -])(\d\d?)\2\d")
MAX_DATE_CHARACTERS = 60


class DateColumn:
    """Reads 01/02/2031 the way that the column's other dates must be read, and refuses it if they do not tell."""

    def __init__(self, cells: Iterable[str]) -> None:
        pairs = [(int(found[1]), int(found[3])) for cell in cells if (found := EITHER_ORDER.match(cell))]
        day_first, month_first = (any(pair[place] > 12 >= pair[1 - place] for pair in pairs) for place in (0, 1))
        self._day_first = day_first if day_first != month_first else None
        self._known: dict[str, date | Literal[""] | None] = {}  # parsing is slow, and many rows share a date

    def read(self, cell: str) -> date | Literal[""] | None:
        """None for a blank, and "" for a word that says that there is no end."""
        if cell not in self._known:
            self._known[cell] = self._parsed(cell)
        return self._known[cell]

    def _parsed(self, cell: str) -> date | Literal[""] | None:
        if bare(cell) in BLANK | NONE:
            return "" if bare(cell) in NONE else None
        day_first = not re.match(r"\d{4}", cell)
        if found := EITHER_ORDER.match(cell):
            first, second = int(found[1]), int(found[3])
            if self._day_first is None and first != second and max(first, second) <= 12:
                raise SidelongError(f'"{cell}" may have the day or the month first. Write the year first: 2031-12-31.')
            day_first = bool(self._day_first)
        if len(cell) <= MAX_DATE_CHARACTERS and not (cell.isdigit() and len(cell) != len("YYYYMMDD")):
            with suppress(ValueError, OverflowError):
                # dateutil takes what is missing from the default, so a whole date is one that needs none.
                defaults = datetime(2000, 1, 1), datetime(2004, 3, 3)
                one, other = (parser.parse(cell, default=each, dayfirst=day_first, ignoretz=True) for each in defaults)
                if one == other:
                    return one.date()
        raise SidelongError(f'"{cell[:MAX_DATE_CHARACTERS]}" is not a whole date. Write it as 2031-12-31.')


def read_suspended(cell: str, heading: str) -> bool | None:
    """None for a blank. Under a heading such as "Status", a yes could mean either."""
    words = SUSPENDED if bare(heading).endswith(("status", "active")) else SUSPENDED | YES
    if cell.strip("- ") and bare(cell) not in {*words, "na"}:
        raise SidelongError(f'"{cell[:60]}" under "{heading}" is not understood. Write "active" or "suspended".')
    return words.get(bare(cell))
