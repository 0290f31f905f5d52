"""What the kiosk says. After changing a text, run `python -m tests.support.translate`."""

import math
from typing import NamedTuple

from core.attendance.help_calls import Reason
from core.gallery.logs import Direction
from core.head.checks.liveness import Liveness
from core.head.checks.quality import Flaw
from core.head.checks.turn import Side
from core.kiosk.reception import ONE_AT_A_TIME_HINT, TURNED_HINT, Display, Stage
from core.kiosk.reply import Answer, Reply
from core.recognition.verdict import CLOSE_LEADERS_HINT, LOOK_ALIKES_HINT
from ui.kiosk.appearance.language import QT_TR_NOOP, tr
from ui.widgets.theme import Colour

TO_THE_DESK = QT_TR_NOOP("Please go to the desk.")
NUMBER_OR_DESK = QT_TR_NOOP("Use your number, or go to the desk.")


class Caption(NamedTuple):
    """A message. `lead` stands above a headline that is a name; `small_print` is advice or a fault's cause."""

    picture: str
    colour: Colour
    headline: str
    detail: str = ""
    small_print: str = ""
    lead: str = ""
    wait_s: float = 0.0

    def translated(self) -> "Caption":
        return self._replace(
            headline=self.headline if self.lead else tr(self.headline),
            detail=tr(self.detail),
            small_print=try_again_in(self.wait_s) if self.wait_s else tr(self.small_print),
            lead=tr(self.lead),
            wait_s=0.0,
        )


STARTING = Caption("camera", Colour.MUTED, QT_TR_NOOP("One moment…"), NUMBER_OR_DESK)
NO_CAMERA = Caption("camera", Colour.BAD, QT_TR_NOOP("The camera is not working"), NUMBER_OR_DESK)
NO_GALLERY = Caption("warning", Colour.BAD, QT_TR_NOOP("Waiting for the server"), TO_THE_DESK)
OUT_OF_SERVICE = Caption("warning", Colour.BAD, QT_TR_NOOP("Out of service"), TO_THE_DESK)
# One message for a doubt and for a refusal, so that the queue behind learns nothing about anyone's membership.
_SEE_THE_DESK = Caption(
    "info", Colour.WARNING, QT_TR_NOOP("Please see the desk"), QT_TR_NOOP("We will help you there.")
)
_BY_ANSWER = {
    Answer.WORKING: STARTING._replace(picture="info", detail=""),
    Answer.SEE_THE_DESK: _SEE_THE_DESK,
    Answer.TOO_MANY_TRIES: Caption("warning", Colour.WARNING, QT_TR_NOOP("Too many tries"), TO_THE_DESK),
    Answer.DESK_CALLED: Caption(
        "bell", Colour.GOOD, QT_TR_NOOP("The desk has been called"), QT_TR_NOOP("Please wait here.")
    ),
    Answer.NO_DESK: Caption(
        "bell", Colour.WARNING, QT_TR_NOOP("Nobody is at the desk"), QT_TR_NOOP("Please look for a member of staff.")
    ),
    Answer.OUT_OF_SERVICE: OUT_OF_SERVICE,
    Answer.FAILED: Caption("warning", Colour.WARNING, QT_TR_NOOP("Sorry, that did not work"), TO_THE_DESK),
}
_INVITATIONS = {
    Direction.IN: QT_TR_NOOP("Check in here"),
    Direction.OUT: QT_TR_NOOP("Check out here"),
    Direction.BOTH: QT_TR_NOOP("Check in or out here"),
}
_GREETINGS = {
    Direction.IN: QT_TR_NOOP("Welcome"),
    Direction.OUT: QT_TR_NOOP("Goodbye"),
    Direction.BOTH: QT_TR_NOOP("Hello"),
}
_RECEIPTS = {
    Direction.IN: QT_TR_NOOP("You are checked in."),
    Direction.OUT: QT_TR_NOOP("You are checked out."),
    Direction.BOTH: QT_TR_NOOP("Your visit is recorded."),
}
_WHICH_WAY = QT_TR_NOOP("Are you arriving or leaving?")
_NOT_RECORDED = QT_TR_NOOP("Your visit could not be recorded. Please tell the desk.")
_TURNS = {Side.LEFT: QT_TR_NOOP("Turn your head to the left"), Side.RIGHT: QT_TR_NOOP("Turn your head to the right")}
_NOT_TURNED = Caption(
    "unknown",
    Colour.WARNING,
    QT_TR_NOOP("Sorry, we didn’t see that turn"),
    QT_TR_NOOP("If turning is hard, use your number or go to the desk."),
)
_LOOK = QT_TR_NOOP("Look straight at the camera.")
_ONE_AT_A_TIME = QT_TR_NOOP("Come up one at a time.")
_CLOSER = QT_TR_NOOP("Come a little closer.")
_BY_STAGE = {
    Stage.WAITING: Caption("person", Colour.ACCENT, "", QT_TR_NOOP("Stand in front of the camera.")),
    Stage.TOO_FAR: Caption(
        "person", Colour.ACCENT, QT_TR_NOOP("Come closer"), QT_TR_NOOP("Let your head fill the circle.")
    ),
    Stage.ASIDE: Caption(
        "person", Colour.ACCENT, QT_TR_NOOP("Step to the middle"), QT_TR_NOOP("Stand in front of the camera.")
    ),
    Stage.CHECKING: Caption("person", Colour.ACCENT, QT_TR_NOOP("One moment…"), _LOOK),
    Stage.UNKNOWN: Caption("unknown", Colour.WARNING, QT_TR_NOOP("Sorry, we don’t recognise you"), NUMBER_OR_DESK),
    Stage.UNSURE: _SEE_THE_DESK,
    Stage.REFUSED: _SEE_THE_DESK,
    Stage.SPOOF: Caption(
        "warning", Colour.BAD, QT_TR_NOOP("This looks like a picture"), QT_TR_NOOP("Come in person, or go to the desk.")
    ),
}
# The recogniser's hints are worded for an operator. These are what a visitor can do about them.
_ADVICE = {
    TURNED_HINT: _LOOK,
    CLOSE_LEADERS_HINT: _LOOK,
    Flaw.TURNED.advice: _LOOK,
    Flaw.SMALL.advice: _CLOSER,
    Liveness.TOO_FAR.hint: _CLOSER,
    Liveness.TOO_LITTLE_DEPTH.hint: QT_TR_NOOP("Stand at arm’s length, with nothing in the way."),
    LOOK_ALIKES_HINT: _ONE_AT_A_TIME,
    ONE_AT_A_TIME_HINT: _ONE_AT_A_TIME,
    Flaw.CUT_OFF.advice: QT_TR_NOOP("Move to the middle of the picture."),
    Flaw.DARK.advice: QT_TR_NOOP("It is too dark. Turn towards the light."),
    Flaw.BRIGHT.advice: QT_TR_NOOP("Step out of the direct light."),
    Flaw.COVERED.advice: QT_TR_NOOP("Uncover your nose and mouth."),
    Flaw.BLURRED.advice: QT_TR_NOOP("Hold still."),
}


def message_for(display: Display, receipt: Reply, direction: Direction = Direction.IN) -> Caption:
    if display.person is not None:
        message = greeting(display.person.name, receipt, direction)
        return message._replace(small_print=message.small_print or _ADVICE.get(display.hint, ""))
    if display.reason not in (None, Reason.MEMBERSHIP) and receipt.visit is not None:  # they are leaving
        return message_for_reply(receipt)
    if (prompt := display.prompt) is not None:
        if display.stage is Stage.NOT_TURNED:
            return _NOT_TURNED._replace(wait_s=prompt.retry_in_s)
        detail = QT_TR_NOOP("Slowly, until the ring is full.")
        return Caption(f"turn-{prompt.side.name.lower()}", Colour.ACCENT, _TURNS[prompt.side], detail)
    message, advice = _BY_STAGE[display.stage], _ADVICE.get(display.hint, "")
    if display.stage is Stage.WAITING:
        return message._replace(headline=_INVITATIONS[direction])
    if display.stage in (Stage.CHECKING, Stage.TOO_FAR):
        return message._replace(detail=advice or message.detail)
    return message._replace(small_print=advice)


def message_for_reply(reply: Reply) -> Caption:
    """The message after a number, a guest or the bell. A number shows no name, as anyone can type it."""
    if (visit := reply.visit) is None:
        return _BY_ANSWER[reply.answer]._replace(wait_s=reply.wait_s, small_print=reply.cause)
    message = greeting(visit.name, reply, visit.direction)
    return message._replace(headline=message.lead, lead="") if visit.person else message


def greeting(name: str, receipt: Reply, direction: Direction) -> Caption:
    """Greets by name. The kiosk's own `direction` is used until the receipt has the visit's."""
    if receipt.answer is Answer.FAILED:
        return Caption("warning", Colour.WARNING, name, _NOT_RECORDED, lead=_GREETINGS[direction])
    direction = receipt.visit.direction if receipt.visit else direction
    detail = _RECEIPTS[direction] if receipt.visit else ""
    if len(receipt.choices) > 1:
        return Caption("unknown", Colour.ACCENT, name, _WHICH_WAY, detail, _GREETINGS[Direction.BOTH])
    picture = "leave" if direction is Direction.OUT else "good"
    return Caption(picture, Colour.GOOD, name, detail, lead=_GREETINGS[direction])


def try_again_in(wait_s: float) -> str:
    return tr("Try again in %1 s.").replace("%1", str(math.ceil(wait_s)))
