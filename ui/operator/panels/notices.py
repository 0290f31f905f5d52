"""The strip of notices above the feed: offers, progress and faults."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from ui.widgets.dialogs import Choice
from ui.widgets.layout import Card, button, column, icon_label, row
from ui.widgets.text import PlainLabel
from ui.widgets.theme import Colour

MAX_SHOWN = 2  # older ones stay hidden, so that the live picture keeps its room
MAX_CHARACTERS = 400
ICONS = {"": ("info", Colour.ACCENT), "good": ("good", Colour.GOOD), "bad": ("warning", Colour.BAD)}


class Notice(Card):
    def __init__(self, text: str, tone: str, choices: Sequence[Choice], dismiss: Callable[[], None] | None) -> None:
        super().__init__("notice")
        self.label = PlainLabel(text if len(text) <= MAX_CHARACTERS else text[:MAX_CHARACTERS] + "…", wrap=True)
        self.bar = QProgressBar()
        self.bar.setFixedWidth(160)
        self.bar.hide()
        self.buttons = {choice.text: button(choice.text, choice.action, role=choice.role) for choice in choices}
        mark = icon_label(*ICONS[tone], 18)
        layout = row(mark, self.label, self.bar, *self.buttons.values(), grow=self.label, margin=(12, 5, 6, 5))
        if dismiss:
            layout.addWidget(button("", dismiss, role="quiet", picture="close", tip="Dismiss"))
        self.setLayout(layout)


class Notices(QWidget):
    """A stack of notices, at most one for each subject."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, Notice] = {}
        self._lasting: dict[str, str] = {}  # by subject, the last text given to `keep`
        self._column = column(gap=6)
        self.setLayout(self._column)
        self.hide()

    def tell(self, subject: str, text: str, *choices: Choice, tone: str = "", can_dismiss: bool = True) -> None:
        """Show a notice in place of the subject's last. With no text, only remove that."""
        self.withdraw(subject)
        if text:
            self.shown[subject] = Notice(text, tone, choices, partial(self.withdraw, subject) if can_dismiss else None)
            self._column.addWidget(self.shown[subject])
            self._arrange()

    def keep(self, subject: str, text: str, *choices: Choice, tone: str = "bad") -> None:
        """As `tell`, for a problem that is polled. A dismissed notice stays away until its text changes."""
        if text != self._lasting.get(subject, ""):
            self._lasting[subject] = text
            self.tell(subject, text, *choices, tone=tone)

    def fault(self, text: str) -> None:
        self.tell("fault", text, tone="bad")

    def begin(self, subject: str, text: str, cancel: Callable[[], None]) -> None:
        """Shows a notice with a progress bar, which `advance` moves."""

        def stop() -> None:
            self.withdraw(subject)
            cancel()

        self.tell(subject, text, Choice("Cancel", stop), can_dismiss=False)
        self.shown[subject].bar.show()

    def advance(self, subject: str, done: int, total: int) -> None:
        if subject in self.shown and total:
            self.shown[subject].bar.setValue(100 * done // total)

    def withdraw(self, subject: str) -> None:
        if notice := self.shown.pop(subject, None):
            notice.hide()
            notice.deleteLater()
            self._arrange()

    def _arrange(self) -> None:
        for age, notice in enumerate(reversed(self.shown.values())):
            notice.setVisible(age < MAX_SHOWN)
        self.setVisible(bool(self.shown))
