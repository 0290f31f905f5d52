"""A person's 37 views: the current one large, above a strip that runs from one profile to the other."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QWidget

from core.frame import Array
from core.views.pictures import marked
from core.views.rendering import VIEW_YAWS_DEG, View, nearest_view_yaw_deg
from core.views.whole.head import MEAN_PROFILE
from ui.operator.wording import angle
from ui.widgets.layout import button, column, row
from ui.widgets.pictures import CENTRED, SMOOTH, fitted, paint_chip, paint_picture, paint_text, to_image
from ui.widgets.text import ElidedLabel
from ui.widgets.theme import Colour

BACKGROUND = Colour.RAISED
THUMBNAIL_STEP = 6  # every 30°
THUMBNAIL_PX, STRIP_PX, RULER_PX, LABEL_PX = 112, 88, 20, 16
LIVE_PX = 64
ORIGIN_COLOURS = {"real": Colour.GOOD, "rendered": Colour.FAINT, "estimated": Colour.WARNING}


class Tile:
    """A view converted to images for painting. It can be made on any thread."""

    def __init__(self, view: View) -> None:
        self.yaw_deg, self.origin, self.image = view.yaw_deg, view.origin, to_image(marked(view, BACKGROUND.rgb))
        # The painter would sample without averaging, and make a small view sparkle.
        self.thumbnail = self.image.scaledToHeight(THUMBNAIL_PX, Qt.TransformationMode.SmoothTransformation)


class ViewStrip(QAbstractSlider):
    """A thumbnail every 30°, over a ruler with a tick for each view. Its value is the current view's index."""

    def __init__(self) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal, maximum=len(VIEW_YAWS_DEG) - 1, pageStep=1)
        self.tiles: Sequence[Tile] = ()
        self.matched: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Views of their head")
        self.setFixedHeight(STRIP_PX)

    def x_of(self, number: int) -> float:
        return (number + THUMBNAIL_STEP / 2) * self._tick_gap_px

    @property
    def _tick_gap_px(self) -> float:
        return self.width() / (len(VIEW_YAWS_DEG) - 1 + THUMBNAIL_STEP)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setSliderPosition(round((event.position().x() - self.x_of(0)) / self._tick_gap_px))
        self.triggerAction(self.SliderAction.SliderMove)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.ignore()  # the panel opens the inspector

    def paintEvent(self, event: QPaintEvent) -> None:
        ruler_top, width = STRIP_PX - RULER_PX - LABEL_PX, THUMBNAIL_STEP * self._tick_gap_px
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for number, tile in enumerate(self.tiles):
                x, is_major = self.x_of(number), number % THUMBNAIL_STEP == 0
                if is_major:
                    _paint_whole(painter, QRectF(x - width / 2 + 1, 0, width - 2, ruler_top), tile.thumbnail)
                    below = QRectF(x - width / 2, STRIP_PX - LABEL_PX, width, LABEL_PX)
                    paint_text(painter, below, angle(tile.yaw_deg), Colour.MUTED, size_px=11, align=CENTRED)
                colour = Colour.ACCENT if number == self.matched else ORIGIN_COLOURS[tile.origin]
                stands_out = number == self.matched or tile.origin == "real"
                painter.setPen(QPen(colour.q(), 3 if stands_out else 1.2))
                reach = 5 if is_major or stands_out else 2.5
                middle = QPointF(x, ruler_top + RULER_PX / 2 + 1)
                painter.drawLine(middle - QPointF(0, reach), middle + QPointF(0, reach))
                if number == self.value():
                    painter.setPen(QPen(Colour.TEXT.q(), 1.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(QRectF(x - 4.5, middle.y() - 8, 9, 16), 3, 3)


class CurrentView(QWidget):
    """One view, with the live face in a corner."""

    def __init__(self) -> None:
        super().__init__()
        self.tile: Tile | None = None
        self.live: Array | None = None
        self.is_estimated = False
        self.setMinimumHeight(140)
        self.setToolTip("Hatched parts are filled in. Double-click to inspect.")

    def paintEvent(self, event: QPaintEvent) -> None:
        area = QRectF(self.rect())
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            _paint_whole(painter, area, self.tile.image if self.tile else None)
            if (tile := self.tile) is None:
                return
            inside = area.adjusted(8, 8, -8, -8)
            paint_chip(painter, inside.topLeft(), f"{angle(tile.yaw_deg)} · {tile.origin}", Colour.TEXT, inside)
            if self.is_estimated:
                paint_chip(painter, inside.bottomLeft(), MEAN_PROFILE, Colour.WARNING, inside)
            if self.live is not None:
                corner = QRectF(inside.right() - LIVE_PX, inside.top(), LIVE_PX, LIVE_PX)
                paint_picture(painter, corner, to_image(self.live))
                paint_chip(painter, corner.bottomLeft(), "At the camera", Colour.TEXT, inside)


class ViewsPanel(QWidget):
    """Shows a person's views. The current one follows the live head's yaw until the operator picks one."""

    def __init__(self) -> None:
        super().__init__()
        self._is_pinned = False
        self.strip, self.current, self.legend = ViewStrip(), CurrentView(), ElidedLabel(role="small")
        self.inspect = button("Inspect", role="link", tip="Turn, compare and save the head")
        top = row(self.legend, self.inspect, grow=self.legend)
        self.setLayout(column(top, self.current, self.strip, grow=self.current, gap=6))
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(self.strip)
        self.strip.actionTriggered.connect(self._pin)

    def show_tiles(self, tiles: Sequence[Tile], placeholder: str = "") -> None:
        origins = Counter[str](tile.origin for tile in tiles)
        self.legend.setText(
            " · ".join(f"{origins[kind]} {kind}" for kind in ORIGIN_COLOURS if kind in origins) or placeholder
        )
        self.current.is_estimated = "estimated" in origins
        self.inspect.setEnabled(bool(tiles))
        self.strip.tiles, self.strip.matched, self._is_pinned = tiles, None, False
        self._show(_number_of(0))

    def show_pose(self, yaw_deg: float | None, matched_yaw_deg: float | None) -> None:
        """Turn to the live head's yaw, and mark the view that it matched if it is this person's."""
        matched = None if matched_yaw_deg is None else _number_of(matched_yaw_deg)
        current = self.strip.value() if self._is_pinned or yaw_deg is None else _number_of(yaw_deg)
        if (matched, current) != (self.strip.matched, self.strip.value()):
            self.strip.matched = matched
            self._show(current)

    def show_live(self, picture: Array | None) -> None:
        if picture is not self.current.live:
            self.current.live = picture
            self.current.update()

    def unpin(self) -> None:
        self._is_pinned = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.inspect.click()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.strip.wheelEvent(event)

    def _pin(self) -> None:
        self._is_pinned = True
        self._show(self.strip.sliderPosition())

    def _show(self, number: int) -> None:
        self.strip.setValue(number)
        self.current.tile = self.strip.tiles[number] if self.strip.tiles else None
        self.strip.update()
        self.current.update()


def _paint_whole(painter: QPainter, area: QRectF, image: QImage | None) -> None:
    paint_picture(painter, area, None)
    if image is not None:
        paint_picture(painter, fitted(image.width(), image.height(), area), image)


def _number_of(yaw_deg: float) -> int:
    return VIEW_YAWS_DEG.index(int(nearest_view_yaw_deg(yaw_deg)))
