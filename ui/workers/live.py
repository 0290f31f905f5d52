"""The live feed: runs the capture and recognition threads, and gives the window their newest frame and scene."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.gallery import Gallery
from core.recognition.recogniser import Recogniser
from core.recognition.tracks import Scene, Tracker
from core.recognition.verdict import Outcome, Verdict
from core.runtime.newest import Newest
from core.runtime.quitting import finish_in_time
from sensors.mounting import Sideways
from sensors.playhead import Playhead
from sensors.source import Source
from ui.workers.capture import CaptureWorker, TimedFrame
from ui.workers.recognition import RecognitionWorker

MAX_SCENE_AGE_S = 1.0  # an older verdict could be drawn over someone else's face
RATE_SPAN_S = 2.0


class RateMeter:
    """Counts events per second over the last `RATE_SPAN_S`."""

    def __init__(self) -> None:
        self._times_s: deque[float] = deque(maxlen=256)

    def tick(self) -> None:
        self._times_s.append(time.monotonic())

    @property
    def per_s(self) -> float:
        since_s = time.monotonic() - RATE_SPAN_S
        return sum(time_s > since_s for time_s in self._times_s) / RATE_SPAN_S


class LiveFeed(QObject):
    """Plays a source through the tracker. Its signals arrive on the window's thread. Its owner must `close` it.

    `observers` are called with each scene on the recognition thread, before the window gets it.
    """

    frame_arrived = Signal(object)  # a Frame
    scene_changed = Signal(object)  # a Scene, or None when the last one is out of date
    interrupted = Signal(str)  # no frames, until the next `frame_arrived`
    pipeline_failed = Signal(str)  # frames but no scenes, until the next scene
    sideways_changed = Signal(object)  # a Sideways, or None when the source is upright or has changed
    _frame_ready = Signal()
    _scene_ready = Signal()

    def __init__(self, recogniser: Recogniser, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self.scene: Scene | None = None
        self.picked_id: int | None = None  # the track that the operator has clicked
        self.sideways: Sideways | None = None
        self.tracker = Tracker(recogniser)
        self.observers: list[Callable[[Scene], object]] = []
        self.frame_rate, self.scene_rate = RateMeter(), RateMeter()
        self._gallery = recogniser.gallery
        self._frames, self._scenes = Newest[TimedFrame](), Newest[tuple[int, Scene, int]]()
        self._frame_time_s, self._scene_segment = 0.0, 0
        # They have no parent, as Qt aborts if a thread that is stuck is destroyed with its window.
        self._capture = CaptureWorker(self._pass_frame)
        self._recognition = RecognitionWorker(self.tracker, recogniser.upright_turn, self._pass_scene)
        self._frame_ready.connect(self._take_frame)
        self._scene_ready.connect(self._take_scene)
        self._capture.interrupted.connect(self._take_interruption)
        self._recognition.failed.connect(self._take_failure)
        self._capture.start()
        self._recognition.start()

    def play(self, source: Source | None) -> None:
        """Switch source, without waiting. A camera is reconnected by itself, and a recording loops in real time."""
        self.source = source
        self._capture.play(source)
        self._note_turn(0)
        self._show(None)

    @property
    def playhead(self) -> Playhead | None:
        """The recording's playhead, or None for a camera."""
        return self._capture.playhead

    def pause(self, paused: bool) -> None:
        """Hold a recording on its present frame."""
        if self.playhead is not None:
            self.playhead.paused = paused

    def set_idle(self, idle: bool) -> None:
        """Take only five frames a second from the source."""
        self._capture.idle = idle

    def close(self) -> None:
        self.source = None
        self.observers.clear()
        self._capture.stop()
        self._recognition.requestInterruption()
        finish_in_time(self._capture.wait, "the camera")
        finish_in_time(self._recognition.wait, "recognition")

    def _pass_frame(self, shot: TimedFrame) -> None:
        self._recognition.inbox.put(shot)
        if self._frames.put(shot):
            self._frame_ready.emit()

    def _pass_scene(self, segment: int, scene: Scene, turn: int) -> None:
        scene = scene.picking(self.picked_id)
        for observer in tuple(self.observers):
            observer(scene)
        if self._scenes.put((segment, scene, turn)):
            self._scene_ready.emit()

    def _take_frame(self) -> None:
        shot = self._frames.take()
        if shot is None or shot.segment != self._capture.segment:
            return
        self._frame_time_s = shot.frame.time_s
        self.frame_rate.tick()
        if self.scene is not None and (self._is_stale(self.scene) or shot.segment != self._scene_segment):
            self._show(None)
        self.frame_arrived.emit(shot.frame)

    def _take_scene(self) -> None:
        segment, scene, turn = self._scenes.take() or (None, None, 0)
        if scene is not None and segment == self._capture.segment and not self._is_stale(scene):
            self._scene_segment = segment
            self.scene_rate.tick()
            self._note_turn(turn)
            self._show(_without_the_erased(scene, self._gallery))

    def _take_interruption(self, source: Source, message: str) -> None:
        if source is self.source:
            self._show(None)
            self.interrupted.emit(message)

    def _take_failure(self, message: str) -> None:
        self._show(None)
        self.pipeline_failed.emit(message)

    def _note_turn(self, turn: int) -> None:
        if (sideways := Sideways.of(self.source, turn)) != self.sideways:
            self.sideways = sideways
            self.sideways_changed.emit(sideways)

    def _is_stale(self, scene: Scene) -> bool:
        return self._frame_time_s - scene.frame.time_s > MAX_SCENE_AGE_S

    def _show(self, scene: Scene | None) -> None:
        self.scene = scene
        self.scene_changed.emit(scene)


def _without_the_erased(scene: Scene, gallery: Gallery) -> Scene:
    """Drop the verdicts that name someone who was erased while the scene was being made."""

    def holds(verdict: Verdict) -> bool:
        named = [*verdict.candidates, *([verdict.person] if verdict.person else [])]
        return all(gallery.person(candidate.id) for candidate in named)

    if all(holds(track.verdict) for track in scene.tracks):
        return scene
    undecided = Verdict(Outcome.UNDECIDED)
    tracks = tuple(track if holds(track.verdict) else replace(track, verdict=undecided) for track in scene.tracks)
    return replace(scene, tracks=tracks)
