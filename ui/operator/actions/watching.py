"""Shows each frame and scene in the window: the picture, its overlay, the verdict and the capture advice."""

from core.frame import Frame
from core.members.record import standing
from core.recognition.tracks import Scene
from core.recognition.verdict import Outcome, Verdict
from ui.operator.desk import Action, Desk
from ui.operator.panels.camera.enrol import NO_PICTURE

WAITING = "Recognition starts when there is a picture."
BEHIND = "Recognition has yet to catch up. The very first start takes a while."
NEEDS_MODELS = "Without depth, finding a face needs the model files. Download them."


def precompute(scene: Scene) -> object:
    """Computes the scene's cached values on the recognition thread, so that the window's thread need not."""
    return scene.guidance, [(track.face.nose_tip_mm, track.face.box_px) for track in scene.tracks]


class Watching(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        desk.feed.observers.append(precompute)
        desk.feed.frame_arrived.connect(self._show_frame)
        desk.feed.scene_changed.connect(self._show_scene)
        desk.feed.pipeline_failed.connect(self._show_failure)
        self.window.live.face_clicked.connect(self._pick)
        self._show_scene(None)

    def _pick(self, track_id: int) -> None:
        self.desk.feed.picked_id = track_id

    def _show_frame(self, frame: Frame) -> None:
        self.window.live.show_frame(frame)
        if self.desk.feed.scene is not None:
            return
        if frame.depth_mm is None and not self.desk.recogniser.status.has_models:
            self.window.matches.show_nothing(NEEDS_MODELS)
            self.desk.notices.withdraw("pipeline")  # the notice that offers the model files explains it
        else:
            self.window.matches.show_nothing(BEHIND)

    def _show_scene(self, scene: Scene | None) -> None:
        window = self.window
        if scene is None or not window.isVisible():
            window.live.show_tracks([])
            window.matches.show_nothing(WAITING)
            window.enrol.show_guidance(NO_PICTURE)
            return
        status = self.desk.recogniser.status
        verdict = scene.subject.verdict if scene.subject else Verdict(Outcome.NO_FACE)
        window.live.show_tracks(sorted(scene.tracks, key=lambda track: track is not scene.subject))
        named = self.gallery.person(verdict.person.id) if verdict.person else None
        barred = standing(named) if named else ""
        window.matches.show_verdict(verdict, status.threshold, anyone_enrolled=status.people > 0, barred=barred)
        window.enrol.show_subject(scene.subject.id if scene.subject else None)
        window.enrol.show_guidance(scene.guidance)
        self.desk.notices.withdraw("pipeline")

    def _show_failure(self, message: str) -> None:
        self.desk.notices.tell("pipeline", f"Recognition has stopped, and keeps trying. {message}", tone="bad")
