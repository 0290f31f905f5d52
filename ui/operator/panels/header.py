"""The bar along the top: the source, the method, and the buttons that open the other screens."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from ui.operator.wording import METHOD_NAMES
from ui.widgets.dialogs import Choice
from ui.widgets.fields import drop_down
from ui.widgets.layout import STRETCH, Card, button, icon_label, row
from ui.widgets.text import PlainLabel
from ui.widgets.theme import Colour

SCREENS = {
    "Visits": "visits",
    "Doors": "door",
    "Health": "pulse",
    "Audit": "audit",
    "Archives": "archive",
    "Settings": "settings",
    "Kiosk": "kiosk",
}


class SourcePicker(QComboBox):
    """A combo box whose first line is the present source. Choosing any other line calls its action."""

    opening = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._choices: Sequence[Choice] = ()
        self.setAccessibleName("Source")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setMinimumWidth(110)  # so that the bar fits a small screen
        self.activated.connect(self._act)

    def show_choices(self, playing: str, choices: Sequence[Choice]) -> None:
        self._choices, lines = choices, [playing, *(choice.text for choice in choices)]
        if lines != [self.itemText(line) for line in range(self.count())]:
            self.clear()
            self.addItems(lines)
            self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)

    def showPopup(self) -> None:  # noqa: N802
        self.opening.emit()
        super().showPopup()

    def _act(self, line: int) -> None:
        self.setCurrentIndex(0)
        if line > 0:
            self._choices[line - 1].action()


class Header(Card):
    def __init__(self) -> None:
        super().__init__("bar")
        self.source, self.method = SourcePicker(), drop_down("Method", METHOD_NAMES)
        self.method.setMinimumWidth(100)  # so that the bar fits a small screen
        self.rotate = button("Rotate", tip="Turn the picture a quarter clockwise. It is remembered for a camera.")
        self.rotate.hide()
        self.evaluate = button(
            "Evaluate", role="quiet", tip="Measure the methods on a manifest, and inspect their mistakes"
        )
        self.screens = {title: button(title, role="quiet", picture=picture) for title, picture in SCREENS.items()}
        self.screens["Kiosk"].setProperty("role", "")
        layout = row(
            row(icon_label("sidelong", Colour.MUTED, 26), PlainLabel("Sidelong", role="title")),
            row(PlainLabel("Source", role="muted"), self.source, self.rotate),
            row(PlainLabel("Method", role="muted"), self.method, self.evaluate),
            STRETCH,
            row(*self.screens.values(), gap=4),
            gap=22,
            margin=(14, 8, 12, 8),
        )
        self.setLayout(layout)

    def show_method(self, method: str) -> None:
        if not self.method.view().isVisible():
            self.method.setCurrentIndex(self.method.findData(method))
