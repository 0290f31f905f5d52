"""The base of dialogs that run a task: a title, a line for the outcome, and work that may outlast the dialog."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QProgressBar, QPushButton, QWidget
from shiboken6 import isValid

from ui.widgets.layout import Item, button, column, holding, row
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job, Jobs

Outcome = TypeVar("Outcome")
MAX_OUTCOME_CHARACTERS = 600


class TaskDialog(QDialog):
    """Show it with `open`. It is deleted when it closes."""

    def __init__(self, parent: QWidget | None, jobs: Jobs, title: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.jobs = jobs
        self.outcome, self.bar = PlainLabel(wrap=True), QProgressBar()
        self.outcome.setMinimumWidth(200)  # or a long path would widen the dialog
        self.buttons: dict[str, QPushButton] = {}
        self._heading = column(PlainLabel(title, role="title"), PlainLabel(text, role="muted", wrap=True), gap=4)

    def lay_out(self, body: Item, *answers: QPushButton) -> None:
        bottom = row(self.outcome, *answers, grow=self.outcome)
        self.setLayout(column(self._heading, body, self.bar, bottom, grow=body, gap=14, margin=22))
        self.bar.hide()

    def add_button(self, text: str, clicked: Callable[[], object], *, role: str = "") -> QPushButton:
        self.buttons[text] = button(text, clicked, role=role)
        return self.buttons[text]

    def say(self, text: str, tone: str = "bad") -> None:
        self.outcome.say(text if len(text) <= MAX_OUTCOME_CHARACTERS else text[:MAX_OUTCOME_CHARACTERS] + "…", tone)

    def run(
        self,
        work: Callable[[Job], Outcome],
        done: Callable[[Outcome], object],
        failed: Callable[[str], object],
        *,
        key: str = "",
    ) -> Job:
        """Work that is carried out even if the dialog closes first. A fault then goes to the jobs' owner."""
        jobs = self.jobs
        return jobs.run(
            work,
            lambda outcome: done(outcome) if isValid(self) else None,
            failed=lambda message: failed(message) if isValid(self) else jobs.failed.emit(message),
            progress=lambda count, total: self._show_progress(count, total) if isValid(self) else None,
            key=key,
        )

    def change(self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object], doing: str) -> Job:
        """As `run`, with the dialog's primary buttons held until it ends, so that nothing is done twice."""

        def finish(outcome: Outcome) -> None:
            self._hold(False)
            done(outcome)

        def fail(message: str) -> None:
            self._hold(False)
            self.say(message)

        self._hold(True)
        self.say(doing, "muted")
        return self.run(work, finish, fail)

    def _hold(self, held: bool) -> None:
        self.bar.hide()
        for each in self.buttons.values():
            if each.property("role") == "primary":
                each.setEnabled(not held)

    def _show_progress(self, count: int, total: int) -> None:
        self.bar.setMaximum(total)
        self.bar.setValue(count)
        self.bar.show()


def form(*lines: tuple[str, QWidget | QLayout] | str) -> QFormLayout:
    """Each line is a label with its field, or a remark on the field above."""
    layout = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        if isinstance(line, str):
            remark = PlainLabel(line, role="small", wrap=True)
            remark.setAlignment(Qt.AlignmentFlag.AlignTop)
            remark.setContentsMargins(0, 0, 0, 8)
            layout.addRow("", remark)
        else:
            layout.addRow(line[0], holding(line[1]) if isinstance(line[1], QLayout) else line[1])
    return layout
