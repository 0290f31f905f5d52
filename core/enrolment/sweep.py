"""Turn-your-head enrolment: the best frame at each angle, once it is shown to be the same face."""

from functools import cached_property

from core.enrolment.one_click import OneClickCapture, frame_merit
from core.enrolment.same_person import SAME_PERSON, Verifier
from core.errors import SidelongError
from core.head.checks.quality import TO_ENROL, TO_ENROL_SIDE
from core.head.face import Face
from core.recognition.tracks import Scene

YAW_STEP_DEG = 20
SWEEP_YAWS_DEG = tuple(range(-80, 81, YAW_STEP_DEG))
ENOUGH_YAW_DEG = 60  # further round, a person can no longer see the gauge
MAX_DURATION_S = 40.0
MAX_ABSENCE_S = 4.0
OBSERVATIONS_TO_VOUCH = 5
NEIGHBOUR_SCORE = 2.0  # the pair score between adjacent views; a higher one would lose real profiles


class SweepCapture:
    """Takes a frontal capture as one click does, and then side views while the person turns.

    A head in profile is easily lost. Frames of the track that then follows are set aside until it has faced the
    camera and matched the frontal capture.
    """

    def __init__(self, scene: Scene) -> None:
        self._front = OneClickCapture(scene)
        self._track_id = self._vouched_id = self._front.track_id
        self._started_s = self._seen_s = scene.frame.time_s
        self._kept: dict[int, tuple[float, Face]] = {}
        self._set_aside: dict[int, tuple[float, Face]] = {}
        self._failed_observations = 0
        self.done = False
        self.hint = self._front.hint

    @property
    def filled(self) -> dict[int, bool]:
        return {yaw: yaw in self._kept or yaw == 0 for yaw in SWEEP_YAWS_DEG}

    @property
    def progress(self) -> float:
        return 1.0 if self.done else sum(self.filled.values()) / len(SWEEP_YAWS_DEG)

    def finish(self) -> None:
        """Ends the sweep with the angles that it has so far."""
        self.done = True

    def add(self, scene: Scene) -> None:
        if self.done:
            return
        self._front.add(scene)
        scene = scene.picking(self._track_id)
        if scene.tracks:
            self._seen_s = scene.frame.time_s
        elif scene.frame.time_s - self._seen_s > MAX_ABSENCE_S:
            raise SidelongError("The person left during the sweep, so nothing was saved. Capture again.")
        guidance = scene.guidance_by(TO_ENROL_SIDE)
        if guidance.ok and scene.subject is not None:
            self._take(scene.subject.id, scene.subject_alone())
        else:
            self.hint = guidance.text
        if all(self.filled.values()) or scene.frame.time_s - self._started_s > MAX_DURATION_S:
            self.finish()

    def captures(self) -> list[Face]:
        """The frontal capture, then each side view that resembles the last accepted one nearer the front."""
        captures = [self._front_capture]
        for side in -1, 1:
            neighbour = self._front_verifier
            for yaw in sorted((yaw for yaw in self._kept if yaw * side > 0), key=abs):
                face = self._kept[yaw][1]
                if neighbour.pair_score(face) >= NEIGHBOUR_SCORE:
                    captures.append(face)
                    neighbour = Verifier([face])
        return captures

    def _take(self, track_id: int, face: Face) -> None:
        if track_id != self._track_id:
            self._track_id, self._set_aside, self._failed_observations = track_id, {}, 0
        yaw = min(SWEEP_YAWS_DEG, key=lambda yaw: abs(yaw - face.pose.yaw_deg))
        if yaw != 0:
            _keep_better(self._set_aside, yaw, frame_merit(face, yaw), face)
        frontal = abs(face.pose.yaw_deg) < TO_ENROL.yaw_deg
        if track_id != self._vouched_id and frontal:
            self._verify_track(track_id, face)
        if track_id != self._vouched_id:
            self.hint = "Turn back to face the camera."
            return
        for yaw, (merit, kept) in self._set_aside.items():
            _keep_better(self._kept, yaw, merit, kept)
        sides = (-ENOUGH_YAW_DEG in self._kept) + (ENOUGH_YAW_DEG in self._kept)
        self.hint = ("Turn your head slowly to one side.", "Now slowly to the other side.", "Face the camera.")[sides]
        self.done = sides == 2 and frontal

    def _verify_track(self, track_id: int, face: Face) -> None:
        if self._front_verifier.pair_score(face) >= SAME_PERSON:
            self._vouched_id = track_id
            return
        self._failed_observations += 1
        if self._failed_observations >= OBSERVATIONS_TO_VOUCH:
            raise SidelongError("Someone else stepped in during the sweep, so nothing was saved. Capture again.")

    @cached_property
    def _front_capture(self) -> Face:
        return self._front.captures()[0]

    @cached_property
    def _front_verifier(self) -> Verifier:
        return Verifier([self._front_capture])


def _keep_better(faces: dict[int, tuple[float, Face]], yaw: int, merit: float, face: Face) -> None:
    if yaw not in faces or merit > faces[yaw][0]:
        faces[yaw] = merit, face.head_region()
