"""Days and typed times in the site's time zone. Without a `zone`, this machine's is used."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from core.errors import SidelongError

FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(3000, 1, 1)  # every system can convert local times in this range
ONE_DAY = timedelta(days=1)
TIME_FORMS = "HH:MM for today, or YYYY-MM-DD HH:MM"


def day_start(day: date, zone: tzinfo | None = None) -> datetime:
    day = min(max(day, FIRST_DAY), LAST_DAY)
    return datetime.fromtimestamp(datetime.combine(day, time(), zone).timestamp(), UTC)


def day_end(day: date, zone: tzinfo | None = None) -> datetime:
    """The start of the next day."""
    return day_start(min(day, LAST_DAY) + ONE_DAY, zone)


def period(first: date | None, last: date | None) -> tuple[datetime | None, datetime | None]:
    """From the start of one day to the end of another. None is no limit."""
    return day_start(first) if first else None, day_end(last) if last else None


def day_of(time_s: float, zone: tzinfo | None = None) -> date:
    return datetime.fromtimestamp(time_s, zone).date()


def typed_time(text: str, today: date, zone: tzinfo | None = None) -> datetime:
    """Parses a typed local time. One that a clock change skips or repeats is refused."""
    typed = _parsed(text.strip(), today)
    if (offset := typed.utcoffset()) is not None:
        if offset < timedelta(0) and offset != typed.astimezone(zone).utcoffset() and "T" not in text:
            raise SidelongError(f"{text!r} looks like a span of time. Give the check-in and the check-out one by one.")
        return typed
    first, second = (typed.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1))
    if first > second:
        raise SidelongError(f"{typed:%Y-%m-%d %H:%M} does not exist here: the clock was put forward over it.")
    if first < second:
        both = [datetime.fromtimestamp(at, UTC).astimezone(zone).isoformat(" ", "minutes") for at in (first, second)]
        raise SidelongError(
            f"{typed:%Y-%m-%d %H:%M} is ambiguous: the clock was put back, and showed it twice. "
            f"Give {both[0]} for the first time, or {both[1]} for the second."
        )
    return datetime.fromtimestamp(first, UTC)


def _parsed(text: str, today: date) -> datetime:
    *day, clock = text.upper().replace("T", " ").split(maxsplit=1) or [""]
    try:
        hour, rest = clock.split(":", 1)  # a day alone is not taken for its midnight
        typed = datetime.fromisoformat(f"{day[0] if day else today}T{hour:0>2}:{rest}")
    except ValueError:
        raise SidelongError(f"{text!r} is not a time. Give {TIME_FORMS}.") from None
    if not FIRST_DAY < typed.date() < LAST_DAY:
        raise SidelongError(f"The year {typed.year} is out of range.")
    return typed
