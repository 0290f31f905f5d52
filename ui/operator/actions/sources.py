"""Choosing a source, and what to offer while there is no picture."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QLineEdit

from sensors.address import Address
from sensors.catalogue import RECORDING_SUFFIXES, SourceChoice, available_sources, source_named
from sensors.mounting import Sideways, rotation_of
from sensors.source import Source, SourceError
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice, Question, choose_paths, file_kinds
from ui.widgets.layout import holding
from ui.widgets.secret import hidden_field
from ui.widgets.task_dialog import form

DEFAULT_SOURCE = "realsense"  # it waits for a camera; a webcam has no depth to check, so it is only offered
LOOK_AGAIN_MS = 3000


class Sources(Action):
    def __init__(self, desk: Desk, preferences: QSettings, start_demo: Callable[[], object]) -> None:
        super().__init__(desk)
        self._preferences, self._start_demo = preferences, start_demo
        self._cameras: Sequence[SourceChoice] = ()
        self._spec = ""
        desk.feed.interrupted.connect(self._show_outage)
        desk.feed.sideways_changed.connect(self._offer_rotation)
        desk.every(LOOK_AGAIN_MS, self._look_again)
        self.window.header.source.opening.connect(self._look_for_cameras)
        self.window.recording_dropped.connect(self.choose)
        self.window.header.pause.toggled.connect(desk.feed.pause)
        self.window.header.rotate.clicked.connect(self._rotate_a_quarter)
        self.window.header.rotate.show()
        self._look_for_cameras()

    def resume(self, rotation: int | None = None) -> None:
        """The camera that was chosen last."""
        self.choose(str(self._preferences.value("source", DEFAULT_SOURCE)), rotation)

    def choose(self, spec: str, rotation: int | None = None) -> None:
        self.desk.jobs.run(lambda _: source_named(spec, rotation), partial(self.play, spec=spec), key="source")

    def play(self, source: Source, *, spec: str) -> None:
        self._spec = spec
        self.window.header.pause.setChecked(False)
        self.window.header.pause.setVisible(source.is_recording)
        self.window.enrol.is_recording = source.is_recording
        self.window.live.name_source(source.label)
        self.window.live.show_outage(f"Opening {source.label}…", "")
        self.desk.feed.play(source)
        self._offer()

    def _choose_camera(self, spec: str) -> None:
        self._preferences.setValue("source", spec)
        self.choose(spec)

    def _rotate_a_quarter(self) -> None:
        if self._spec:
            self.choose(self._spec, (rotation_of(self.desk.feed.source) + 90) % 360)

    def _offer_rotation(self, sideways: Sideways | None) -> None:
        if sideways is None:
            self.desk.notices.withdraw("sideways")
        else:
            turn = Choice("Turn it upright", partial(self.choose, self._spec, sideways.rotation), "primary")
            self.desk.notices.tell("sideways", sideways.fault, turn, tone="bad")

    def _ask_for_address(self) -> None:
        address, password = QLineEdit(placeholderText="rtsp://admin@192.168.1.64/stream1"), hidden_field()
        address.setText(str(self._preferences.value("address", "")))
        connect = Choice("Connect", lambda: self._choose_address(address.text(), password.text()), "primary")
        fields = holding(form(("Address", address), ("Password", password)))
        text = "Its address is remembered on this machine. Its password is not."
        Question(self.window, "Use an IP camera", text, [connect], body=fields).open()

    def _choose_address(self, typed: str, password: str) -> None:
        try:
            address = Address(typed, asks_password=bool(password))
        except SourceError as error:
            self.desk.notices.fault(str(error))
            return
        if not address.holds_password:
            self._preferences.setValue("address", typed)
            self._preferences.setValue("source", address.text)
        self.choose(address.revealed(password) if password else address.text)

    def _open(self, mode: QFileDialog.FileMode, kinds: str = "") -> None:
        choose_paths(self.window, "Play a recording", lambda paths: self.choose(str(paths[0])), mode=mode, kinds=kinds)

    def _show_outage(self, message: str) -> None:
        self.window.live.show_outage("No picture", message)
        self._offer()

    def _look_again(self) -> None:
        if self.window.live.outage.isVisible():
            self._look_for_cameras()

    def _look_for_cameras(self) -> None:
        self.desk.jobs.run(lambda _: available_sources(), self._take_cameras, key="cameras")

    def _take_cameras(self, cameras: Sequence[SourceChoice]) -> None:
        self._cameras = cameras
        self._offer()

    def _offer(self) -> None:
        if (source := self.desk.feed.source) is None:
            return
        kinds = file_kinds("Recordings", RECORDING_SUFFIXES)
        recording = Choice("Open a recording…", partial(self._open, QFileDialog.FileMode.ExistingFile, kinds))
        folder = Choice("Open a folder of frames…", partial(self._open, QFileDialog.FileMode.Directory))
        stream = Choice("Use an IP camera…", self._ask_for_address)
        demo = Choice("Try the demo", self._start_demo, "primary")
        others = [camera for camera in self._cameras if camera.spec != self._spec]
        cameras = [
            Choice(
                each.label if each.has_depth else f"{each.label} (no depth)", partial(self._choose_camera, each.spec)
            )
            for each in others
        ]
        if self._spec != DEFAULT_SOURCE:
            cameras.append(Choice("Any RealSense camera", partial(self._choose_camera, DEFAULT_SOURCE)))
        self.window.header.source.show_choices(source.label, [*cameras, stream, recording, folder, demo])
        nearest = (
            [cameras[0]._replace(text=f"Use the {'depth camera' if others[0].has_depth else 'webcam'}")]
            if others
            else []
        )
        self.window.live.outage.offer([demo, *nearest, recording])
