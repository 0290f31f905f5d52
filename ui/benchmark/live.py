"""The live pipeline's speed: frame by frame, at a click, and at rest."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from core.enrolment import OneClickCapture, enrol_person
from core.enrolment.review import Review
from core.frame import Frame
from core.gallery import Consent, temporary_gallery
from core.recognition.recogniser import Recogniser
from core.recognition.tracks import Tracker
from core.views.rendering import render_views
from sensors.simulator import Actor
from ui.benchmark.population import enrol_simulated
from ui.benchmark.simulation import FRAMES_PER_S, crowd, draw, person, stream

WARM_UP_FRAMES = 5
IDLE_FRAMES_PER_S = 5

Figures = dict[str, Any]


class Laps:
    """Times each block that is run `with` it, by the clock and by the processor."""

    def __init__(self) -> None:
        self.each_ms: list[float] = []
        self.each_cpu_ms: list[float] = []

    def __enter__(self) -> None:
        self._used_s, self._started_s = time.process_time(), time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.each_ms.append(1000 * (time.perf_counter() - self._started_s))
        self.each_cpu_ms.append(1000 * (time.process_time() - self._used_s))

    @property
    def mean_ms(self) -> float:
        return fmean(self.each_ms)

    @property
    def mean_cpu_ms(self) -> float:
        return fmean(self.each_cpu_ms)


@dataclass
class _Visit:
    names: frozenset[str]
    frames_to_name: int | None = None
    spent_ms: list[float] = field(default_factory=list)


class LiveRun:
    """Runs a tracker on frames whose members are known, and records its times and the names that it gives."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._tracker = Tracker(recogniser)
        self._visits: list[_Visit] = []
        self._laps = Laps()
        self._named = self._wrong = self._faces = 0

    def show(self, names: frozenset[str], frame: Frame) -> None:
        if not self._visits or self._visits[-1].names != names:
            self._visits.append(_Visit(names))
        visit = self._visits[-1]
        with self._laps:
            scene = self._tracker.process(frame)
        given = {track.verdict.name for track in scene.tracks if track.verdict.name}
        visit.spent_ms.append(self._laps.each_ms[-1])
        self._wrong += bool(given - names)
        self._faces += len(scene.tracks)
        if names and names <= given:
            self._named += 1
            visit.frames_to_name = visit.frames_to_name or len(visit.spent_ms)

    def figures(self) -> Figures:
        """The run's figures. `frames_to_name` is that of the slowest visit, or None if anyone was never named."""
        spent_ms = self._laps.each_ms
        until_named = [visit.spent_ms[: visit.frames_to_name] for visit in self._visits if visit.frames_to_name]
        # A frame that is dealt with early is followed by a wait for the next.
        waits_ms = [np.maximum(times[:-1], 1000 / FRAMES_PER_S).sum() + times[-1] for times in until_named]
        stages_s = self._tracker.stopwatch.total_s
        return {
            "frames": len(spent_ms),
            "faces_per_frame": self._faces / len(spent_ms),
            "frame_ms": self._laps.mean_ms,
            "frame_cpu_ms": self._laps.mean_cpu_ms,
            "median_frame_ms": float(np.median(spent_ms)),
            "p99_frame_ms": float(np.percentile(spent_ms, 99)),
            "stage_ms": {stage: 1000 * total_s / len(spent_ms) for stage, total_s in stages_s.items()},
            "frames_to_name": max(map(len, until_named)) if len(until_named) == len(self._visits) else None,
            "first_verdict_ms": float(np.median(waits_ms)) if waits_ms else None,
            "named_share": self._named / len(spent_ms),
            "wrong_frames": self._wrong,
        }


def warmed_up(recogniser: Recogniser) -> LiveRun:
    """A fresh run, after a throw-away one has loaded the networks and the compiled loops."""
    rehearsal = LiveRun(recogniser)
    for shot in islice(stream(1), WARM_UP_FRAMES):
        rehearsal.show(*shot)
    return LiveRun(recogniser)


def frames_per_s() -> tuple[float, float]:
    """The frames a second that this machine recognises, by the clock: with one face in view, and with four."""
    with temporary_gallery() as gallery, closing(Recogniser(gallery)) as recogniser:
        recogniser.refresh()
        enrol_simulated(recogniser, 2)
        rates = []
        for shots in stream(1), crowd(1, members=2):
            run = warmed_up(recogniser)
            for shot in islice(shots, FRAMES_PER_S):
                run.show(*shot)
            rates.append(1000 / run.figures()["frame_ms"])
    return rates[0], rates[1]


def enrolment_ms(recogniser: Recogniser, number: int, clock: Callable[[], float] = time.perf_counter) -> float:
    """The time from the click to a stored, matchable person and their 37 views, including the wait for frames."""
    frames = (draw(Actor(person(number)), number=n) for n in range(2 * FRAMES_PER_S))
    tracker = Tracker(recogniser)
    capture = OneClickCapture(tracker.process(next(frames)))
    total_s = 0.0
    while not capture.done:
        frame = next(frames)
        started_s = clock()
        capture.add(tracker.process(frame))
        total_s += max(clock() - started_s, 1 / FRAMES_PER_S)
    started_s = clock()
    captures = capture.captures()
    Review.of(recogniser, captures)
    person_id = enrol_person(recogniser, person(number).name, captures, Consent.given(recogniser.gallery.settings))
    render_views(captures)
    total_s += clock() - started_s
    recogniser.gallery.erase(person_id)
    return 1000 * total_s


def idle_core_share(recogniser: Recogniser, *, duration_s: float) -> float:
    """The share of one core that is used with an empty room in view. The camera and the screen are not counted."""
    count = round(duration_s * IDLE_FRAMES_PER_S)
    frames = [draw(number=n * FRAMES_PER_S // IDLE_FRAMES_PER_S) for n in range(IDLE_FRAMES_PER_S + count)]
    tracker = Tracker(recogniser)
    for frame in frames[:IDLE_FRAMES_PER_S]:  # a room that is new to it is searched several times
        tracker.process(frame)
    started_s, used_s = time.perf_counter(), time.process_time()
    for number, frame in enumerate(frames[IDLE_FRAMES_PER_S:], 1):
        tracker.process(frame)
        time.sleep(max(started_s + number / IDLE_FRAMES_PER_S - time.perf_counter(), 0))
    return (time.process_time() - used_s) / (time.perf_counter() - started_s)
