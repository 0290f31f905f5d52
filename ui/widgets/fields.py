"""Input fields, each with a name for screen readers."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QComboBox, QDateEdit, QLineEdit, QPlainTextEdit

from core.errors import SidelongError
from core.gallery import MAX_NAME_CHARACTERS
from core.gallery.attempts import MIN_PASSPHRASE_CHARACTERS
from core.gallery.pin import PIN_LENGTHS
from ui.widgets.dialogs import choose_path
from ui.widgets.layout import button, row
from ui.widgets.theme import icon

NO_LIMIT = 32767  # Qt's default length of a line of text


def text_field(name: str, placeholder: str = "", text: str = "", *, limit: int = MAX_NAME_CHARACTERS) -> QLineEdit:
    """A line of at most `limit` characters: by default, as many as a person's name may have."""
    field = QLineEdit(text, placeholderText=placeholder, maxLength=limit)
    field.setAccessibleName(name)
    return field


def search_field(placeholder: str) -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder, clearButtonEnabled=True)
    field.setAccessibleName(placeholder)
    field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return field


def day_field(days_from_now: int, name: str) -> QDateEdit:
    field = QDateEdit(QDate.currentDate().addDays(days_from_now))
    field.setMinimumDate(QDate(2000, 1, 1))
    field.setCalendarPopup(True)
    field.setDisplayFormat("d MMM yyyy")
    field.setAccessibleName(name)
    for weekend in Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday:  # their red is unreadable on this background
        field.calendarWidget().setWeekdayTextFormat(weekend, QTextCharFormat())
    return field


def drop_down(name: str, options: Mapping[Any, str] | Iterable[str], chosen: object = None) -> QComboBox:
    """A combo box of texts, or of values with their texts. `currentData` gives the value."""
    box = QComboBox()
    box.setAccessibleName(name)
    for value in options:
        box.addItem(options[value] if isinstance(options, Mapping) else value, value)
    if chosen is not None:
        box.setCurrentIndex(box.findData(chosen))
    return box


def notice_box(text: str = "", *, least_px: tuple[int, int] = (0, 0)) -> QPlainTextEdit:
    box = QPlainTextEdit(text, readOnly=True)
    box.setMinimumSize(*least_px)
    box.setProperty("role", "notice")
    box.setAccessibleName("Consent notice")
    return box


class PathField(QLineEdit):
    """A path that is typed or chosen. Put `with_button` in the layout. `kinds` is as for `choose_path`."""

    def __init__(self, name: str, title: str, kinds: str = "", *, text: str = "", placeholder: str = "") -> None:
        super().__init__(text, placeholderText=placeholder, clearButtonEnabled=bool(placeholder))
        self.setAccessibleName(name)
        choose = button("Choose…", lambda: choose_path(self.window(), title, self._show_path, kinds))
        self.with_button = row(self, choose)

    def _show_path(self, path: Path) -> None:
        self.setText(str(path))


def hidden_field(placeholder: str = "") -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=placeholder)


class NewSecret:
    """Two hidden fields for a new secret. It is typed twice, since a typing error could not be found later."""

    def __init__(self, what: str, least: int) -> None:
        self._what, self._least = what, least
        self.first, self.again = hidden_field(f"{least} characters or more"), hidden_field()
        self.lines = (f"New {what}", self.first), ("Once more", self.again)

    @classmethod
    def pin(cls) -> Self:
        return cls("PIN", PIN_LENGTHS[0])

    @classmethod
    def passphrase(cls) -> Self:
        return cls("passphrase", MIN_PASSPHRASE_CHARACTERS)

    @property
    def is_begun(self) -> bool:
        return bool(self.first.text() or self.again.text())

    def text(self) -> str:
        if len(self.first.text()) < self._least:
            raise SidelongError(f"Type a {self._what} of at least {self._least} characters.")
        if self.first.text() != self.again.text():
            raise SidelongError(f"The two entries of the {self._what} differ. Type it again.")
        return self.first.text()

    def clear(self) -> None:
        self.first.clear()
        self.again.clear()
