"""Rows, columns, cards, buttons and search fields with the theme's spacing."""

from collections.abc import Callable

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QTextCharFormat
from PySide6.QtWidgets import QBoxLayout, QDateEdit, QFrame, QLayout, QLineEdit, QPushButton, QWidget

from ui.widgets.text import plain_tooltip
from ui.widgets.theme import Colour, icon

GAP_PX = 8
STRETCH = None
Item = QWidget | QLayout | None


def row(*items: Item, grow: Item = None, gap: int = GAP_PX, margin: int = 0) -> QBoxLayout:
    """A horizontal layout. Spare room goes to `grow`, or to each `STRETCH`."""
    return _box(QBoxLayout.Direction.LeftToRight, items, grow, gap, margin)


def column(*items: Item, grow: Item = None, gap: int = GAP_PX, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, grow, gap, margin)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], grow: Item, gap: int, margin: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def holding(layout: QLayout) -> QWidget:
    """A bare widget, so that a layout can be hidden or stacked as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Card(QFrame):
    """A framed panel. `role` is card, bar or notice."""

    def __init__(self, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)


def button(
    text: str, clicked: Callable[[], object] | None = None, *, role: str = "", picture: str = "", tip: str = ""
) -> QPushButton:
    """A push button. `role` is primary, danger or quiet; `picture` names an icon."""
    made = QPushButton((" " if picture and text else "") + text.replace("&", "&&"))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(plain_tooltip(tip))
    made.setAccessibleName(text or tip)
    if picture:
        made.setIcon(icon(picture, Colour.INK if role in ("primary", "danger") else Colour.MUTED))
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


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
    for weekend in Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday:  # their red is unreadable on this ground
        field.calendarWidget().setWeekdayTextFormat(weekend, QTextCharFormat())
    return field
