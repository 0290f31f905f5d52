"""The thread that reads the source."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import count
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

from PySide6.QtCore import QThread, Signal

from core.frame import Frame
from sensors.dropouts import Dropouts
from sensors.playback import RETRY_EVERY_S, Outage, play
from sensors.source import Source
from ui.workers.jobs import explain

PAUSED_FRAME_S = 1 / 15
IDLE_FRAME_S = 1 / 5


class TimedFrame(NamedTuple):
    """A frame with its segment's number. A fault or a change of source starts a new segment, and voids verdicts."""

    segment: int
    frame: Frame


class CaptureWorker(QThread):
    """Plays one source after another. Only this thread opens and closes them, since either can take seconds."""

    interrupted = Signal(object, str)  # the source, and why it gives no frames

    def __init__(self, deliver: Callable[[TimedFrame], None]) -> None:
        super().__init__()
        self.paused = self.idle = False
        self._deliver = deliver
        self._segments = count()
        self.segment = next(self._segments)
        self._requests = SimpleQueue[tuple[Source, Event] | None]()
        self._stop = Event()

    def play(self, source: Source | None) -> None:
        self._stop.set()
        self._stop, self.segment, self.paused = Event(), next(self._segments), False
        if source is not None:
            self._requests.put((source, self._stop))

    def stop(self) -> None:
        self.play(None)
        self._requests.put(None)

    def run(self) -> None:
        for source, stop in iter(self._requests.get, None):
            while not stop.is_set():
                try:
                    self._play(source, stop)
                except Exception as error:
                    self._interrupt(source, explain(error))
                    stop.wait(None if source.is_recording else RETRY_EVERY_S)

    def _play(self, source: Source, stop: Event) -> None:
        dropouts = Dropouts()
        with closing(play(source, stop=stop, real_time=True, loop=True)) as events:
            useful = (event for event in events if isinstance(event, Outage) or not dropouts.is_dropout(event))
            for event in self._pausable(useful, stop):
                segment = self.segment  # read first: `play` stops the source before it starts a new segment
                if stop.is_set():
                    return
                if isinstance(event, Outage):
                    self._interrupt(source, event.message)
                else:
                    self._deliver(TimedFrame(segment, event))
                    if self.idle:
                        stop.wait(IDLE_FRAME_S)

    def _pausable(self, events: Iterator[Frame | Outage], stop: Event) -> Iterator[Frame | Outage]:
        """A paused recording repeats its frame as its clock runs on, as if the person held still."""
        held_s = 0.0
        for event in events:
            if isinstance(event, Outage):
                yield event
                continue
            yield replace(event, time_s=event.time_s + held_s)
            while self.paused and not stop.wait(PAUSED_FRAME_S):
                held_s += PAUSED_FRAME_S
                yield replace(event, time_s=event.time_s + held_s)

    def _interrupt(self, source: Source, message: str) -> None:
        self.segment = next(self._segments)
        self.interrupted.emit(source, message)
