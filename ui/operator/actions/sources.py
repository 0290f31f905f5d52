"""Choosing a source, and what to offer while there is no picture."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog

from sensors.catalogue import RECORDING_SUFFIXES, SourceChoice, available_sources, source_named
from sensors.source import Source
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice, choose_paths, file_kinds

DEFAULT_SOURCE = "realsense"  # it waits for a camera; a webcam would drop the liveness check, so it is only offered
LOOK_AGAIN_MS = 3000


class Sources(Action):
    def __init__(self, desk: Desk, preferences: QSettings, start_demo: Callable[[], object]) -> None:
        super().__init__(desk)
        self._preferences, self._start_demo = preferences, start_demo
        self._cameras: Sequence[SourceChoice] = ()
        self._spec = ""
        desk.feed.interrupted.connect(self._show_outage)
        desk.every(LOOK_AGAIN_MS, self._look_again)
        self.window.header.source.opening.connect(self._look_for_cameras)
        self.window.recording_dropped.connect(self.choose)
        self.window.header.pause.toggled.connect(desk.feed.pause)
        self._look_for_cameras()

    def resume(self) -> None:
        """The camera that was chosen last."""
        self.choose(str(self._preferences.value("source", DEFAULT_SOURCE)))

    def choose(self, spec: str) -> None:
        self.desk.jobs.run(lambda _: source_named(spec), partial(self.play, spec=spec), key="source")

    def play(self, source: Source, *, spec: str) -> None:
        self._spec = spec
        self.window.header.pause.setChecked(False)
        self.window.header.pause.setVisible(source.is_recording)
        self.window.live.name_source(source.label)
        self.window.live.show_outage(f"Opening {source.label}…", "")
        self.desk.feed.play(source)
        self._offer()

    def _choose_camera(self, spec: str) -> None:
        self._preferences.setValue("source", spec)
        self.choose(spec)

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
        self.window.header.source.show_choices(source.label, [*cameras, recording, folder, demo])
        nearest = (
            [cameras[0]._replace(text=f"Use the {'depth camera' if others[0].has_depth else 'webcam'}")]
            if others
            else []
        )
        self.window.live.outage.offer([demo, *nearest, recording])
