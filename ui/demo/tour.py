"""The scripted demo: it drives the real window, prints the verdicts and saves a screenshot."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtWidgets import QApplication

from core.errors import SidelongError
from core.recognition.tracks import Scene
from core.recognition.verdict import Outcome, Verdict
from sensors.simulator import Attack, SimulatorSource
from ui.commands.console.terminal import say
from ui.demo.controls import ATTACK_NAMES, ENROLLED, VISITORS, DemoControls
from ui.operator.desk import Action, Desk
from ui.operator.wording import METHOD_NAMES, headline_of
from ui.widgets.dialogs import Question
from ui.widgets.timers import delayed

SCENES_TO_SETTLE = 12
SCENES_TO_GIVE_UP = 60
CAPTURE_ATTEMPTS = 5  # on a busy machine, a gap in the frames can break a capture off
SCENE_TIMEOUT_MS = 180_000  # the longest wait for a scene; the first one waits for Numba to compile
NO_PICTURE = "The demo got no picture from the simulator in time."

Steps = Iterator[None]  # each step waits for the next scene


class Tour(Action):
    def __init__(self, desk: Desk, controls: DemoControls, picture: Path) -> None:
        super().__init__(desk)
        self._controls, self._picture = controls, picture
        self._fault = "The demo was stopped before its end."
        self._steps = self._play()
        self._timeout = delayed(self, SCENE_TIMEOUT_MS, lambda: self.fail(NO_PICTURE))
        self._timeout.start()
        desk.feed.scene_changed.connect(self._step)
        for failed in desk.feed.pipeline_failed, desk.feed.interrupted, desk.jobs.failed:
            failed.connect(self.fail)

    def fail(self, message: str) -> None:
        self._fault = message
        QApplication.exit()

    def check(self) -> None:
        if self._fault:
            raise SidelongError(self._fault)

    def _step(self, scene: Scene | None) -> None:
        if scene is not None:
            self._timeout.start()
            next(self._steps, None)

    def _play(self) -> Steps:
        first, visitor = ENROLLED[0].name, f"{VISITORS[0].name} (visitor)"
        say(f"Everyone here is simulated. Method: {METHOD_NAMES[self.desk.recogniser.status.method]}.")
        for yaw_deg in 0, -45, -85:
            yield from self._present(first, yaw_deg)
        yield from self._present(first, 0, Attack.FLAT_PRINT)
        yield from self._present(visitor, 0)
        yield from self._enrol(VISITORS[0].name)
        yield from self._present(visitor, 30)
        self.desk.clear_announcement()
        yield from self._present(ENROLLED[1].name, 0)
        yield from self._present(ENROLLED[1].name, 40)
        views = self.window.person.views
        while not (views.strip.tiles or self.jobs.idle):  # on a busy machine, rendering outlasts many scenes
            yield
        for _ in range(SCENES_TO_GIVE_UP):
            if views.strip.matched is None or views.current.live is None:
                yield
        if not self.window.grab().save(str(self._picture), "PNG"):
            self.fail(f"Cannot write {self._picture}. Name a file in a folder that you can write to.")
            return
        say(f"Saved {self._picture}")
        self._fault = ""
        QApplication.exit()

    def _present(self, who: str, yaw_deg: int, attack: Attack | None = None) -> Steps:
        controls, source = self._controls, self.desk.feed.source
        assert isinstance(source, SimulatorSource)
        controls.who.setCurrentText(who)
        controls.yaw.setValue(yaw_deg)
        controls.attack.setCurrentText(ATTACK_NAMES[attack])
        while source.shown != controls.scene:
            yield
        for count in range(SCENES_TO_GIVE_UP):
            if count < SCENES_TO_SETTLE or self._verdict().outcome is Outcome.UNDECIDED:
                yield
        shown = f"{who}, {f'as a {attack.value}' if attack else f'turned {yaw_deg}°'}:"
        say(f"{shown:<38} {headline_of(self._verdict()).text}")

    def _enrol(self, name: str) -> Steps:
        form = self.window.enrol
        form.name.setText(name)
        for _ in range(CAPTURE_ATTEMPTS):
            if form.name.text():
                form.consent.setChecked(True)
                yield from self._capture()
        say(f"Capture is clicked: {name} is {'not ' if form.name.text() else ''}enrolled.")

    def _capture(self) -> Steps:
        form = self.window.enrol
        for _ in range(SCENES_TO_GIVE_UP):
            if not form.capture.isEnabled():
                yield
        form.capture.click()
        while form.busy:
            for question in self.window.findChildren(Question):
                if question.isVisible():
                    question.buttons["A different person"].click()
            yield

    def _verdict(self) -> Verdict:
        scene = self.desk.feed.scene
        return scene.tracks[0].verdict if scene and scene.tracks else Verdict(Outcome.NO_FACE)
