"""Formats verdicts, methods, angles, counts and times for the screen."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from core.matching.registry import METHODS
from core.recognition.verdict import Outcome, Verdict
from core.settings import AUTOMATIC
from ui.widgets.theme import Colour

METHOD_NAMES = {AUTOMATIC: "Automatic"} | {name: method.title for name, method in METHODS.items()}


class Headline(NamedTuple):
    text: str
    colour: Colour
    picture: str


HEADLINES = {
    Outcome.MATCH: Headline("", Colour.GOOD, "good"),
    Outcome.UNKNOWN: Headline("Unknown", Colour.WARNING, "unknown"),
    Outcome.UNDECIDED: Headline("Checking…", Colour.MUTED, "person"),
    Outcome.SPOOF: Headline("Spoof", Colour.BAD, "warning"),
    Outcome.NO_FACE: Headline("No face in view", Colour.MUTED, "person"),
}


def headline_of(verdict: Verdict) -> Headline:
    headline = HEADLINES[verdict.outcome]
    if verdict.outcome is Outcome.UNDECIDED and verdict.hint:
        return headline._replace(text="Not sure")
    return headline._replace(text=verdict.name or headline.text)


def angle(degrees: float) -> str:
    return f"{round(degrees):+d}°".replace("-", "−") if round(degrees) else "0°"


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def day(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y}"


def short_day(day: date) -> str:
    return f"{day:%a} {day.day} {day:%b}"


def moment(at: datetime) -> str:
    return f"{day(at)}, {at.astimezone():%H:%M:%S}"


def day_and_time(moment: datetime) -> str:
    local = moment.astimezone()
    return f"{'today' if local.date() == date.today() else day(moment)}, {local:%H:%M}"


def initials(name: str) -> str:
    """The first letters of the first and the last word."""
    words = [word for word in name.split() if word[0].isalnum()]
    return "".join(word[0] for word in (*words[:1], *words[1:][-1:])).upper()


def ago(age: timedelta) -> str:
    if age < timedelta(hours=1):
        return "under an hour ago"
    if age < timedelta(days=2):
        return f"{counted(age // timedelta(hours=1), 'hour')} ago"
    return f"{age.days} days ago"
