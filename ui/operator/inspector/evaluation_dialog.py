"""The window that evaluates a manifest, and opens its mistakes in the inspector."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cache, partial
from operator import length_hint
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox

from core.errors import SidelongError
from core.evaluation.lineup import Case, CaseLineup, cases_in
from core.evaluation.report import REPORT_FILE, write_results
from core.evaluation.run import Evaluation, MethodResult, Run, evaluate
from core.inspection.diagnosis import score_text
from core.inspection.display import PORTRAIT_CANVAS, probe_picture
from core.inspection.lineup import Member, Probe
from core.matching.registry import Variant, runnable_methods
from core.settings import PRESETS
from sensors.samples import listed_samples
from ui.operator.desk import Desk, DeskDialog
from ui.operator.inspector.inspector import Inspector
from ui.operator.inspector.turntable import BACKGROUND
from ui.operator.panels.log_table import ROW_PX, LogTable
from ui.operator.window import FRAME
from ui.operator.wording import METHOD_NAMES, counted
from ui.widgets.dialogs import FOLDER, choose_path, file_kinds
from ui.widgets.fields import NO_LIMIT, drop_down, text_field
from ui.widgets.layout import STRETCH, as_widget, button, column, row
from ui.widgets.pictures import to_image
from ui.widgets.task_dialog import Answers
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

Item = TypeVar("Item")
JOB = "evaluation"
SIZE = QSize(1000, 720)
INTRODUCTION = (
    "A manifest is a CSV with a name and a file in each row, or a folder of people. Your gallery is not used."
)
FIGURES = {"rank1": "Rank-1", "named": "Named", "false": "Strangers named", "wrong": "Wrong name"}
FIGURE_COLUMNS = {"Method": None} | {f"{each} (%)": 170 for each in FIGURES.values()}
CASE_COLUMNS = {"File": None, "Person": 160, "Mistake": 310, "First score": 90, "Own score": 90}


class EvaluationDialog(DeskDialog):
    """Runs an evaluation and lists its results. Its faces are kept in memory only, until the dialog closes."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Evaluate a manifest", INTRODUCTION)
        self._run: Run | None = None
        self.manifest, self.preset = text_field("Manifest", "Manifest", limit=NO_LIMIT), drop_down("Preset", PRESETS)
        self.manifest.returnPressed.connect(self._start)
        self.methods = {each.name: QCheckBox(each.title) for each in runnable_methods()}
        for each in runnable_methods():
            self.methods[each.name].setChecked(each.evaluated_by_default)
        self.experiments = QCheckBox("The papers’ experiments, for the report")
        choose_file = button("CSV…", partial(self._choose_manifest, file_kinds("Manifests", [".csv"])))
        choose_folder = button("Folder…", partial(self._choose_manifest, FOLDER))
        self.figures = LogTable("Figures", FIGURE_COLUMNS, _figure_cells)
        self.cases = LogTable("Mistakes", CASE_COLUMNS, _case_cells)
        self.cases.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._all_cases: list[Case] = []
        self.figures.selectionModel().selectionChanged.connect(self._list_cases)
        for picked in self.cases.clicked, self.cases.activated:
            picked.connect(self._replay)
        self.finished.connect(self._drop_run)
        source = row(self.manifest, choose_file, choose_folder, grow=self.manifest)
        options = row(*self.methods.values(), self.preset, STRETCH, self.experiments, gap=14)
        self._choices = as_widget(column(source, options))
        mistakes = PlainLabel("The chosen method’s worst mistakes. Click one to inspect it.", role="heading")
        save = partial(choose_path, self, "Save in", self._save, FOLDER)
        answers: Answers = {"Save report…": save, "Stop": partial(self._end, "Stopped.", "muted"), "Run": self._start}
        body = column(self._choices, self.figures, mistakes, self.cases, grow=self.cases, gap=10)
        self.lay_out(body, answers, primary=["Run"])
        self.buttons["Run"].setDefault(False)  # Enter on a mistake opens it, and must not start another run
        self.resize(self.screen().availableSize().shrunkBy(FRAME).boundedTo(SIZE))
        self._show_running(False)
        self._show_results(None, [])

    def _choose_manifest(self, kinds: str) -> None:
        choose_path(self, "Manifest", lambda path: self.manifest.setText(str(path)), kinds)

    def _do(self, work: Callable[[Job], Item], done: Callable[[Item], object]) -> None:
        self.jobs.run(work, done, failed=self._end, progress=self._show_step, key=JOB)

    def _end(self, message: str, tone: str = "bad") -> None:
        self.jobs.cancel(JOB)
        self._show_running(False)
        self.say(message, tone)

    def _drop_run(self) -> None:
        self.jobs.cancel(JOB)
        self._run = None
        self._close_inspector()

    def _start(self) -> None:
        false_match_rate = self.gallery.settings.false_match_rate
        manifest, preset = self.manifest.text().strip(), self.preset.currentText()
        methods = [name for name, box in self.methods.items() if box.isChecked()]
        experiments = self.experiments.isChecked()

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
            self._show_running(False)
            self._show_results(self._run.evaluation, cases)

        self._drop_run()
        self._show_results(None, [])
        self._show_running(True)
        self._show_step("Reading the manifest", 0, 0)
        self._do(work, done)

    def _replay(self) -> None:
        def replay(run: Run, case: Case, _job: Job) -> tuple[CaseLineup, Probe, Member]:
            lineup = CaseLineup(run, case)
            return lineup, *lineup.replay()

        if self._run is not None and (case := self.cases.entry) is not None:
            self._do(partial(replay, self._run, case), lambda outcome: self._inspect(*outcome))

    def _inspect(self, lineup: CaseLineup, probe: Probe, member: Member) -> None:
        @cache
        def portrait(person_id: str) -> QImage:
            capture = lineup.captures(Member(person_id, person_id))[0]
            return to_image(probe_picture(capture, PORTRAIT_CANVAS, BACKGROUND.rgb))

        self._close_inspector()
        inspector = Inspector(self.desk, self, lineup, member, portrait)
        inspector.dialog.freeze.hide()
        inspector.dialog.every_method.setChecked(True)
        inspector.hold(probe)

    def _close_inspector(self) -> None:
        for inspector in self.findChildren(Inspector):
            inspector.dialog.reject()

    def _save(self, folder: Path) -> None:
        if (run := self._run) is not None:
            out = folder / f"evaluation-{datetime.now():%Y%m%d-%H%M%S}"
            write = partial(write_results, run.evaluation, run.attempts, out, faces=False)
            self._do(lambda _: write(), lambda _: self._end(f"The report is {out / REPORT_FILE}", "good"))

    def _show_running(self, running: bool) -> None:
        for each in self._choices, self.buttons["Run"]:
            each.setEnabled(not running)
        self.buttons["Stop"].setEnabled(running)
        self.bar.setVisible(running)

    def _show_step(self, label: str, done: int, total: int) -> None:
        self.say(f"{label}: {done:,} of {total:,}" if total else f"{label}…", "muted")
        self._show_progress(done, total)

    def _show_results(self, evaluation: Evaluation | None, cases: list[Case]) -> None:
        results = list(evaluation.methods.items()) if evaluation else []
        self.buttons["Save report…"].setEnabled(evaluation is not None)
        self.figures.setFixedHeight((max(len(results), 1) + 1) * ROW_PX + 6)
        self.figures.show_entries(results, "")
        self._all_cases = cases
        self.figures.selectRow(0)
        self._list_cases()
        if evaluation is not None:
            size = f"{counted(evaluation.people, 'person', 'people')}, {counted(evaluation.probes, 'probe')}."
            unused = [*evaluation.faults, *evaluation.refusals]
            remarks = [evaluation.depth_warning, *(f"{len(unused):,} not used, such as {each}" for each in unused[:1])]
            remarks += evaluation.notes
            self.say(" ".join([size, *filter(None, remarks)]), "warning" if any(remarks) else "")

    def _list_cases(self) -> None:
        chosen = self.figures.entry
        cases = [each for each in self._all_cases if chosen and each.method == chosen[0]]
        self.cases.show_entries(cases, "There were none." if chosen else "")


def _reported(job: Job, items: Iterable[Item], *, label: str) -> Iterator[Item]:
    """Yield the items, reporting progress to the job. This is where a cancelled evaluation stops."""
    total = length_hint(items)
    for done, item in enumerate(items):
        job.report(label, done, total)
        yield item


def _figure_cells(entry: tuple[str, MethodResult]) -> list[str]:
    method, result = entry
    rates = (getattr(result.metrics.overall, figure) for figure in FIGURES)
    cells = (f"{rate.percent:.1f} ({rate.low:.1f}–{rate.high:.1f})" if rate else "–" for rate in rates)
    return [f"{METHOD_NAMES[method]}, {result.preset}", *cells]


def _case_cells(case: Case) -> list[str]:
    sample, answer = case.mistake.sample, case.mistake.answer
    scores = ("–" if score is None else score_text(score) for score in (answer.score, answer.own_score))
    return [sample.label, sample.person, f"{case.kind}: {case.mistake.cause}", *scores]
