"""The live colour and depth pictures, or a card that says why there are none."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QWidget

from core.frame import Frame
from core.recognition.tracks import TrackedFace
from ui.operator.panels.camera.marked_video import LEGEND, DepthVideo, MarkedVideo
from ui.operator.panels.notices import Notices
from ui.widgets.dialogs import Choice
from ui.widgets.layout import GAP_PX, STRETCH, Card, as_widget, button, column, icon_label, row
from ui.widgets.text import CENTRE, PlainLabel
from ui.widgets.theme import Colour
from ui.widgets.video import VideoView

ASPECT = 4 / 3
ALONE_ASPECT = 2.3  # width over height of the colour view when there is no depth view beside it


class OutageCard(Card):
    def __init__(self) -> None:
        super().__init__()
        mark = icon_label("camera", Colour.FAINT, 40)
        mark.setAlignment(CENTRE)
        self.title = PlainLabel(role="title", wrap=True, align=CENTRE)
        self.text = PlainLabel(role="muted", wrap=True, align=CENTRE)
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
    drawing_wanted = Signal(object)  # views, each with the video that the drawing thread is to draw for it
    face_clicked = Signal(int)  # the track's id

    def __init__(self) -> None:
        super().__init__()
        self.colour_view, self.depth_view, self.outage = VideoView(MarkedVideo()), VideoView(DepthVideo()), OutageCard()
        for view in self.colour_view, self.depth_view:
            view.setToolTip(f"<p>{LEGEND}</p>")
        self.colour_view.setAccessibleName("Colour picture")
        self.depth_view.setAccessibleName("Depth picture")
        self.news = Notices()  # drawn over the picture, so that the layout does not shift
        self.news.setContentsMargins(6, 6, 6, 0)
        self._pages = QStackedWidget()
        layers = QGridLayout(self)
        layers.setContentsMargins(0, 0, 0, 0)
        layers.addWidget(self._pages, 0, 0)
        layers.addWidget(self.news, 0, 0, Qt.AlignmentFlag.AlignTop)
        self._pages.addWidget(self.outage)
        self._pages.addWidget(as_widget(row(self.colour_view, self.depth_view)))
        self.setMinimumHeight(170)

    @property
    def frame(self) -> Frame | None:
        return self.colour_view.video.frame

    def name_source(self, label: str) -> None:
        self.colour_view.video.caption, self.depth_view.video.caption = f"Colour · {label}", f"Depth · {label}"

    def show_frame(self, frame: Frame) -> None:
        self._pages.setCurrentIndex(1)
        order: list[object] = [(self.colour_view, self.colour_view.to_draw(frame))]
        if self.depth_view.isHidden() != (frame.depth_mm is None):
            self.depth_view.clear()
            self.depth_view.setHidden(frame.depth_mm is None)
            self._limit_height()
        if frame.depth_mm is not None:
            order.append((self.depth_view, self.depth_view.to_draw(frame)))
        if self.isVisible():
            self.drawing_wanted.emit(order)

    def show_tracks(self, tracks: Sequence[TrackedFace]) -> None:
        self.colour_view.video.show_tracks(tracks)
        self.depth_view.video.show_tracks(tracks)

    def show_outage(self, title: str, text: str) -> None:
        self.colour_view.clear()
        self.depth_view.clear()
        self.outage.title.setText(title)
        self.outage.text.setText(text)
        self._pages.setCurrentIndex(0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for view in self.colour_view, self.depth_view:
            if (track_id := view.video.track_at(view.mapFrom(self, event.position()))) is not None:
                self.face_clicked.emit(track_id)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._limit_height()

    def _limit_height(self) -> None:
        height_px = self.width() / ALONE_ASPECT if self.depth_view.isHidden() else (self.width() - GAP_PX) / 2 / ASPECT
        self.setMaximumHeight(max(math.ceil(height_px), self.minimumHeight()))
