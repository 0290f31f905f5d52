"""One click: a few consecutive frames of one face become one capture."""

from core.enrolment.merging import merge_depth
from core.errors import SidelongError
from core.head.checks.continuity import SAME_FACE_CHANGE, Appearance
from core.head.checks.quality import TO_ENROL_SIDE, Quality
from core.head.face import Face
from core.recognition.tracks import Scene

FRAMES_TO_MERGE = 5
MAX_DURATION_S = 1.0
MAX_TURN_DEG = 15.0


def frame_merit(face: Face, yaw_deg: float) -> float:
    """Scores a frame: higher for a sharp, level face near the wanted yaw. The angle matters most."""
    quality = Quality.of(face)
    return quality.sharpness - (abs(quality.yaw_deg - yaw_deg) + 0.5 * abs(quality.pitch_deg)) / 100


class OneClickCapture:
    """Collects frames of the clicked face. Call `add` with each new scene until it is `done`."""

    def __init__(self, scene: Scene) -> None:
        if not scene.guidance.ok:
            raise SidelongError(f"This frame cannot be captured. {scene.guidance.text}")
        self._faces = [scene.subject_alone()]
        assert scene.subject is not None
        self.track_id = scene.subject.id
        self._started_s, self._last_frame = scene.frame.time_s, scene.frame
        self.hint = "Hold still."
        self.progress = 1 / FRAMES_TO_MERGE

    @property
    def done(self) -> bool:
        return self.progress >= 1

    def add(self, scene: Scene) -> None:
        """Keeps the scene's face if it is steady. Raises if the clicked track has ended, as it does on a new face."""
        if self.done or scene.frame is self._last_frame:
            return
        scene, self._last_frame = scene.picking(self.track_id), scene.frame
        if scene.subject is None or scene.subject.id != self.track_id:
            raise SidelongError("The person left or changed during the capture, so nothing was saved. Capture again.")
        face = scene.subject_alone()
        steady = abs(face.pose.yaw_deg - self._faces[0].pose.yaw_deg) < MAX_TURN_DEG
        unchanged = Appearance.of(face).change_from(Appearance.of(self._faces[-1])) < SAME_FACE_CHANGE
        if steady and unchanged and scene.guidance_by(TO_ENROL_SIDE).ok:
            self._faces.append(face)
        elapsed_s = scene.frame.time_s - self._started_s
        self.progress = min(max(len(self._faces) / FRAMES_TO_MERGE, elapsed_s / MAX_DURATION_S), 1.0)

    def captures(self) -> list[Face]:
        """The best frame, with the depth of all of them averaged. Too slow for the window's thread."""
        anchor = max(self._faces, key=lambda face: frame_merit(face, 0.0))
        return [merge_depth(anchor, [face for face in self._faces if face is not anchor])]
