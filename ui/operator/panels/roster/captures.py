"""The captures that a person's views are made from."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from ui.operator.wording import angle
from ui.widgets.layout import STRETCH, button, column, row
from ui.widgets.text import PlainLabel

SIDE_PX = 72


class CaptureCard(NamedTuple):
    id: str
    image: QImage
    yaw_deg: float
    has_depth: bool


class CapturesPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setAccessibleName("Captures")
        self.list.setViewMode(QListWidget.ViewMode.IconMode)
        self.list.setMovement(QListWidget.Movement.Static)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setIconSize(QSize(SIDE_PX, SIDE_PX))
        self.list.setGridSize(QSize(SIDE_PX + 10, SIDE_PX + 44))
        self.capture = button("Capture", picture="camera", tip="Add the person in view")
        self.files = button("Pictures…", picture="pictures", tip="Add captures from files")
        self.remove = button("Remove", tip="Remove the selected capture. One must stay.")
        about = PlainLabel("The views are made from these. Add one when their looks change.", role="small", wrap=True)
        self.setLayout(column(about, self.list, row(self.capture, self.files, STRETCH, self.remove), grow=self.list))
        self.list.itemSelectionChanged.connect(self._refresh)

    @property
    def selected_id(self) -> str:
        return str(self.list.selectedItems()[0].data(Qt.ItemDataRole.UserRole))

    def show_captures(self, cards: Sequence[CaptureCard]) -> None:
        self.list.clear()
        for card in cards:
            picture = QIcon(QPixmap.fromImage(card.image))
            picture.addPixmap(QPixmap.fromImage(card.image), QIcon.Mode.Selected)
            item = QListWidgetItem(picture, f"{angle(card.yaw_deg)}\n{'with depth' if card.has_depth else 'no depth'}")
            item.setData(Qt.ItemDataRole.UserRole, card.id)
            self.list.addItem(item)
        self._refresh()

    def _refresh(self) -> None:
        self.remove.setEnabled(bool(self.list.selectedItems()) and self.list.count() > 1)
