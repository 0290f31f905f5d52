"""The events that a kiosk emits for doors and attendance systems. None describes a stranger."""

from collections.abc import Callable, Mapping

from core.gallery import Person, Visit, clock
from core.kiosk.reception import SENT_TO_DESK, Display, Stage

Listener = Callable[[Mapping[str, object]], object]


def event_of(event: str, person: Person | None = None, **details: object) -> dict[str, object]:
    who = {} if person is None else {"id": person.id, "name": person.name, "ref": person.ref}
    return {"time": clock.now().astimezone().isoformat(timespec="milliseconds"), "event": event, **who, **details}


class Events:
    """Emits an event once for each change. Listeners must not block, and may be called on any thread."""

    def __init__(self, *listeners: Listener) -> None:
        self._listeners = listeners
        self._track_id: int | None = None
        self._told: tuple[Stage, str | None] | None = None
        self._told_prompt: tuple[Stage, float] | None = None
        self._fault = self._outage = ""

    def tell(self, event: str, person: Person | None = None, **details: object) -> None:
        told = event_of(event, person, **details)
        for listener in self._listeners:
            listener(dict(told))

    def tell_visit(self, event: str, visit: Visit) -> None:
        how = {"visit": visit.id, "direction": visit.direction.value, "means": visit.means.value}
        self.tell(event, visit.person, name=visit.name, **how)

    def follow(self, display: Display) -> None:
        """Emits the events for whatever has changed on the display."""
        self._follow_verdict(display)
        # These events carry no name, as it may be a photograph that was recognised.
        if (prompt := display.prompt) and (display.stage, prompt.asked_s) != self._told_prompt:
            self._told_prompt = display.stage, prompt.asked_s
            self.tell("turn_requested" if display.stage is Stage.TURN else "turn_failed", side=prompt.side.name.lower())

    def _follow_verdict(self, display: Display) -> None:
        """Emits each new verdict, and `cleared` when the person leaves or the verdict no longer holds."""
        decided = display.stage is Stage.GREETING or display.stage in SENT_TO_DESK
        person = display.person or display.refused
        now = (display.stage, person.id if person else None) if decided else None
        if (now, display.track_id) == (self._told, self._track_id):
            return
        if self._told is not None:
            self.tell("cleared")
        self._told, self._track_id = now, display.track_id
        if display.person is not None:
            self.tell("match", display.person, live=True if display.live_by else None, live_by=display.live_by)
        elif display.refused is not None:
            self.tell("refused", display.refused, means="face", reason=display.reason)
        elif decided:
            self.tell("spoof" if display.stage is Stage.SPOOF else "unknown")

    def follow_fault(self, message: str) -> None:
        if message != self._fault:
            self._fault = message
            self._tell_trouble("fault", "recovered", message)

    def follow_outage(self, message: str) -> None:
        if bool(message) != bool(self._outage):
            self._outage = message
            self._tell_trouble("offline", "online", message)

    def _tell_trouble(self, begun: str, ended: str, message: str) -> None:
        if message:
            self.tell(begun, message=message)
        else:
            self.tell(ended)
