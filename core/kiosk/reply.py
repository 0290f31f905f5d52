"""The result of a visitor's action at the kiosk."""

from enum import Enum, auto
from typing import NamedTuple

from core.gallery import Visit
from core.gallery.logs import Direction, Means


class Answer(Enum):
    WORKING = auto()
    LOGGED = auto()
    SEE_THE_DESK = auto()
    DESK_CALLED = auto()
    NO_DESK = auto()
    TOO_MANY_TRIES = auto()
    OUT_OF_SERVICE = auto()
    FAILED = auto()


class Reply(NamedTuple):
    answer: Answer = Answer.WORKING
    visit: Visit | None = None
    means: Means = Means.FACE
    choices: tuple[Direction, ...] = ()  # the directions offered to the visitor; both, if they are asked
    was_refused: bool = False
    wait_s: float = 0.0  # the wait until another try is allowed
    cause: str = ""  # why it failed
