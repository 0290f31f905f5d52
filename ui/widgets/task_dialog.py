"""The base class of dialogs that run background jobs and show their outcome."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QProgressBar, QPushButton, QWidget
from shiboken6 import isValid

from core.errors import SidelongError
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import Item, button, column, row
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job, Jobs

Outcome = TypeVar("Outcome")
Answers = Mapping[str, Callable[[], object]]  # by a button's text, what it does
MAX_OUTCOME_CHARACTERS = 600


class TaskDialog(QDialog):
    """A dialog with a heading, a body and a row of buttons. Show it with `open`. It is deleted when it closes."""

    def __init__(self, parent: QWidget | None, jobs: Jobs, title: str, text: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.jobs = jobs
        self._saved: Callable[[Any], object] = lambda _: None
        self.outcome, self.bar = PlainLabel(wrap=True), QProgressBar()
        self.outcome.setMinimumWidth(200)  # or a long path would widen the dialog
        self.buttons: dict[str, QPushButton] = {}
        self._heading = column(PlainLabel(title, role="title"), PlainLabel(text, role="muted", wrap=True), gap=4)

    def lay_out(self, body: Item, answers: Answers | None = None, *, primary: Sequence[str] = ()) -> None:
        """Put the body above the buttons, which by default are only Close. Enter presses the primary one."""
        buttons = [
            self.add_button(text, action, role="primary" if text in primary else "")
            for text, action in (answers or {"Close": self.reject}).items()
        ]
        bottom = row(self.outcome, *buttons, grow=self.outcome)
        self.setLayout(column(self._heading, body, self.bar, bottom, grow=body, gap=14, margin=22))
        self.bar.hide()
        for text in primary:
            self.buttons[text].setDefault(True)

    def add_button(self, text: str, clicked: Callable[[], object], **looks: str) -> QPushButton:
        """Make a `button`. If `clicked` raises a `SidelongError`, its message is shown as the outcome."""

        def press() -> None:
            try:
                clicked()
            except SidelongError as error:
                self.say(str(error))

        self.buttons[text] = button(text, press, **looks)
        return self.buttons[text]

    def open_then(self, saved: Callable[[Any], object]) -> None:
        """Open the dialog. If a `change` closes it, `saved` gets what that returned."""
        self._saved = saved
        self.open()

    def confirm(self, title: str, text: str, answer: str, action: Callable[[], object]) -> Question:
        """Ask before a risky action."""
        question = Question(self, title, text, [Choice(answer, action, "danger")])
        question.open()
        return question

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
        """Start a job that carries on if the dialog closes first. A fault then goes to the owner of `jobs`."""
        jobs = self.jobs
        return jobs.run(
            work,
            lambda outcome: done(outcome) if isValid(self) else None,
            failed=lambda message: failed(message) if isValid(self) else jobs.failed.emit(message),
            progress=lambda count, total: self._show_progress(count, total) if isValid(self) else None,
            key=key,
        )

    def change(
        self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object] | None = None, doing: str = "Saving…"
    ) -> Job:
        """As `run`, but disables the primary buttons meanwhile. Without `done`, success closes the dialog."""

        def finish(outcome: Outcome) -> None:
            self._disable_primary(False)
            if done is None:
                self.accept()
            (done or self._saved)(outcome)

        def fail(message: str) -> None:
            self._disable_primary(False)
            self.say(message)

        self._disable_primary(True)
        self.say(doing, "muted")
        return self.run(work, finish, fail)

    def save(self, work: Callable[[], object], outcome: str = "") -> None:
        """Make a change that leaves the dialog open. If it succeeds, say `outcome` and `refresh`."""

        def finish(_: object) -> None:
            self.say(outcome, "good")
            self.refresh()

        self.change(lambda _: work(), finish)

    def refresh(self) -> None:
        """Override this to show what is stored now."""

    def _disable_primary(self, held: bool) -> None:
        self.bar.hide()
        for each in self.buttons.values():
            if each.property("role") == "primary":
                each.setEnabled(not held)

    def _show_progress(self, count: int, total: int) -> None:
        self.bar.setMaximum(total)
        self.bar.setValue(count)
        self.bar.show()
