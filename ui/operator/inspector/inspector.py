"""Fills the inspector's window with the chosen head, the probe to compare it with, and the explanation."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject
from PySide6.QtWidgets import QWidget

from core.frame import Array
from core.gallery.access import Permission, may
from core.head.face import Face
from core.inspection.diagnosis import handicaps_of, reason_for, truth_about
from core.inspection.display import probe_picture, whole_picture
from core.inspection.explanation import Reasons, Subject, reasons_for
from core.inspection.lineup import Lineup, Member, Probe
from core.recognition.verdict import Outcome, Verdict
from core.runtime.outputs import check_output, write_output
from core.views.whole.head import WholeHead
from core.views.whole.mesh import glb_of
from sensors.files import PICTURE_SUFFIXES, read_frame
from ui.operator.desk import Desk
from ui.operator.inspector.dialog import HELP, InspectorDialog
from ui.operator.inspector.reasons import CURVE_COLOURS
from ui.operator.inspector.turntable import BACKGROUND, CANVAS
from ui.operator.panels.camera.matches import Portraits
from ui.operator.wording import METHOD_NAMES, headline_of
from ui.widgets.dialogs import choose_new_file, choose_path, file_kinds
from ui.widgets.timers import every
from ui.workers.jobs import Job

REASONS_GAP_MS = 500  # slow, to leave the processor to recognition


class Inspector(QObject):
    """Compares probes with a lineup's people. It lives as long as its dialog."""

    def __init__(self, desk: Desk, parent: QWidget, lineup: Lineup, member: Member, portraits: Portraits) -> None:
        self.dialog = dialog = InspectorDialog(parent, portraits)
        super().__init__(dialog)
        self.member, self._desk, self._lineup = member, desk, lineup
        self.probe: Probe | None = None
        self._head: WholeHead | None = None
        self._subjects: dict[Member, Subject] = {}
        self._jobs: dict[str, Job] = {}
        self._begun_for: dict[str, object] = {}  # by job, the probe and member that it was last run on
        self._handicaps, self._is_open = "", True
        dialog.ranking.chosen.connect(self._choose)
        dialog.methods.chosen.connect(self._choose)
        dialog.follow.clicked.connect(self._match_pose)
        dialog.every_method.toggled.connect(self._drop_methods)
        dialog.file_dropped.connect(self._open)
        dialog.open_file.clicked.connect(self._ask_for_file)
        dialog.save_picture.clicked.connect(self._save_picture)
        dialog.save_mesh.clicked.connect(self._save_mesh)
        dialog.finished.connect(self._stop)
        self._every(REASONS_GAP_MS, self._explain)
        self._show_probe(None)
        self._show_member(member)
        dialog.show()

    def hold(self, probe: Probe) -> None:
        """Show this probe beside the head, in place of any other."""
        self.dialog.news.say(HELP)
        for each in self.dialog.freeze, self.dialog.follow:
            each.setChecked(True)
        if self.dialog.arrangements["Alone"].isChecked():
            self.dialog.arrangements["Beside"].click()
        self._show_probe(None)
        self._show_probe(probe)

    def _every(self, interval_ms: int, action: Callable[[], object]) -> None:
        self.dialog.finished.connect(every(self, interval_ms, action).stop)

    def _stop(self) -> None:
        self._is_open = False
        for job in self._jobs.values():
            job.cancel()

    def _run(self, key: str, work: Callable[[Job], object], done: Callable[..., object]) -> None:
        """Run a job, and cancel any unfinished one with this key."""

        def progress(method: str, made: int, total: int) -> None:
            self.dialog.news.say(f"Making templates for {method}: {made:,} of {total:,}")

        self._drop(key)
        self._begun_for[key] = self.probe, self.member
        self._jobs[key] = self._desk.jobs.run(work, done, failed=partial(self._tell, "bad"), progress=progress)

    def _drop(self, key: str) -> None:
        self._begun_for.pop(key, None)
        if key in self._jobs:
            self._jobs.pop(key).cancel()

    def _is_due(self, key: str) -> bool:
        """Whether this job is neither running nor done for the present probe and member."""
        is_running = self._jobs.get(key) in self._desk.jobs.running
        return not is_running and self._begun_for.get(key) != (self.probe, self.member)

    def _choose(self, person_id: str) -> None:
        if (member := self._lineup.member(person_id)) is not None and member != self.member:
            self._show_member(member)

    def _subject(self, member: Member) -> Subject:
        """The member's cached head and views. Call it on a job's thread, as it may read the gallery."""
        return self._subjects.get(member) or Subject(self._lineup.captures(member))

    def _show_member(self, member: Member) -> None:
        def build(_job: Job) -> tuple[Subject, WholeHead, Array]:
            subject = self._subject(member)
            return subject, subject.head, subject.texture

        def built(parts: tuple[Subject, WholeHead, Array]) -> None:
            self._subjects[member] = parts[0]
            self._show_head(*parts[1:])
            self._explain()

        self.member = member
        self.dialog.name.setText(member.name)
        self._show_head(None, None)
        self._drop_reasons()
        self._run("head", build, built)

    def _show_head(self, head: WholeHead | None, texture: Array | None) -> None:
        self._head = head
        self.dialog.stage.show_head(head)
        self.dialog.reasons.texture.show_picture(texture)
        for each in self.dialog.save_picture, self.dialog.save_mesh:
            each.setEnabled(head is not None)

    def _ask_for_file(self) -> None:
        choose_path(self.dialog, "Compare with a picture", self._open, file_kinds("Pictures", PICTURE_SUFFIXES))

    def _open(self, path: Path) -> None:
        def identify(_job: Job) -> Probe:
            frame, lineup = read_frame(path), self._lineup
            return Probe(frame, *lineup.identify(frame), path.name, lineup.method, lineup.threshold)

        self._run("file", identify, self.hold)

    def _show_probe(self, probe: Probe | None) -> None:
        self.probe, dialog = probe, self.dialog
        verdict = probe.verdict if probe else Verdict(Outcome.NO_FACE)
        dialog.probe_caption.setText(f"{probe.source if probe else 'Live'}: {headline_of(verdict).text}")
        dialog.ranking.show_ranking(verdict, (probe or self._lineup).threshold)
        dialog.freeze.setEnabled(probe is not None)
        if probe is None:
            dialog.stage.show_probe(None)
            self._drop_reasons()
            self._drop_methods()
        elif probe.face is None:
            dialog.stage.show_probe(whole_picture(probe.frame, CANVAS, BACKGROUND.rgb))
        else:
            dialog.stage.show_probe(probe_picture(probe.face, CANVAS, BACKGROUND.rgb))
        self._match_pose()
        self._diagnose()

    def _match_pose(self) -> None:
        if self.probe and self.probe.face and self.dialog.follow.isChecked():
            self.dialog.stage.turn_like(self.probe.face)

    def _sentence(self, probe: Probe, verdict: Verdict, threshold: float) -> str:
        truth = truth_about(probe, verdict, is_enrolled=bool(probe.true_id and self._lineup.member(probe.true_id)))
        return f"{reason_for(verdict, threshold)} {truth}".strip()

    def _diagnose(self) -> None:
        text = ""
        if probe := self.probe:
            sentence = self._sentence(probe, probe.verdict, probe.threshold)
            text = f"{METHOD_NAMES[probe.method]}. {sentence} {self._handicaps}"
        self.dialog.diagnosis.setText(text.strip())

    def _drop_reasons(self) -> None:
        self._drop("reasons")
        self._handicaps = ""
        self.dialog.reasons.clear()
        self._diagnose()

    def _drop_methods(self) -> None:
        self._drop("methods")
        self.dialog.methods.show_verdicts({})

    def _explain(self) -> None:
        if (probe := self.probe) is None or probe.face is None or self._head is None:
            return
        if self._is_due("reasons"):
            self._find_reasons(probe, probe.face)
        if self._is_due("methods") and self.dialog.every_method.isChecked():
            self._compare_methods(probe, probe.face)

    def _find_reasons(self, probe: Probe, face: Face) -> None:
        chosen = self.member
        ids = dict.fromkeys([chosen.id, *(each.id for each in probe.verdict.candidates)])
        members = list(filter(None, map(self._lineup.member, ids)))[: len(CURVE_COLOURS)]

        def find(_job: Job) -> tuple[dict[Member, Subject], Reasons, str]:
            subjects = {member: self._subject(member) for member in members}
            reasons = reasons_for(face, {who.id: each for who, each in subjects.items()}, chosen.id)
            return subjects, reasons, handicaps_of(face, chosen.name, self._lineup.captures(chosen), probe.true_yaw_deg)

        def found(outcome: tuple[dict[Member, Subject], Reasons, str]) -> None:
            self._subjects, reasons, self._handicaps = outcome
            self.dialog.reasons.show_reasons(reasons, {who.id: who.name for who in members}, face.pose.yaw_deg)
            self._diagnose()

        self._run("reasons", find, found)

    def _compare_methods(self, probe: Probe, face: Face) -> None:
        threshold = self._lineup.threshold  # these verdicts are new, so the probe's own does not apply

        def compared(verdicts: dict[str, Verdict]) -> None:
            columns = {method: (each, self._sentence(probe, each, threshold)) for method, each in verdicts.items()}
            self.dialog.methods.show_verdicts(columns, self.member.id)
            if not self.dialog.news.property("tone"):
                self.dialog.news.say(HELP)

        self._run("methods", lambda job: self._lineup.verdicts(face, job.report), compared)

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
        member = self.member

        def write(path: Path, _job: Job) -> str:
            check_output(path, replace=True)
            self._lineup.allow_export(member)
            write_output(path, content(), replace=True)
            return f"Saved {path}. It is not encrypted."

        def chosen(path: Path) -> None:
            # Unlike the other jobs, it is not cancelled when the dialog closes.
            self._desk.jobs.run(partial(write, path), partial(self._tell, "good"), failed=partial(self._tell, "bad"))

        if may(Permission.EXPORT):
            choose_new_file(self.dialog, "Save", name, chosen)
        else:
            self._tell("bad", Permission.EXPORT.refusal)

    def _tell(self, tone: str, text: str) -> None:
        if self._is_open:
            self.dialog.news.say(text, tone)
        elif tone == "bad":
            self._desk.notices.fault(text)
