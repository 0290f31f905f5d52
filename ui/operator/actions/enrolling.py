"""Enrols someone from the camera, from the click on Capture until they are stored."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal

from core.enrolment import OneClickCapture, SweepCapture
from core.errors import SidelongError
from core.gallery import Consent, Membership, Newcomer, Person, checked_name
from core.gallery.person import checked_groups, checked_ref
from core.head.face import Face
from core.recognition.tracks import Scene
from ui.operator.actions.storing import Storing
from ui.operator.desk import Action, Desk
from ui.operator.panels.camera.enrol import NO_PICTURE
from ui.workers.steps import Abandon, Step, Steps

BROKE_OFF = "The picture broke off during the capture, so nothing was saved. Capture again."


class _UnderWay(NamedTuple):
    capture: OneClickCapture | SweepCapture
    source: object
    go_on: Callable[[None], None]
    abandon: Abandon


class Enrolling(Action):
    _ended = Signal(object, str)  # the capture, and why it failed if it did

    def __init__(self, desk: Desk, storing: Storing) -> None:
        super().__init__(desk)
        self._storing, self._panel = storing, desk.window.enrol
        self._under_way: _UnderWay | None = None
        self._finish_wanted = False
        self._filled_in: Person | None = None  # whose name was put in the form for their ref
        desk.directory.removed.connect(self._forget_erased)
        desk.feed.observers.append(self._give_to_capture)
        desk.feed.scene_changed.connect(self._show_progress)
        desk.feed.interrupted.connect(self._break_off)
        desk.feed.pipeline_failed.connect(self._break_off)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)
        self._panel.capture.clicked.connect(lambda: self._run(self._enrol(sweep=False)))
        self._panel.sweep.clicked.connect(lambda: self._run(self._enrol(sweep=True)))
        self._panel.finish.clicked.connect(self._finish)
        self._panel.cancel.clicked.connect(lambda: self._abandon(""))
        self._panel.ref.editingFinished.connect(self._fill_in_name)
        self._panel.ref.textEdited.connect(self._take_name_back)

    @property
    def track_in_view(self) -> int | None:
        scene = self.desk.feed.scene
        return scene.subject.id if scene and scene.subject else None

    def add_to(self, person: Person, consent: Consent | None = None, *, meant_track: int | None = None) -> None:
        """Adds a capture to a person. `meant_track` is who was in view before a dialog covered the picture."""

        async def add() -> None:
            has_changed = meant_track not in (None, self.track_in_view)
            faces = await self._capture(sweep=False)
            if has_changed and not person.has_face:
                await self._storing.confirm_first_face(person, faces[0])
            await self._storing.add_to(person, faces, consent)

        self._run(add())

    async def _enrol(self, *, sweep: bool) -> None:
        name, ref = checked_name(self._panel.name.text()), checked_ref(self._panel.ref.text())
        consent = Consent.given(self.gallery.settings, notice=self._panel.notice_text)
        membership = Membership(checked_groups([self._panel.groups.text()]), self._panel.last_day.until or None)
        faces = await self._capture(sweep=sweep)
        await self._storing.enrol(Newcomer(name, faces, consent, ref, membership=membership))
        self._panel.clear()

    async def _capture(self, *, sweep: bool) -> list[Face]:
        scene = self.desk.feed.scene
        if scene is None or not scene.guidance.ok:
            raise SidelongError(f"Nothing was captured. {(scene.guidance if scene else NO_PICTURE).text}")
        capture = SweepCapture(scene) if sweep else OneClickCapture(scene)

        def gather_frames(go_on: Callable[[None], None], abandon: Abandon) -> None:
            self._finish_wanted = False
            self._under_way = _UnderWay(capture, self.desk.feed.source, go_on, abandon)
            self._show_progress(scene)

        self.desk.notices.withdraw("fault")
        await Step(gather_frames)
        self._panel.show_step("Checking and saving…", None)
        return await self._storing.before_saving(capture.captures)

    def _run(self, steps: Steps) -> None:
        if self._panel.busy:
            steps.close()
        else:
            self.run(steps, self._panel.show_form)

    def _fill_in_name(self) -> None:
        """Fills in the name of the member whose ref was typed."""
        if not self._panel.name.text() and (member := self.gallery.with_ref(self._panel.ref.text())):
            self._filled_in = member
            self._panel.name.setText(member.name)

    def _take_name_back(self) -> None:
        """Clears the name that was filled in for a ref, once that ref is edited."""
        if self._filled_in is not None and self._panel.name.text() == self._filled_in.name:
            self._panel.name.setText("")
        self._filled_in = None

    def _forget_erased(self) -> None:
        member = self._filled_in
        if member and self.gallery.person(member.id) is None and self._panel.name.text() == member.name:
            self._filled_in = None
            self._panel.clear()

    def _give_to_capture(self, scene: Scene) -> None:
        """Gives a scene to the capture. Runs on the recognition thread, which alone changes a capture."""
        if (under_way := self._under_way) is None:
            return
        capture = under_way.capture
        try:
            capture.add(scene)
        except SidelongError as error:
            self._ended.emit(capture, str(error))
            return
        if self._finish_wanted and isinstance(capture, SweepCapture):
            capture.finish()
        if capture.done:
            self._ended.emit(capture, "")

    def _show_progress(self, scene: Scene | None) -> None:
        if self._under_way is None:
            return
        if self.desk.feed.source is not self._under_way.source:
            self._break_off()
            return
        capture = self._under_way.capture
        self._panel.show_step(capture.hint, capture.progress, sweeping=isinstance(capture, SweepCapture))
        if isinstance(capture, SweepCapture):
            yaw_deg = scene.subject.face.pose.yaw_deg if scene and scene.subject else None
            self._panel.gauge.show_sweep(capture.filled, yaw_deg)

    def _end(self, capture: object, fault: str) -> None:
        if (under_way := self._under_way) is None or capture is not under_way.capture:
            return
        if fault:
            self._abandon(fault)
        else:
            self._under_way = None
            under_way.go_on(None)

    def _finish(self) -> None:
        self._finish_wanted = True

    def _break_off(self) -> None:
        self._abandon(BROKE_OFF)

    def _abandon(self, fault: str) -> None:
        under_way, self._under_way = self._under_way, None
        if under_way is not None:
            under_way.abandon(fault)
