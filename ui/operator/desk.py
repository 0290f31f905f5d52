"""The `Desk`, which holds the operator window with its gallery and threads, and the base classes that use it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialog, QLabel, QLineEdit, QWidget

from core.gallery.access import Permission, may
from core.recognition.recogniser import Recogniser
from ui.operator.directory import Directory
from ui.operator.window import OperatorWindow
from ui.operator.withholding import Withholding
from ui.widgets.application import dispose
from ui.widgets.dialogs import Choice, Question
from ui.widgets.drawing import DrawingWorker
from ui.widgets.task_dialog import TaskDialog
from ui.widgets.timers import delayed, every
from ui.workers.jobs import Jobs
from ui.workers.live import LiveFeed
from ui.workers.steps import Abandon, Step, Steps, Value, run_steps

NEWS_MS = 6000
ERASED = "Erased, with their captures and visits."
MERGED = "The two records are now one."
ANYONE = "anyone"  # in place of ids, for a text that may hold any name
ABOUT = "about"  # a widget's property: the ids of the people whom it may name


class Desk:
    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser, self.gallery = recogniser, recogniser.gallery
        self.window = OperatorWindow(lambda person_id: self.directory.portrait(person_id))
        self.notices = self.window.notices
        self.withholding = Withholding(self.window)
        self.jobs = Jobs(self.window)
        self.directory: Directory = Directory(self.gallery, self.jobs, self.window)
        self.feed = LiveFeed(recogniser, self.window)
        self._drawing = DrawingWorker(self.window)
        self.window.live.drawing_wanted.connect(self._drawing.draw)
        self._news_timer = delayed(self.window, NEWS_MS, self.clear_announcement)
        self.jobs.failed.connect(self.notices.fault)
        self.directory.listed.connect(self.window.people.table.show_people)
        self.directory.removed.connect(self.forget)
        self.forget_on_erasure(self.window.people.search, ANYONE)
        self.directory.portraits_arrived.connect(self.window.people.table.viewport().update)
        self.directory.portraits_arrived.connect(self.window.matches.ranking.update)

    def every(self, interval_ms: int, action: Callable[[], object]) -> None:
        every(self.window, interval_ms, action)

    def allows(self, permission: Permission) -> bool:
        """Whether whoever is signed in has the permission. If not, shows why. The gallery checks it again itself."""
        if not may(permission):
            self.notices.fault(permission.refusal)
        return may(permission)

    def announce(self, text: str) -> None:
        """Shows a message of success for a few seconds."""
        self.notices.withdraw("fault")
        self.window.live.news.tell("news", text, tone="good")
        self._news_timer.start()

    def clear_announcement(self) -> None:
        self.window.live.news.withdraw("news")

    def ask(
        self, title: str, text: str, *choices: Choice, about: Iterable[str], body: QWidget | None = None
    ) -> Question:
        """Opens a question. It closes unanswered if one of the people whose ids are in `about` is erased."""
        question = Question(self.window, title, text, choices, body=body)
        self.forget_on_erasure(question, *about)
        question.open()
        return question

    def forget_on_erasure(self, widget: QWidget, *person_ids: str) -> None:
        """Empties a label or field, or closes a dialog, when one of these people or `ANYONE` is erased."""
        widget.setProperty(ABOUT, " ".join(person_ids))

    def close(self) -> None:
        self.window.hide()
        self.feed.close()
        self._drawing.close()
        self.jobs.close()
        dispose(self.window)

    def forget(self, person_ids: set[str]) -> None:
        """Removes every text and dialog that may hold an erased name. Tables remove their own rows."""
        if (news := self.window.live.news.shown.get("news")) is not None and news.label.text() not in (ERASED, MERGED):
            self.clear_announcement()
        self.notices.withdraw("fault")

        def names_them(widget: QObject) -> bool:
            return any(each == ANYONE or each in person_ids for each in (widget.property(ABOUT) or "").split())

        for widget in filter(names_them, self.window.findChildren(QWidget)):
            if isinstance(widget, QLabel | QLineEdit):
                widget.setText("")
            elif isinstance(widget, QDialog):
                widget.reject()


class DeskDialog(TaskDialog):
    """A dialog over the operator window, or over `parent`, that works on the desk's gallery."""

    def __init__(self, desk: Desk, title: str, text: str, parent: QWidget | None = None) -> None:
        super().__init__(parent or desk.window, desk.jobs, title, text)
        self.desk, self.gallery = desk, desk.gallery


class Action(QObject):
    """The base of the classes that carry out what the panels ask for. Each is destroyed with the window."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.desk, self.window, self.gallery, self.jobs = desk, desk.window, desk.gallery, desk.jobs

    def run(self, steps: Steps, ended: Callable[[], object] = lambda: None) -> None:
        """Runs an `async` function and shows any fault. `ended` is called however it ends."""

        def end(fault: str) -> None:
            ended()
            if fault:
                self.desk.notices.fault(fault)

        run_steps(steps, end)

    def in_background(self, work: Callable[[], Value], lead: str = "") -> Step[Value]:
        """Awaits a job. `lead` goes before the message if it fails."""
        return Step(
            lambda go_on, abandon: self.jobs.run(lambda _: work(), go_on, failed=lambda fault: abandon(lead + fault))
        )

    def answer_to(
        self, title: str, text: str, answers: Mapping[str, str], about: Iterable[str], body: QWidget | None = None
    ) -> Step[str]:
        """Awaits the text of the button that is pressed. `answers` has each one's role. Cancel ends the steps."""

        def ask(go_on: Callable[[str], None], abandon: Abandon) -> None:
            choices = [Choice(answer, partial(go_on, answer), role) for answer, role in answers.items()]
            self.desk.ask(title, text, *choices, about=about, body=body).rejected.connect(partial(abandon, ""))

        return Step(ask)
