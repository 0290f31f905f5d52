"""Rows, columns, forms, tabs, cards and buttons with the theme's spacing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QTabWidget,
    QWidget,
)

from ui.widgets.text import TOP, PlainLabel, plain_tooltip
from ui.widgets.theme import Colour, icon

GAP_PX = 8
STRETCH = None
Item = QWidget | QLayout | None
Grow = Item | Mapping[Item, int]
Margin = int | tuple[int, int, int, int]  # on all sides, or left, top, right and bottom
FormLine = tuple[str, QWidget | QLayout] | str


def row(*items: Item, grow: Grow = None, gap: int = GAP_PX, margin: Margin = 0) -> QBoxLayout:
    """A horizontal layout. Spare room goes to each `STRETCH` and to `grow`: an item, or several with their weights."""
    return _box(QBoxLayout.Direction.LeftToRight, items, grow, gap, margin)


def column(*items: Item, grow: Grow = None, gap: int = GAP_PX, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, grow, gap, margin)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], grow: Grow, gap: int, margin: Margin) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*([margin] * 4 if isinstance(margin, int) else margin))
    weights = grow if isinstance(grow, Mapping) else {grow: 1}
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, weights.get(item, 0))
        else:
            box.addWidget(item, weights.get(item, 0))
    return box


def form(*lines: FormLine) -> QFormLayout:
    """A form. Each line is a label with its field, or a remark on the field above."""
    layout = QFormLayout(horizontalSpacing=16, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for line in lines:
        if isinstance(line, str):
            remark = PlainLabel(line, role="small", wrap=True, align=TOP)
            remark.setContentsMargins(0, 0, 0, 8)
            layout.addRow("", remark)
        else:
            layout.addRow(line[0], as_widget(line[1]) if isinstance(line[1], QLayout) else line[1])
    return layout


def tabbed(name: str, pages: Mapping[str, QWidget | QLayout], *, gap: int) -> QTabWidget:
    """A tab for each page, by its title, with `gap` pixels between the tabs and the page."""
    tabs = QTabWidget()
    tabs.setAccessibleName(name)
    for title, page in pages.items():
        page.setContentsMargins(0, gap, 0, 0)
        tabs.addTab(as_widget(page) if isinstance(page, QLayout) else page, title)
    return tabs


def as_widget(layout: QLayout) -> QWidget:
    """Wrap a layout in a widget, so that it can be hidden or stacked."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Card(QFrame):
    """A framed panel. `role` is card, bar, notice or alert."""

    def __init__(self, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)


def button(
    text: str, clicked: Callable[[], object] | None = None, *, role: str = "", picture: str = "", tip: str = ""
) -> QPushButton:
    """A push button. `role` is primary, danger, quiet or link; `picture` names an icon."""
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


def icon_label(picture: str, colour: Colour, side_px: int) -> QLabel:
    return QLabel(pixmap=icon(picture, colour).pixmap(side_px))
