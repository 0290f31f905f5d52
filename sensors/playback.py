"""Keeps frames coming from a source: reconnects a camera, notices a stall, and paces or loops a recording."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from threading import Event

from core.frame import Frame
from sensors.source import EndOfRecording, Source, SourceError

STALLED_AFTER_S = 0.7  # long enough to ignore a few lost frames, and short enough to clear a verdict within a second
REOPEN_AFTER_S = 3.0
START_UP_S = 5.0  # A camera takes a while to give its first usable frame.
RETRY_EVERY_S = 1.0
MAX_BAD_FRAMES_IN_A_ROW = 10
LOOP_GAP_S = 1 / 30


@dataclass(frozen=True)
class Outage:
    """The source has stopped giving frames, so any verdict is stale. The outage ends with the next frame."""

    message: str


def play(
    source: Source, *, stop: Event | None = None, real_time: bool = False, loop: bool = False
) -> Generator[Frame | Outage, None, None]:
    """Open the source and yield its frames until `stop` is set or a recording ends; then close it.

    A camera's faults never raise: each comes once as an `Outage`, while the camera is tried again. A recording's bad
    frame is an `Outage` too, but a recording that cannot be played at all raises `SourceError`. `real_time` and `loop`
    concern recordings only. `Frame.time_s` keeps rising across loops and reconnections.
    """
    stop = stop or Event()
    try:
        if source.is_recording:
            events = _recording(source, stop, loop=loop)
            yield from _paced(events, stop) if real_time else events
        else:
            yield from _camera(source, stop)
    finally:
        source.close()


def frames_of(source: Source) -> Generator[Frame, None, None]:
    """As `play`, but the first outage raises `SourceError`."""
    with closing(play(source)) as events:
        for event in events:
            if isinstance(event, Outage):
                raise SourceError(event.message)
            yield event


class _Timeline:
    """Keeps frame times rising when a source is reopened and its own clock starts again."""

    def __init__(self) -> None:
        self._latest_s: float | None = None
        self._latest_at = self._offset_s = 0.0

    def joined(self, run: Iterator[Frame | Outage], *, gap_s: float | None = None) -> Iterator[Frame | Outage]:
        """Shift a run's times so that it starts `gap_s` after the last run. By default, the real gap is used."""
        has_begun = False
        for event in run:
            if isinstance(event, Frame):
                if not has_begun and self._latest_s is not None:
                    self._offset_s = self._latest_s + (gap_s or time.monotonic() - self._latest_at) - event.time_s
                has_begun, self._latest_s, self._latest_at = True, event.time_s + self._offset_s, time.monotonic()
                event = replace(event, time_s=self._latest_s)
            yield event


def _camera(source: Source, stop: Event) -> Iterator[Frame | Outage]:
    timeline, reported = _Timeline(), None
    while not stop.is_set():
        for event in timeline.joined(_connection(source, stop)):
            if event != reported:
                reported = event if isinstance(event, Outage) else None
                yield event
        source.close()
        stop.wait(RETRY_EVERY_S)


def _connection(source: Source, stop: Event) -> Iterator[Frame | Outage]:
    """Open a camera and yield its frames, until it fails or stalls and must be reopened."""
    try:
        source.open()
        stalled_after_s = reopen_after_s = START_UP_S
        waited_s = 0.0  # Only time inside read() counts, so a slow consumer is not taken for a stalled camera.
        while not stop.is_set() and waited_s < reopen_after_s:
            asked_at = time.monotonic()
            if (frame := source.read()) is not None:
                waited_s, stalled_after_s, reopen_after_s = 0.0, STALLED_AFTER_S, REOPEN_AFTER_S
                yield frame
            elif (waited_s := waited_s + time.monotonic() - asked_at) >= stalled_after_s:
                yield Outage(f"{source.label} is sending no frames. Check its connection; it reconnects by itself.")
    except SourceError as error:
        yield Outage(str(error))


def _recording(source: Source, stop: Event, *, loop: bool) -> Iterator[Frame | Outage]:
    timeline = _Timeline()
    while not stop.is_set():
        yield from timeline.joined(_one_pass(source, stop), gap_s=LOOP_GAP_S)
        source.close()
        if not loop:
            return


def _one_pass(source: Source, stop: Event) -> Iterator[Frame | Outage]:
    source.open()
    played, bad_in_a_row = False, 0
    fault = SourceError(f"{source.label} holds no frames.")
    while not stop.is_set():
        try:
            frame = source.read()
        except EndOfRecording:
            if played:
                return
            raise fault from None
        except SourceError as error:
            fault, bad_in_a_row = error, bad_in_a_row + 1
            if bad_in_a_row == MAX_BAD_FRAMES_IN_A_ROW:
                raise
            yield Outage(str(error))
            continue
        if frame is not None:
            played, bad_in_a_row = True, 0
            yield frame


def _paced(events: Iterator[Frame | Outage], stop: Event) -> Iterator[Frame | Outage]:
    """Hold each frame until it is due. After a delay, go on at normal speed without catching up."""
    origin_s = -float("inf")
    for event in events:
        if isinstance(event, Frame):
            origin_s = max(origin_s, time.monotonic() - event.time_s - LOOP_GAP_S)
            if stop.wait(max(origin_s + event.time_s - time.monotonic(), 0)):
                return
        yield event
