"""The thread that reads the source."""

from collections.abc import Callable
from contextlib import closing
from itertools import count
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple, cast

from PySide6.QtCore import QThread, Signal

from core.frame import Frame
from sensors.dropouts import Dropouts
from sensors.playback import RETRY_EVERY_S, Outage, play
from sensors.playhead import Playhead
from sensors.source import Recording, Source
from ui.workers.jobs import explain

IDLE_FRAME_S = 1 / 5


class TimedFrame(NamedTuple):
    """A frame and its segment: a run of frames with no fault, seek or change of source. No verdict outlasts one."""

    segment: int
    frame: Frame


class CaptureWorker(QThread):
    """Plays one source after another. Only this thread opens and closes them, since either can take seconds."""

    interrupted = Signal(object, str)  # the source, and why it gives no frames

    def __init__(self, deliver: Callable[[TimedFrame], None]) -> None:
        super().__init__()
        self.idle = False
        self.playhead: Playhead | None = None
        self._deliver = deliver
        self._segments = count()
        self.segment = next(self._segments)
        self._requests = SimpleQueue[tuple[Source, Playhead | None, Event] | None]()
        self._stop = Event()

    def play(self, source: Source | None) -> None:
        self._stop.set()
        self._stop, self.segment = Event(), next(self._segments)
        self.playhead = Playhead(cast(Recording, source)) if source is not None and source.is_recording else None
        if source is not None:
            self._requests.put((source, self.playhead, self._stop))

    def stop(self) -> None:
        self.play(None)
        self._requests.put(None)

    def run(self) -> None:
        for source, playhead, stop in iter(self._requests.get, None):
            while not stop.is_set():
                try:
                    self._play(source, playhead, stop)
                except Exception as error:
                    self._interrupt(source, explain(error))
                    stop.wait(None if source.is_recording else RETRY_EVERY_S)

    def _play(self, source: Source, playhead: Playhead | None, stop: Event) -> None:
        dropouts, jumps = Dropouts(), 0
        with closing(play(playhead or source, stop=stop, real_time=True, loop=True)) as events:
            for event in events:
                if playhead is not None and playhead.jumps != jumps:
                    dropouts, jumps, self.segment = Dropouts(), playhead.jumps, next(self._segments)
                segment = self.segment  # read first: `play` stops the source before it starts a new segment
                if stop.is_set():
                    return
                if isinstance(event, Outage):
                    self._interrupt(source, event.message)
                elif not dropouts.is_dropout(event):
                    self._deliver(TimedFrame(segment, event))
                    if self.idle:
                        stop.wait(IDLE_FRAME_S)

    def _interrupt(self, source: Source, message: str) -> None:
        self.segment = next(self._segments)
        self.interrupted.emit(source, message)
