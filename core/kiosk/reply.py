"""What became of something that a visitor did at the kiosk."""

from enum import Enum, auto
from typing import NamedTuple

from core.gallery import Visit


class Answer(Enum):
    WORKING = auto()
    LOGGED = auto()
    THANKED = auto()
    THANKED_OFFLINE = auto()
    DESK_CALLED = auto()
    TOO_MANY_TRIES = auto()
    OUT_OF_SERVICE = auto()
    FAILED = auto()


class Reply(NamedTuple):
    answer: Answer = Answer.WORKING
    visit: Visit | None = None
    wait_s: float = 0.0  # until another try is allowed
    cause: str = ""  # of a failure
