"""The feed, or why there is none and what to do instead."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QStackedWidget, QWidget

from core.frame import Frame
from ui.operator.panels.marked_video import DepthVideo, MarkedVideo, Marks
from ui.operator.panels.notices import Notices
from ui.widgets.dialogs import Choice
from ui.widgets.layout import GAP_PX, STRETCH, Card, button, column, holding, row
from ui.widgets.text import PlainLabel
from ui.widgets.theme import Colour, icon

NO_DEPTH = "This source has no depth, so liveness is unchecked: a photograph of an enrolled person would be named."
ASPECT = 4 / 3


class Outage(Card):
    def __init__(self) -> None:
        super().__init__()
        mark = QLabel()
        mark.setPixmap(icon("camera", Colour.FAINT).pixmap(40))
        self.title, self.text = PlainLabel(role="title", wrap=True), PlainLabel(role="muted", wrap=True)
        for label in mark, self.title, self.text:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons: dict[str, QWidget] = {}
        self._offers = row()
        offers = row(STRETCH, self._offers, STRETCH)
        self.setLayout(column(STRETCH, mark, self.title, self.text, offers, STRETCH, gap=10, margin=16))

    def offer(self, choices: Sequence[Choice]) -> None:
        if [choice.text for choice in choices] == list(self.buttons):
            return
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {choice.text: button(choice.text, choice.action, role=choice.role) for choice in choices}
        for new in self.buttons.values():
            self._offers.addWidget(new)


class LivePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.colour_view, self.depth_view, self.outage = MarkedVideo(), DepthVideo(), Outage()
        self.news = Notices()  # over the picture, so that nothing moves when it comes and goes
        self.news.setContentsMargins(6, 6, 6, 0)
        self._pages = QStackedWidget()
        layers = QGridLayout(self)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(self._pages, 0, 0)
        layers.addWidget(self.news, 0, 0, Qt.AlignmentFlag.AlignTop)
        self._pages.addWidget(self.outage)
        self._pages.addWidget(holding(row(self.colour_view, self.depth_view)))
        self.setMinimumHeight(170)

    def name_source(self, label: str) -> None:
        self.colour_view.caption, self.depth_view.caption = f"Colour · {label}", f"Depth · {label}"

    def show_frame(self, frame: Frame) -> None:
        self.colour_view.show_frame(frame)
        self.depth_view.show_frame(None if frame.depth_mm is None else frame, NO_DEPTH)
        self._pages.setCurrentIndex(1)

    def show_marks(self, marks: list[Marks]) -> None:
        self.colour_view.show_marks(marks)
        self.depth_view.show_marks(marks)

    def show_outage(self, title: str, text: str) -> None:
        self.colour_view.show_frame(None)
        self.depth_view.show_frame(None)
        self.outage.title.setText(title)
        self.outage.text.setText(text)
        self._pages.setCurrentIndex(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setMaximumHeight(max(math.ceil((self.width() - GAP_PX) / 2 / ASPECT), self.minimumHeight()))
