"""Measure the operator window: its start-up, and in each activity its longest stall and its frame rates.

The real window runs in a process of its own, on simulated 640x480 frames that are rendered beforehand. Without a
display: xvfb-run -a -s "-screen 0 1366x768x24" python -m tests.endurance.measure_window
"""

import json
import multiprocessing
import os
import pickle
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

import click
import cv2
import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.errors import SidelongError
from core.frame import Frame
from core.gallery import open_gallery
from core.models.files import models_folder
from sensors.simulator import CAST, still
from sensors.simulator.source import FRAMES_PER_S
from sensors.source import EndOfRecording
from ui.benchmark import simulation
from ui.benchmark.population import fill_gallery
from ui.operator.assembly import open_desk
from ui.operator.desk import Action, Desk
from ui.operator.members.sheet_dialog import SheetDialog
from ui.widgets.application import run_window, start_application
from ui.widgets.dialogs import Question

BEAT_MS = 4
ACTIVITY_S = 6.0
READING_S = 0.3  # between an operator's steps, so that a dialog is drawn before it is answered
PEOPLE_TO_IMPORT = 20
TURN_YAWS_DEG = range(-44, 45, 2)  # 60° a second


class Replay:
    """A head that turns from side to side. The frames come from memory, as a camera's cost the processor little."""

    label, is_recording, has_depth, frame_count = "Simulated frames", True, True, 0

    def __init__(self, frames: list[Frame]) -> None:
        self._frames = frames + frames[::-1]

    def open(self) -> None:
        self._unread = enumerate(self._frames)

    def read(self) -> Frame:
        for number, frame in self._unread:
            return replace(frame, time_s=number / FRAMES_PER_S)
        raise EndOfRecording

    def close(self) -> None:
        """There is nothing to let go of."""


class Operator(Action):
    """Works the window from a timer. A stall is the time between two of its beats."""

    def __init__(self, desk: Desk, folder: Path, launched_s: float) -> None:
        super().__init__(desk)
        self._folder, self._launched_s = folder, launched_s
        self._gaps_ms: list[float] = []
        self._frames = self._scenes = 0
        self._painted_s, self._beat_s = 0.0, time.perf_counter()
        self._steps = self._work()
        desk.window.live.depth_view.installEventFilter(self)
        desk.feed.scene_changed.connect(self._count_scene)
        timer = QTimer(self, interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._beat)
        timer.start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Counts the frames that reach the screen."""
        if event.type() == QEvent.Type.Paint and (frame := self.window.live.frame) is not None:
            self._frames += frame.time_s != self._painted_s
            self._painted_s = frame.time_s
        return False

    def _count_scene(self, scene: object) -> None:
        self._scenes += scene is not None

    def _beat(self) -> None:
        before_s, self._beat_s = self._beat_s, time.perf_counter()
        self._gaps_ms.append(1000 * (self._beat_s - before_s))
        next(self._steps, None)

    def _work(self) -> Iterator[None]:
        while self.window.live.frame is None:
            yield
        click.echo(f"Live picture after {time.time() - self._launched_s:.1f} s")
        while self.window.matches.verdict.text() != CAST[0].name:
            yield
        click.echo(f"First name after {time.time() - self._launched_s:.1f} s")
        yield from _wait(2.0)
        click.echo(
            f"{'Activity':<12}{'s':>6}{'longest stall, ms':>20}{'99%, ms':>10}{'feed, fps':>12}{'recognition, fps':>18}"
        )
        activities = {
            "watching": _wait(ACTIVITY_S),
            "scrolling": self._scroll(),
            "enrolling": self._enrol(),
            "importing": self._import(),
            "rebuilding": self._rebuild(),
        }
        for name, steps in activities.items():
            started_s, self._gaps_ms, self._frames, self._scenes = time.perf_counter(), [], 0, 0
            yield from steps
            yield
            took_s, (usual, longest) = time.perf_counter() - started_s, np.percentile(self._gaps_ms, [99, 100])
            rates = f"{self._frames / took_s:>12.1f}{self._scenes / took_s:>18.1f}"
            click.echo(f"{name:<12}{took_s:>6.1f}{longest:>20.0f}{usual:>10.0f}{rates}")
        QApplication.exit()

    def _scroll(self) -> Iterator[None]:
        bar, started_s = self.window.people.table.verticalScrollBar(), time.perf_counter()
        for _ in _wait(ACTIVITY_S):
            share = round(60 * (time.perf_counter() - started_s)) / 60 / ACTIVITY_S  # as often as a mouse reports
            bar.setValue(round(bar.maximum() * share))
            yield

    def _enrol(self) -> Iterator[None]:
        """The face in view is enrolled already, so this includes the question about it."""
        form = self.window.enrol
        form.name.setText("Again")
        form.consent.setChecked(True)
        while form.name.text():
            form.capture.click()
            for question in self.window.findChildren(Question) if form.busy else ():
                if question.isVisible():
                    question.buttons["Add to that person"].click()
            yield
        yield from _wait(1.0)

    def _import(self) -> Iterator[None]:
        self.window.files_dropped.emit([self._folder / "people.csv"])
        while (dialog := self.window.findChild(SheetDialog)) is None or not dialog.account.rows:
            yield
        yield from _wait(READING_S)
        dialog.attest.setChecked(True)
        yield from _wait(READING_S)
        dialog.buttons["Import"].click()
        while dialog.is_running:
            yield
        dialog.close()

    def _rebuild(self) -> Iterator[None]:
        picker = self.window.header.method
        picker.setCurrentIndex(picker.findData("p2ca"))
        picker.activated.emit(picker.currentIndex())
        yield from _wait(ACTIVITY_S)


def _wait(duration_s: float) -> Iterator[None]:
    until_s = time.perf_counter() + duration_s
    while time.perf_counter() < until_s:
        yield


def _stop(message: str) -> None:
    click.echo(message, err=True)
    QApplication.exit(1)


def measure(folder: Path, launched_s: float) -> None:
    start_application()
    with open_gallery() as gallery, open_desk(gallery) as desk:
        desk.feed.play(Replay(pickle.loads((folder / "frames").read_bytes())))
        Operator(desk, folder, launched_s)
        if run_window(desk.window, _stop):
            raise SidelongError("The measurement broke off.")


def prepare(folder: Path, people: int) -> None:
    with open_gallery() as gallery:
        fill_gallery(gallery, people)
    frames = [still(CAST[0], yaw_deg, seed=seed)[0] for seed, yaw_deg in enumerate(TURN_YAWS_DEG)]
    (folder / "frames").write_bytes(pickle.dumps(frames))
    (folder / "intrinsics.json").write_text(json.dumps(asdict(frames[0].intrinsics)), encoding="utf-8")
    rows = ["name,file"]
    for number in range(PEOPLE_TO_IMPORT):
        person = simulation.person(len(CAST) + PEOPLE_TO_IMPORT + number)
        frame, _ = still(person)
        assert frame.depth_mm is not None
        cv2.imwrite(str(folder / f"{number}_color.png"), frame.colour[..., ::-1])
        cv2.imwrite(str(folder / f"{number}_depth.png"), frame.depth_mm.round().astype(np.uint16))
        rows.append(f"{person.name},{number}_color.png")
    (folder / "people.csv").write_text("\n".join(rows), encoding="utf-8")


@click.command(help=__doc__)
@click.option("--people", default=50, show_default=True, help="Beyond the first six, their templates are generated.")
def main(people: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SIDELONG_MODELS": str(models_folder()), "SIDELONG_HOME": folder}
        prepare(Path(folder), people)
        window = multiprocessing.get_context("spawn").Process(target=measure, args=(Path(folder), time.time()))
        window.start()
        window.join()
    raise SystemExit(window.exitcode)


if __name__ == "__main__":
    main()
