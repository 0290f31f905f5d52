"""The thread that finds and recognises the faces in each frame."""

import time
from collections.abc import Callable

from PySide6.QtCore import QThread, Signal

from core.frame import Frame
from core.recognition.tracks import Scene, Tracker
from core.runtime.newest import Newest
from core.runtime.priority import give_way
from sensors.mounting import SidewaysCheck
from ui.workers.capture import TimedFrame
from ui.workers.jobs import explain

REST_AFTER_FAULT_S = 0.5
IDLE_WAIT_S = 0.1


class RecognitionWorker(QThread):
    """Always works on the newest frame. After an exception it forgets who was in view, and carries on."""

    failed = Signal(str)

    def __init__(
        self, tracker: Tracker, upright_turn: Callable[[Frame], int | None], deliver: Callable[[int, Scene, int], None]
    ) -> None:
        """`deliver` gets the segment, the scene, and the clockwise turn in degrees that would make it upright."""
        super().__init__()
        self.inbox = Newest[TimedFrame]()
        self._tracker, self._upright_turn, self._deliver = tracker, upright_turn, deliver

    def run(self) -> None:
        give_way()
        segment, last_fault, rest_until = None, "", 0.0
        while not self.isInterruptionRequested():
            shot = self.inbox.take(IDLE_WAIT_S)
            if shot is None or time.monotonic() < rest_until:
                continue
            try:
                if shot.segment != segment:
                    self._tracker.reset()
                    segment, last_fault = shot.segment, ""
                    sideways = SidewaysCheck(self._upright_turn)
                self._deliver(segment, self._tracker.process(shot.frame), sideways.turn_needed(shot.frame))
                last_fault = ""
            except Exception as error:
                self._tracker.reset()
                rest_until = time.monotonic() + REST_AFTER_FAULT_S
                if repr(error) != last_fault:  # report and log a repeating error only once
                    last_fault = repr(error)
                    self.failed.emit(explain(error))
