"""The layout of the window that evaluates a manifest."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QProgressBar, QWidget

from core.evaluation.lineup import Case
from core.evaluation.run import Evaluation, MethodResult
from core.inspection.diagnosis import score_text
from core.matching.registry import runnable_methods
from core.settings import PRESETS
from ui.operator.panels.log_table import ROW_PX, LogTable
from ui.operator.window import FRAME
from ui.operator.wording import METHOD_NAMES, counted
from ui.widgets.layout import STRETCH, button, column, holding, row
from ui.widgets.text import PlainLabel

SIZE = QSize(1000, 720)
INTRODUCTION = (
    "A manifest is a CSV with a name and a file in each row, or a folder of people. Your gallery is not used."
)
FIGURES = {"rank1": "Rank-1", "named": "Named", "false": "Strangers named", "wrong": "Wrong name"}
FIGURE_COLUMNS = {"Method": None} | {f"{each} (%)": 170 for each in FIGURES.values()}
CASE_COLUMNS = {"File": None, "Person": 160, "Mistake": 310, "First score": 90, "Own score": 90}


class EvaluationDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sidelong evaluation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.manifest, self.preset = QLineEdit(placeholderText="Manifest"), QComboBox()
        self.manifest.setAccessibleName("Manifest")
        self.preset.setAccessibleName("Preset")
        self.preset.addItems(PRESETS)
        self.methods = {each.name: QCheckBox(each.title) for each in runnable_methods()}
        for each in runnable_methods():
            self.methods[each.name].setChecked(each.evaluated_by_default)
        self.experiments = QCheckBox("The papers’ experiments, for the report")
        self.choose_file, self.choose_folder = button("CSV…"), button("Folder…")
        self.start, self.stop, self.save = button("Run", role="primary"), button("Stop"), button("Save report…")
        self.bar, self.news = QProgressBar(), PlainLabel(wrap=True)
        self.figures = LogTable("Figures", FIGURE_COLUMNS, _figure_cells)
        self.cases = LogTable("Mistakes", CASE_COLUMNS, _case_cells)
        self.cases.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._all_cases: list[Case] = []
        self.figures.selectionModel().selectionChanged.connect(self._list_cases)
        self._choices = holding(
            column(
                row(self.manifest, self.choose_file, self.choose_folder, grow=self.manifest),
                row(*self.methods.values(), self.preset, STRETCH, self.experiments, gap=14),
            )
        )
        heading = PlainLabel("Evaluate a manifest", role="title"), PlainLabel(INTRODUCTION, role="muted", wrap=True)
        work = row(self.news, self.save, self.stop, self.start, grow=self.news)
        mistakes = PlainLabel("The chosen method’s worst mistakes. Click one to inspect it.", role="heading")
        parts = *heading, self._choices, work, self.bar, self.figures, mistakes, self.cases
        self.setLayout(column(*parts, grow=self.cases, gap=10, margin=22))
        self.resize(self.screen().availableSize().shrunkBy(FRAME).boundedTo(SIZE))
        self.show_running(False)
        self.show_results(None, [])

    def show_running(self, running: bool) -> None:
        for each in self._choices, self.start:
            each.setEnabled(not running)
        self.stop.setEnabled(running)
        self.bar.setVisible(running)

    def show_progress(self, label: str, done: int, total: int) -> None:
        self.news.say(f"{label}: {done:,} of {total:,}" if total else f"{label}…", "muted")
        self.bar.setMaximum(total)
        self.bar.setValue(done)

    def show_results(self, evaluation: Evaluation | None, cases: list[Case]) -> None:
        results = list(evaluation.methods.items()) if evaluation else []
        self.save.setEnabled(evaluation is not None)
        self.figures.setFixedHeight((max(len(results), 1) + 1) * ROW_PX + 6)
        self.figures.show_entries(results, "")
        self._all_cases = cases
        self.figures.selectRow(0)
        self._list_cases()
        if evaluation is not None:
            size = f"{counted(evaluation.people, 'person', 'people')}, {counted(evaluation.probes, 'probe')}."
            unused = [*evaluation.faults, *evaluation.refusals]
            remarks = [evaluation.depth_warning, *(f"{len(unused):,} not used, such as {each}" for each in unused[:1])]
            self.news.say(" ".join([size, *filter(None, remarks)]), "warning" if any(remarks) else "")

    def _list_cases(self) -> None:
        chosen = self.figures.entry
        cases = [each for each in self._all_cases if chosen and each.method == chosen[0]]
        self.cases.show_entries(cases, "There were none." if chosen else "")


def _figure_cells(entry: tuple[str, MethodResult]) -> list[str]:
    method, result = entry
    rates = (getattr(result.metrics.overall, figure) for figure in FIGURES)
    cells = (f"{rate.percent:.1f} ({rate.low:.1f}–{rate.high:.1f})" if rate else "–" for rate in rates)
    return [f"{METHOD_NAMES[method]}, {result.preset}", *cells]


def _case_cells(case: Case) -> list[str]:
    sample, answer = case.mistake.sample, case.mistake.answer
    scores = ("–" if score is None else score_text(score) for score in (answer.score, answer.own_score))
    return [sample.label, sample.person, f"{case.kind}: {case.mistake.cause}", *scores]
