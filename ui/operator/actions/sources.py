"""Chooses and plays the source, and offers others while there is no picture."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSettings

from core.gallery.access import Permission, acting_as
from sensors.catalogue import RECORDING_SUFFIXES, SourceChoice, available_sources, source_named, storable_spec
from sensors.files import PICTURE_SUFFIXES
from sensors.ip.saved import WORD, saved_cameras
from sensors.mounting import Sideways, mounting_of
from sensors.source import Source
from ui.operator.actions.ip_camera_dialog import IpCameraDialog
from ui.operator.desk import Action, Desk
from ui.operator.panels.camera.transport import Transport
from ui.widgets.dialogs import FOLDER, Choice, choose_path, file_kinds

DEFAULT_SOURCE = "realsense"  # not a webcam, which has no depth to check liveness with
LOOK_AGAIN_MS, PLAYHEAD_MS = 3000, 100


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
        self._transport = Transport()
        self._transport.hide()
        self.window.add_under_feed(self._transport)
        self._transport.pause.clicked.connect(desk.feed.pause)
        self._transport.slider.actionTriggered.connect(self._seek)
        desk.every(PLAYHEAD_MS, lambda: self._transport.show_playhead(desk.feed.playhead))
        self.window.header.rotate.clicked.connect(self._rotate_a_quarter)
        self.window.header.rotate.show()
        self._look_for_cameras()

    def resume(self, rotation: int | None = None, flip: bool | None = None) -> None:
        """Play the camera that was chosen last."""
        spec = str(self._preferences.value("source", DEFAULT_SOURCE))
        self._preferences.remove("address")  # Version 0.2.0 kept addresses here, unsealed.
        if "://" in spec:
            self.jobs.run(lambda _: self._save_address(spec), self._choose_camera)
        else:
            self.choose(spec, rotation, flip)

    def choose(self, spec: str, rotation: int | None = None, flip: bool | None = None) -> None:
        make = partial(source_named, spec, rotation, flip, gallery=lambda: self.gallery, or_picture=True)
        self.jobs.run(lambda _: make(), partial(self.play, spec=spec), key="source")

    def play(self, source: Source, *, spec: str) -> None:
        self._spec = spec
        self.window.enrol.is_recording = source.is_recording
        self.window.live.name_source(source.label)
        self.window.live.show_outage(f"Opening {source.label}…", "")
        self.desk.feed.play(source)
        self._offer()

    def _save_address(self, address: str) -> str:
        with acting_as(None):  # This machine already used the camera, so saving it needs no manager.
            return storable_spec(address, lambda: self.gallery)

    def _seek(self) -> None:
        if (playhead := self.desk.feed.playhead) is not None:
            playhead.go_to(self._transport.slider.sliderPosition())

    def _choose_camera(self, spec: str) -> None:
        self._preferences.setValue("source", spec)
        self.choose(spec)

    def _add_ip_camera(self) -> None:
        if self.desk.allows(Permission.SETTINGS):
            IpCameraDialog(self.desk).open_then(self._choose_camera)

    def _rotate_a_quarter(self) -> None:
        if self._spec:
            self.choose(self._spec, *mounting_of(self.desk.feed.source).turned(90))

    def _flip(self) -> None:
        mounting = mounting_of(self.desk.feed.source)
        self.choose(self._spec, mounting.rotation, not mounting.flip)

    def _offer_rotation(self, sideways: Sideways | None) -> None:
        if sideways is None:
            self.desk.notices.withdraw("sideways")
        else:
            turn = partial(self.choose, self._spec, sideways.rotation, mounting_of(self.desk.feed.source).flip)
            self.desk.notices.tell("sideways", sideways.fault, Choice("Turn it upright", turn, "primary"), tone="bad")

    def _open(self, kinds: str) -> None:
        choose_path(self.window, "Open as the source", lambda path: self.choose(str(path)), kinds)

    def _show_outage(self, message: str) -> None:
        self.window.live.show_outage("No picture", message)
        self._offer()

    def _look_again(self) -> None:
        if self.window.live.outage.isVisible():
            self._look_for_cameras()

    def _look_for_cameras(self) -> None:
        self.jobs.run(lambda _: available_sources(), self._take_cameras, key="cameras")

    def _take_cameras(self, cameras: Sequence[SourceChoice]) -> None:
        self._cameras = cameras
        self._offer()

    def _offer(self) -> None:
        if (source := self.desk.feed.source) is None:
            return
        recording = Choice("Open a recording…", partial(self._open, file_kinds("Recordings", RECORDING_SUFFIXES)))
        picture = Choice("Open one picture…", partial(self._open, file_kinds("Pictures", PICTURE_SUFFIXES)))
        folder = Choice("Open a folder of frames…", partial(self._open, FOLDER))
        stream = Choice("Use an IP camera…", self._add_ip_camera)
        flip = Choice("Flip the picture left to right", self._flip)
        demo = Choice("Try the demo", self._start_demo, "primary")
        others = [camera for camera in self._cameras if camera.spec != self._spec]
        labels = {each.spec: each.label if each.has_depth else f"{each.label} (no depth)" for each in others}
        labels |= {f"{WORD}:{name}": f"{name} (IP camera)" for name in sorted(saved_cameras(self.gallery))}
        labels[DEFAULT_SOURCE] = "Any RealSense camera"
        labels.pop(self._spec, None)
        cameras = [Choice(label, partial(self._choose_camera, spec)) for spec, label in labels.items()]
        self.window.header.source.show_choices(source.label, [*cameras, stream, recording, folder, picture, flip, demo])
        offers = [demo]
        if others:
            offers.append(Choice(f"Use the {'depth camera' if others[0].has_depth else 'webcam'}", cameras[0].action))
        self.window.live.outage.offer([*offers, recording])
