"""What the live pipeline makes of one frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from core.frame import Frame
from core.head.checks.liveness import check_liveness
from core.head.checks.quality import TO_ENROL, Quality
from core.head.face import Face
from core.head.subject import is_in_doubt, main_face, without_bystanders
from core.recognition.verdict import Outcome, Verdict


class Guidance(NamedTuple):
    """Whether a frame can be captured, and a sentence for the screen either way."""

    ok: bool
    text: str


@dataclass(frozen=True)
class TrackedFace:
    """`id` stays the same for as long as the face is followed without a break, and is never used again.

    The `face` of a stranger behind the nearest person may be from a frame up to a tenth of a second old.
    """

    id: int
    face: Face
    verdict: Verdict


@dataclass(frozen=True)
class Scene:
    """`tracks` has the nearest face first. `picked_id` is the track that the operator has clicked, if any."""

    frame: Frame
    tracks: tuple[TrackedFace, ...]
    picked_id: int | None = None

    def picking(self, track_id: int | None) -> "Scene":
        return self if track_id == self.picked_id else replace(self, picked_id=track_id)

    @cached_property
    def subject(self) -> TrackedFace | None:
        """The one to enrol: the picked track while it lasts, or else the most prominent face."""
        main = main_face(track.face for track in self.tracks)
        picked = (track for track in self.tracks if track.id == self.picked_id)
        return next(picked, None) or next((track for track in self.tracks if track.face is main), None)

    def subject_alone(self) -> Face:
        """The subject's face, with everyone else blanked."""
        assert self.subject is not None
        return without_bystanders(self.subject.face, [track.face for track in self.tracks])

    @cached_property
    def guidance(self) -> Guidance:
        """Whether the subject is ready for a frontal capture, and what to tell them."""
        return self.guidance_by(TO_ENROL)

    def guidance_by(self, limits: Quality) -> Guidance:
        if (main := self.subject) is None:
            return Guidance(False, "No face in view. Stand in front of the camera.")
        if main.id != self.picked_id and is_in_doubt(main.face, (track.face for track in self.tracks)):
            return Guidance(False, "Two faces in view. Click the one to enrol.")
        if main.verdict.outcome is Outcome.SPOOF:
            return Guidance(False, main.verdict.hint)
        advice = check_liveness(main.face).hint or Quality.of(main.face).advice(limits)
        return Guidance(not advice, advice or "Ready to capture.")
