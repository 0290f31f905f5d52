"""A destination's state in words, for the window and the commands alike."""

from typing import NamedTuple

from core.gallery import Gallery
from core.kiosk.delivery.destinations import configured
from core.kiosk.delivery.reports import is_damaged, reports_on

DAMAGED = "Its settings are damaged, so nothing is sent. Set it up again."


class State(NamedTuple):
    word: str  # off, untried, working or failing
    lines: tuple[str, ...] = ()
    problem: str = ""
    waiting: int = 0


def state_of(gallery: Gallery, name: str) -> State:
    """A destination's state, as the kiosks last reported it. Answers from memory."""
    if is_damaged(gallery, name):
        return State("failing", (DAMAGED,), DAMAGED)
    if (destination := configured(gallery, name)) is None:
        return State("off")
    reports = reports_on(gallery, name)
    problem = next((report.problem for report in reports if report.problem), "")
    where = f"Events go to {destination.label}{'' if destination.is_encrypted else ', not encrypted'}."
    word = "failing" if problem else "working" if reports else "untried"
    waiting = max((report.waiting for report in reports), default=0)
    return State(word, (where, *(report.text for report in reports)), problem, waiting)
