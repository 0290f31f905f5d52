"""Runs an evaluation from the window, and opens its mistakes in the inspector."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache, partial
from operator import length_hint
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from core.errors import SidelongError
from core.evaluation.lineup import Case, CaseLineup, cases_in
from core.evaluation.report import REPORT_FILE, write_results
from core.evaluation.run import Run, evaluate
from core.inspection.display import PORTRAIT_CANVAS, probe_picture
from core.inspection.lineup import Member, Probe
from core.matching.registry import Variant
from sensors.samples import listed_samples
from ui.operator.desk import Desk
from ui.operator.inspector.evaluation_dialog import EvaluationDialog
from ui.operator.inspector.inspector import Inspector
from ui.operator.inspector.turntable import BACKGROUND
from ui.widgets.dialogs import FOLDER, choose_path, file_kinds
from ui.widgets.pictures import to_image
from ui.workers.jobs import Job

Item = TypeVar("Item")
KEY = "evaluation"


class Evaluating(QObject):
    """It lives as long as its dialog, and so do the evaluation's faces, which are in memory only."""

    def __init__(self, desk: Desk) -> None:
        self.dialog = dialog = EvaluationDialog(desk.window)
        super().__init__(dialog)
        self._desk = desk
        self._run: Run | None = None
        self._inspector: Inspector | None = None
        dialog.choose_file.clicked.connect(lambda: self._choose(file_kinds("Manifests", [".csv"])))
        dialog.choose_folder.clicked.connect(lambda: self._choose(FOLDER))
        dialog.start.clicked.connect(self._start)
        dialog.manifest.returnPressed.connect(self._start)
        dialog.stop.clicked.connect(lambda: self._end("Stopped.", "muted"))
        dialog.save.clicked.connect(lambda: choose_path(dialog, "Save in", self._save, FOLDER))
        for picked in dialog.cases.clicked, dialog.cases.activated:
            picked.connect(self._replay)
        dialog.finished.connect(lambda: desk.jobs.cancel(KEY))
        dialog.finished.connect(self._close_inspector)
        dialog.show()

    def _choose(self, kinds: str) -> None:
        choose_path(self.dialog, "Manifest", lambda path: self.dialog.manifest.setText(str(path)), kinds)

    def _do(self, work: Callable[[Job], Item], done: Callable[[Item], object]) -> None:
        self._desk.jobs.run(work, done, failed=self._end, progress=self.dialog.show_progress, key=KEY)

    def _end(self, message: str, tone: str = "bad") -> None:
        self._desk.jobs.cancel(KEY)
        self.dialog.show_running(False)
        self.dialog.news.say(message, tone)

    def _start(self) -> None:
        dialog, false_match_rate = self.dialog, self._desk.gallery.settings.false_match_rate
        manifest, preset = dialog.manifest.text().strip(), dialog.preset.currentText()
        methods = [name for name, box in dialog.methods.items() if box.isChecked()]
        experiments = dialog.experiments.isChecked()

        def work(job: Job) -> tuple[Run, list[Case]]:
            if not (manifest and methods):
                raise SidelongError("Choose a manifest, and tick at least one method.")
            run = evaluate(
                listed_samples(Path(manifest).expanduser()),
                variants=[Variant.named(name, preset) for name in methods],
                false_match_rate=false_match_rate,
                experiments=experiments,
                progress=partial(_reported, job),
            )
            return run, cases_in(run)

        def done(outcome: tuple[Run, list[Case]]) -> None:
            self._run, cases = outcome
            dialog.show_running(False)
            dialog.show_results(self._run.evaluation, cases)

        self._run = None
        self._close_inspector()
        dialog.show_results(None, [])
        dialog.show_running(True)
        dialog.show_progress("Reading the manifest", 0, 0)
        self._do(work, done)

    def _replay(self) -> None:
        def replay(run: Run, case: Case, _job: Job) -> tuple[CaseLineup, Probe, Member]:
            lineup = CaseLineup(run, case)
            return lineup, *lineup.replay()

        if self._run is not None and (case := self.dialog.cases.entry) is not None:
            self._do(partial(replay, self._run, case), lambda outcome: self._inspect(*outcome))

    def _inspect(self, lineup: CaseLineup, probe: Probe, member: Member) -> None:
        @cache
        def portrait(person_id: str) -> QImage:
            capture = lineup.captures(Member(person_id, person_id))[0]
            return to_image(probe_picture(capture, PORTRAIT_CANVAS, BACKGROUND.rgb))

        self._close_inspector()
        self._inspector = Inspector(self._desk, self.dialog, lineup, member, portrait)
        self._inspector.dialog.freeze.hide()
        self._inspector.dialog.every_method.setChecked(True)
        self._inspector.dialog.finished.connect(self._forget_inspector)
        self._inspector.hold(probe)

    def _close_inspector(self) -> None:
        if self._inspector is not None:
            self._inspector.dialog.reject()

    def _forget_inspector(self) -> None:
        self._inspector = None

    def _save(self, folder: Path) -> None:
        if (run := self._run) is not None:
            out = folder / f"evaluation-{datetime.now():%Y%m%d-%H%M%S}"
            write = partial(write_results, run.evaluation, run.attempts, out, faces=False)
            self._do(lambda _: write(), lambda _: self._end(f"The report is {out / REPORT_FILE}", "good"))


def _reported(job: Job, items: Iterable[Item], *, label: str) -> Iterator[Item]:
    """An evaluation's progress as a job's, which stops it when the job is cancelled."""
    total = length_hint(items)
    for done, item in enumerate(items):
        job.report(label, done, total)
        yield item
