"""The people whom the inspector compares a probe with: a gallery's, or an evaluation's."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

from core.errors import SidelongError
from core.frame import Frame
from core.gallery import Gallery
from core.gallery.access import Permission, require
from core.head.face import Face
from core.matching.registry import METHODS, runnable_methods
from core.recognition.recogniser import Recogniser
from core.recognition.verdict import Verdict

MAX_PEOPLE_FOR_EVERY_METHOD = 2000  # their templates take about a minute to make, and grow the gallery

TemplateProgress = Callable[[str, int, int], None]  # a method's title, and how many of how many templates are made


class Member(NamedTuple):
    """One of a lineup's people. A change of name or captures makes a different member."""

    id: str
    name: str
    capture_ids: tuple[str, ...] = ()


class Probe(NamedTuple):
    """A picture under inspection, with the deciding method's verdict. `source` says where it is from.

    `method` and `threshold` are those that gave the verdict, as the settings may change while a probe is held.
    The rest comes from a manifest: whose face it is, whether they were meant to be unknown, and its labelled yaw.
    """

    frame: Frame
    face: Face | None
    verdict: Verdict
    source: str
    method: str
    threshold: float
    true_id: str = ""
    is_stranger: bool = False
    true_yaw_deg: float | None = None


class Lineup(Protocol):
    """People to compare a probe with. All but `method`, `threshold` and `member` may be slow and run on any thread."""

    @property
    def method(self) -> str:
        """The name of the method that decides the verdict."""

    @property
    def threshold(self) -> float: ...

    def member(self, person_id: str) -> Member | None: ...

    def captures(self, member: Member) -> list[Face]: ...

    def identify(self, frame: Frame) -> tuple[Face | None, Verdict]: ...

    def verdicts(self, face: Face, progress: TemplateProgress) -> dict[str, Verdict]:
        """Each method's verdict on the same face."""

    def allow_export(self, member: Member) -> None:
        """Called before a member's head is saved. It raises if that is not allowed."""
        require(Permission.EXPORT)


class GalleryLineup(Lineup):
    """A gallery's people. Other methods' templates are made on first use, and stored. Call `close` after use."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._gallery = recogniser, recogniser.gallery
        self._by_method = {each.name: Recogniser(self._gallery, method=each.name) for each in runnable_methods()}

    @property
    def method(self) -> str:
        return self._recogniser.status.method

    @property
    def threshold(self) -> float:
        return self._recogniser.status.threshold

    def member(self, person_id: str) -> Member | None:
        person = self._gallery.person(person_id)
        return Member(person.id, person.name, person.capture_ids) if person and person.has_face else None

    def captures(self, member: Member) -> list[Face]:
        if (person := self._gallery.person(member.id)) is None:
            raise SidelongError("That person has been erased.")
        return list(self._gallery.captures(person).values())

    def identify(self, frame: Frame) -> tuple[Face | None, Verdict]:
        return self._recogniser.identify(frame)

    def verdicts(self, face: Face, progress: TemplateProgress) -> dict[str, Verdict]:
        if self._recogniser.status.people > MAX_PEOPLE_FOR_EVERY_METHOD:
            raise SidelongError(
                f"Every method's templates would take too long for over {MAX_PEOPLE_FOR_EVERY_METHOD:,} people. "
                "Use `sidelong identify --method`, or evaluate a manifest."
            )
        recognisers = self._by_method | {self.method: self._recogniser}
        for method, recogniser in recognisers.items():
            if recogniser is not self._recogniser:
                recogniser.refresh(partial(progress, METHODS[method].title))
        return {method: recogniser.judge(face) for method, recogniser in recognisers.items()}

    def allow_export(self, member: Member) -> None:
        audit_export(self._gallery, member.id)

    def close(self) -> None:
        for recogniser in self._by_method.values():
            recogniser.close()


def audit_export(gallery: Gallery, person_id: str) -> None:
    """Checks and audits the export of someone's views or mesh. Call it before writing anything."""
    require(Permission.EXPORT)
    gallery.record_act("export views", person_id)
