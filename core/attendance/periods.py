"""The periods that hours are added up by."""

from datetime import date, timedelta
from enum import StrEnum

MONTHS = 12
WEEK_DAYS = 7


class Period(StrEnum):
    """Periods are numbered consecutively. A week starts on Monday, as in ISO 8601."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"

    def number_of(self, day: date) -> int:
        if self is Period.MONTH:
            return MONTHS * day.year + day.month - 1
        return (day.toordinal() - 1) // self._days  # the first ordinal is a Monday

    def first_day(self, number: int) -> date:
        if self is Period.MONTH:
            return date(number // MONTHS, number % MONTHS + 1, 1)
        return date.fromordinal(number * self._days + 1)

    def around(self, day: date, *, back: int = 0) -> tuple[date, date]:
        """The first and last day of the period that holds the day, or of one that many before it."""
        number = self.number_of(day) - back
        return self.first_day(number), self.first_day(number + 1) - timedelta(days=1)

    def label(self, day: date) -> str:
        """The ISO name of the day's period: 2031-12-31, 2031-W52 or 2031-12."""
        return format(day, {Period.DAY: "%Y-%m-%d", Period.WEEK: "%G-W%V", Period.MONTH: "%Y-%m"}[self])

    @property
    def _days(self) -> int:
        return WEEK_DAYS if self is Period.WEEK else 1
