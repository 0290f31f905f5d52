"""Keeps the inspector's window filled: the chosen head, the face to compare it with, and the reasons."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QEvent, QObject, QTimer
from PySide6.QtWidgets import QFileDialog

from core.errors import SidelongError
from core.frame import Array
from core.gallery import Person
from core.head.face import Face
from core.head.pose.placement import Placement
from core.inspection.display import probe_picture
from core.inspection.explanation import Reasons, Subject, reasons_for
from core.inspection.saving import audit_export
from core.recognition.tracks import Scene
from core.recognition.verdict import Outcome, Verdict
from core.runtime.outputs import check_output, write_output
from core.views.whole import WholeHead
from core.views.whole.mesh import glb_of
from sensors.files import PICTURE_SUFFIXES, read_frame
from ui.operator.custody.saving import choose_new_file
from ui.operator.desk import Desk
from ui.operator.inspector.dialog import HELP, InspectorDialog
from ui.operator.inspector.reasons import CURVE_COLOURS
from ui.operator.inspector.turntable import BACKGROUND, CANVAS
from ui.operator.wording import headline_of
from ui.widgets.dialogs import choose_paths, file_kinds
from ui.workers.jobs import Job

LIVE_GAP_MS, REASONS_GAP_MS = 100, 500  # slow, to leave the processor to recognition


class ComparedFace(NamedTuple):
    """The face to compare with, the verdict on it, and where it is from."""

    face: Face
    verdict: Verdict
    source: str


class Inspector(QObject):
    """It lives as long as its dialog, which closes when the window is hidden or the person is erased."""

    def __init__(self, desk: Desk, person: Person, yaw_deg: float) -> None:
        self.dialog = dialog = InspectorDialog(desk.window, desk.directory.portrait)
        super().__init__(dialog)
        self.person, self._desk = person, desk
        self.probe: ComparedFace | None = None
        self._head: WholeHead | None = None
        self._subjects: dict[Person, Subject] = {}
        self._jobs: dict[str, Job] = {}
        self._explained: tuple[ComparedFace, Person] | None = None
        self._scene: Scene | None = None
        self._is_open = True
        dialog.ranking.chosen.connect(self._choose)
        dialog.freeze.clicked.connect(self._freeze)
        dialog.follow.clicked.connect(self._match_pose)
        dialog.file_dropped.connect(self._open)
        dialog.open_file.clicked.connect(self._ask_for_file)
        dialog.save_picture.clicked.connect(self._save_picture)
        dialog.save_mesh.clicked.connect(self._save_mesh)
        dialog.finished.connect(self._stop)
        desk.directory.listed.connect(self._refresh)
        desk.directory.portraits_arrived.connect(dialog.ranking.update)
        desk.window.installEventFilter(self)
        self._timers = QTimer(self, interval=LIVE_GAP_MS), QTimer(self, interval=REASONS_GAP_MS)
        for timer, action in zip(self._timers, (self._take_live_face, self._explain), strict=True):
            timer.timeout.connect(action)
            timer.start()
        dialog.stage.turn_to(yaw_deg, 0)
        self._show_probe(None)
        self._show_person(person)
        dialog.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Close when the kiosk hides the window, so that its visitors see nobody's head."""
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            self.dialog.close()
        return False

    def _stop(self) -> None:
        self._is_open = False
        for timer in self._timers:
            timer.stop()
        for job in self._jobs.values():
            job.cancel()
        self._desk.directory.listed.disconnect(self._refresh)

    def _run(self, key: str, work: Callable[[Job], object], done: Callable[..., object]) -> None:
        """Run a job, and cancel any unfinished one with this key."""

        def finish(callback: Callable[..., object], outcome: object) -> None:
            del self._jobs[key]
            callback(outcome)

        self._cancel(key)
        complain = partial(self._tell, "bad")
        self._jobs[key] = self._desk.jobs.run(work, partial(finish, done), failed=partial(finish, complain))

    def _cancel(self, key: str) -> None:
        if key in self._jobs:
            self._jobs.pop(key).cancel()

    def _choose(self, person_id: str) -> None:
        if (person := self._desk.gallery.person(person_id)) is not None and person != self.person:
            self._show_person(person)

    def _refresh(self) -> None:
        """Drop the name, face and curve of anyone who has been erased."""
        gallery = self._desk.gallery
        if gallery.person(self.person.id) is None:
            self.dialog.close()
            return
        self._choose(self.person.id)
        self._drop_reasons()
        self._subjects = {who: each for who, each in self._subjects.items() if gallery.person(who.id) == who}
        if self.probe is not None and not all(gallery.person(each.id) for each in self.probe.verdict.candidates):
            self.dialog.freeze.setChecked(False)
            self._show_probe(None)

    def _subject(self, person: Person) -> Subject:
        """Called on a job's thread, as it may read the gallery."""
        return self._subjects.get(person) or Subject(list(self._desk.gallery.captures(person).values()))

    def _show_person(self, person: Person) -> None:
        def build(_job: Job) -> tuple[Subject, WholeHead, Array]:
            subject = self._subject(person)
            return subject, subject.head, subject.texture

        def built(parts: tuple[Subject, WholeHead, Array]) -> None:
            self._subjects[person] = parts[0]
            self._show_head(*parts[1:])
            self._explain()

        self.person = person
        self.dialog.name.setText(person.name)
        self._show_head(None, None)
        self._drop_reasons()
        self._run("head", build, built)

    def _show_head(self, head: WholeHead | None, texture: Array | None) -> None:
        self._head = head
        self.dialog.stage.show_head(head)
        self.dialog.reasons.texture.show_picture(texture)
        for each in self.dialog.save_picture, self.dialog.save_mesh:
            each.setEnabled(head is not None)

    def _take_live_face(self) -> None:
        scene = self._desk.feed.scene
        if not self.dialog.freeze.isChecked() and scene is not self._scene:
            self._scene, track = scene, scene.tracks[0] if scene and scene.tracks else None
            self._show_probe(ComparedFace(track.face, track.verdict, "Live") if track else None)

    def _freeze(self, frozen: bool) -> None:
        self._cancel("file")
        self._scene = None
        self._show_probe(self.probe._replace(source="Frozen") if frozen and self.probe else None)
        self._take_live_face()

    def _ask_for_file(self) -> None:
        mode, kinds = QFileDialog.FileMode.ExistingFile, file_kinds("Pictures", PICTURE_SUFFIXES)
        choose_paths(self.dialog, "Compare with a picture", lambda paths: self._open(paths[0]), mode=mode, kinds=kinds)

    def _open(self, path: Path) -> None:
        def identify(_job: Job) -> ComparedFace:
            face, verdict = self._desk.recogniser.identify(read_frame(path))
            if face is None:
                raise SidelongError(f"{path.name}: no face was found.")
            return ComparedFace(face, verdict, path.name)

        def identified(probe: ComparedFace) -> None:
            self.dialog.news.say(HELP)
            for each in self.dialog.freeze, self.dialog.follow:
                each.setChecked(True)
            if self.dialog.arrangements["Alone"].isChecked():
                self.dialog.arrangements["Beside"].click()
            self._drop_reasons()
            self._show_probe(probe)

        self._run("file", identify, identified)

    def _show_probe(self, probe: ComparedFace | None) -> None:
        self.probe, dialog = probe, self.dialog
        verdict = probe.verdict if probe else Verdict(Outcome.NO_FACE)
        dialog.probe_caption.setText(f"{probe.source if probe else 'Live'}: {headline_of(verdict).text}")
        dialog.ranking.show_ranking(verdict, self._desk.recogniser.status.threshold)
        dialog.freeze.setEnabled(probe is not None)
        dialog.stage.show_probe(probe_picture(probe.face, CANVAS, BACKGROUND.rgb) if probe else None)
        self._match_pose()
        if probe is None:
            self._drop_reasons()

    def _match_pose(self) -> None:
        if self.probe is not None and self.dialog.follow.isChecked():
            placement = Placement.of(self.probe.face)
            self.dialog.stage.turn_to(placement.yaw_deg, placement.tilt_deg)

    def _drop_reasons(self) -> None:
        self._cancel("reasons")
        self._explained = None
        self.dialog.reasons.clear()

    def _explain(self) -> None:
        probe, chosen = self.probe, self.person
        if probe is None or self._head is None or "reasons" in self._jobs or self._explained == (probe, chosen):
            return
        rivals = (self._desk.gallery.person(each.id) for each in probe.verdict.candidates if each.id != chosen.id)
        people = [chosen, *filter(None, rivals)][: len(CURVE_COLOURS)]

        def explain(_job: Job) -> tuple[dict[Person, Subject], Reasons]:
            subjects = {person: self._subject(person) for person in people}
            return subjects, reasons_for(probe.face, {who.id: each for who, each in subjects.items()}, chosen.id)

        def explained(outcome: tuple[dict[Person, Subject], Reasons]) -> None:
            self._subjects, reasons = outcome
            self.dialog.reasons.show_reasons(reasons, {who.id: who.name for who in people}, probe.face.pose.yaw_deg)

        self._explained = probe, chosen
        self._run("reasons", explain, explained)

    def _save_picture(self) -> None:
        picture = QBuffer()
        self.dialog.stage.draw()
        self.dialog.stage.grab().save(picture, "PNG")
        content = bytes(picture.data().data())
        self._save("head.png", lambda: content)

    def _save_mesh(self) -> None:
        assert self._head is not None
        self._save("head.glb", partial(glb_of, self._head))

    def _save(self, name: str, content: Callable[[], bytes]) -> None:
        person_id = self.person.id

        def write(path: Path, _job: Job) -> str:
            check_output(path, replace=True)
            audit_export(self._desk.gallery, person_id)
            write_output(path, content(), replace=True)
            return f"Saved {path}. It is not encrypted."

        def chosen(path: Path) -> None:
            # Unlike the other jobs, it is not cancelled when the dialog closes.
            self._desk.jobs.run(partial(write, path), partial(self._tell, "good"), failed=partial(self._tell, "bad"))

        choose_new_file(self.dialog, "Save", name, chosen)

    def _tell(self, tone: str, text: str) -> None:
        if self._is_open:
            self.dialog.news.say(text, tone)
        elif tone == "bad":
            self._desk.notices.fault(text)
