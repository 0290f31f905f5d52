"""The top of the kiosk's screen: the site's logo and name, and the time."""

import logging
import time

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QWidget

from core.errors import SidelongError
from ui.widgets.layout import row
from ui.widgets.text import ElidedLabel, PlainLabel

LOGO_PX = QSize(1200, 300)  # enough for a 4K screen
LOGO_HEIGHT, LOGO_WIDTH = 0.62, 0.4  # at most, as shares of the banner's

log = logging.getLogger(__name__)


def read_logo(path: str) -> QImage:
    reader = QImageReader(path)
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    reader.setScaledSize(reader.size().scaled(LOGO_PX, Qt.AspectRatioMode.KeepAspectRatio))
    if (logo := reader.read()).isNull():
        raise SidelongError(f"The logo {path} cannot be shown: {reader.errorString()}. Use a PNG, JPEG or SVG file.")
    return logo


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.logo, self.name, self.clock = QLabel(), ElidedLabel(role="heading"), PlainLabel(role="muted")
        self._image = QImage()
        self._row = row(self.logo, self.name, self.clock, grow=self.name)
        self.setLayout(self._row)
        self.show_time()

    def show_site(self, name: str, logo_path: str) -> None:
        """Shows the site's name and logo. A logo that is missing on this machine is left out."""
        self.name.setText(name)
        try:
            self._image = read_logo(logo_path) if logo_path else QImage()
        except SidelongError as error:
            log.warning("%s", error)
            self._image = QImage()
        self._fit()

    def show_time(self) -> None:
        self.clock.setText(time.strftime("%H:%M"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        margin_px, ratio = self.height() // 3, self.devicePixelRatioF()
        self._row.setContentsMargins(margin_px, 0, margin_px, 0)
        self._row.setSpacing(margin_px // 2)
        self.logo.setHidden(self._image.isNull())
        if not self._image.isNull():
            room = QSize(round(LOGO_WIDTH * self.width()), round(LOGO_HEIGHT * self.height())) * ratio
            smooth = Qt.TransformationMode.SmoothTransformation
            logo = QPixmap.fromImage(self._image.scaled(room, Qt.AspectRatioMode.KeepAspectRatio, smooth))
            logo.setDevicePixelRatio(ratio)
            self.logo.setPixmap(logo)
