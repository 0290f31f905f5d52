"""The colours, the stylesheet and the icons."""

from enum import StrEnum
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from resources import RESOURCES

ICONS = RESOURCES / "icons"
ICON_PX = 96  # drawn once at this size, and scaled down for any screen


class Colour(StrEnum):
    GROUND = "#10141a"
    CARD = "#191f28"
    RAISED = "#232b37"
    LINE = "#303a49"
    SELECTED = "#243d54"
    TEXT = "#e8edf4"
    MUTED = "#97a3b4"
    FAINT = "#627083"
    INK = "#0b1620"  # text on a bright background
    ACCENT = "#62b6f0"
    GOOD = "#5fd39a"
    WARNING = "#f0bb5e"
    BAD = "#f4837a"

    def q(self, alpha: int = 255) -> QColor:
        colour = QColor(self.value)
        colour.setAlpha(alpha)
        return colour

    @property
    def rgb(self) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self[1:]))


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette = QPalette(Colour.RAISED.q(), Colour.GROUND.q())
    palette.setColor(QPalette.ColorRole.Base, Colour.GROUND.q())
    palette.setColor(QPalette.ColorRole.Highlight, Colour.SELECTED.q())
    palette.setColor(QPalette.ColorRole.PlaceholderText, Colour.FAINT.q())
    application.setPalette(palette)
    style = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    colours = {colour.name.lower(): colour.value for colour in Colour}
    application.setStyleSheet(style.substitute(colours, icons=ICONS.as_posix()))
    application.setWindowIcon(icon("sidelong"))


@cache
def icon(name: str, colour: str = Colour.MUTED) -> QIcon:
    """One of `resources/icons`, in a colour written as #rrggbb."""
    made = QIcon(_drawn(name, colour))
    made.addPixmap(_drawn(name, Colour.FAINT), QIcon.Mode.Disabled)
    return made


def drawing(name: str, colour: str) -> QSvgRenderer:
    """One of `resources/icons` as a renderer, which paints it at any size."""
    return QSvgRenderer((ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode()))


def _drawn(name: str, colour: str) -> QPixmap:
    pixmap = QPixmap(ICON_PX, ICON_PX)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        drawing(name, colour).render(painter)
    return pixmap


def font(size_px: int, *, bold: bool = False) -> QFont:
    """The application's font at this size, for text that a widget paints itself."""
    sized = QApplication.font()
    sized.setPixelSize(size_px)
    sized.setBold(bold)
    return sized
