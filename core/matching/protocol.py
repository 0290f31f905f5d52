"""What a method must do: say how alike two faces are, and under which conditions. The calibration does the rest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from core.frame import Array
from core.head.face import Face

Template = Mapping[str, Array]
Statistics = Mapping[str, Array]
TemplateSource = Callable[[Sequence[str]], Mapping[str, Template]]  # by people's ids, without those that cannot be had

# The entry of a template that is large, and needed only of the few who lead a ranking. A template need not have one.
DETAIL = "detail"


def in_brief(template: Template) -> Template:
    """With its `DETAIL` emptied, which is how a large gallery is held in memory."""
    return {**template, DETAIL: np.zeros(0, np.uint8)} if DETAIL in template else template


class Likeness(NamedTuple):
    """One probe against some of the gallery, with an entry for each of `people`.

    `values` are on the method's own scale, higher for more alike. `conditions` (people, any number) are whatever
    besides identity moves a value, such as the gap between two poses, each of about unit size. `cohort` is how many of
    the gallery's people each one stands for when the probe's general level is estimated; all 0 if the method has
    taken that level out itself. `view_yaws_deg` tell which view of each person fitted best.
    `is_provisional` says that a later answer may bring in someone better. `pose_gaps_deg` are the gaps in yaw from the
    probe to each person's photograph, for a method that one light and camera can mislead.
    """

    people: Sequence[str]
    values: Array
    conditions: Array
    cohort: Array
    view_yaws_deg: Array
    is_provisional: bool = False
    pose_gaps_deg: Array | float = np.inf

    def without(self, person_id: str) -> "Likeness":
        if not person_id or person_id not in self.people:
            return self
        people = list(self.people)
        row = people.index(person_id)
        del people[row]
        rest: list[Any] = [np.delete(each, row, axis=0) if isinstance(each, np.ndarray) else each for each in self[1:]]
        return Likeness(people, *rest)


class Example(NamedTuple):
    """A person's template and probes, to learn from. `artefact` says what is wrong with the pictures, if anything."""

    template: Template | None
    probes: Sequence[Any]
    artefact: str = ""


class Matcher(Protocol):
    """One method, with the people it knows in memory.

    `describe` and `observe` may run on any thread at any time. The caller keeps `update` and `compare` apart.
    """

    @property
    def stamp(self) -> str:
        """Names all that a template is made from; see `stamp_of`. A stored one with another stamp is rebuilt."""

    def describe(self, captures: Sequence[Face]) -> Template:
        """One person's template, from all their captures in any order."""

    def observe(self, face: Face) -> Any:
        """The method's own form of a probe, which can be compared with any number of galleries."""

    def observe_in_full(self, face: Face) -> Any:
        """As `observe`, for keeping thousands: it does now the work that lets it drop the picture."""
        return self.observe(face)

    def observe_as(self, face: Face, person_id: str) -> Any:
        """As `observe`, for a face that is taken for this person. No shortlist may then leave them out."""
        return self.observe(face)

    def observe_quickly(self, face: Face) -> Any:
        """As `observe`, for one frame of several. It may leave out work that `observe_together` will do."""
        return self.observe(face)

    def observe_together(self, faces: Sequence[Face]) -> Any | None:
        """One probe from several frames of one face, the newest last. None if the method cannot combine them."""
        return None

    def update(self, added: Mapping[str, Template], removed: Iterable[str] = ()) -> None:
        """Add or replace people, and forget others whole. Unknown ids in `removed` are ignored."""

    def fetch_details_from(self, source: TemplateSource) -> None:
        """Where the whole templates are of people who are added `in_brief`."""
        return

    def compare(self, probe: Any) -> Iterator[Likeness]:
        """One answer, or several that are better and dearer in turn. The caller stops at one that is decisive."""

    def is_indistinct(self, face: Face) -> bool:
        """True if the method sees too little of this face to tell it from others, as under a cap and sunglasses."""
        return False

    def learn(self, examples: Sequence[Example]) -> Statistics:
        """Statistics over many people, which are kept with the calibration and given back to a new matcher."""
        return {}
