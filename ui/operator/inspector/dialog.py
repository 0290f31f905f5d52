"""The layout of the inspector's window."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QPushButton, QWidget

from core.inspection.display import OVERLAYS, STYLES
from ui.operator.inspector.methods_table import MethodsTable
from ui.operator.inspector.reasons import ReasonsPanel
from ui.operator.inspector.turntable import ARRANGEMENTS, Turntable
from ui.operator.panels.camera.matches import HEADING_PX, ROW_PX, Portraits, Ranking
from ui.operator.window import FRAME
from ui.widgets.layout import STRETCH, Card, button, column, row
from ui.widgets.text import TOP, ElidedLabel, PlainLabel

SIZE = QSize(1320, 720)
SIDE_WIDTH_PX = 500
DIAGNOSIS_PX = 54  # fixed at three lines, so that the head does not move as the text changes
HELP = "Drag or use the arrow keys to turn · wheel to zoom · right-drag to pan · Home to reset"


class InspectorDialog(QDialog):
    file_dropped = Signal(Path)

    def __init__(self, parent: QWidget, portraits: Portraits) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sidelong inspector")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.name, self.stage, self.reasons = ElidedLabel(role="title"), Turntable(), ReasonsPanel()
        self.styles = self._choice(STYLES, self.stage.set_style)
        self.arrangements = self._choice(ARRANGEMENTS, self.stage.arrange)
        self.overlays = {name: QCheckBox(name) for name in OVERLAYS}
        self.follow = QCheckBox("Match its pose")
        self.follow.setChecked(True)
        self.freeze = button("Freeze", tip="Keep this frame, or go back to the live face")
        self.freeze.setCheckable(True)
        self.open_file = button("File…", picture="pictures", tip="Compare with a picture. You can also drop one here.")
        self.save_picture, self.save_mesh = button("Save picture…"), button("Save mesh…")
        self.probe_caption, self.news = ElidedLabel(role="heading"), ElidedLabel(HELP, role="small")
        self.every_method, self.methods = QCheckBox("Every method"), MethodsTable()
        self.every_method.toggled.connect(self.methods.setVisible)
        self.diagnosis = PlainLabel(wrap=True, align=TOP)
        self.diagnosis.setFixedHeight(DIAGNOSIS_PX)
        self.ranking = Ranking(portraits)
        self.ranking.setFixedHeight(HEADING_PX + 5 * ROW_PX)
        for box in *self.overlays.values(), self.follow, self.every_method:
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that a click leaves the arrow keys with the head
        for name, box in self.overlays.items():
            box.toggled.connect(partial(self.stage.show_overlay, name))
        self.stage.turned_by_hand.connect(lambda: self.follow.setChecked(False))

        left, right = Card(), Card()
        top = row(self.name, self.save_picture, self.save_mesh, grow=self.name)
        looks = row(row(*self.styles.values(), gap=2), STRETCH, *self.overlays.values(), gap=12)
        left.setLayout(
            column(top, looks, self.stage, self.diagnosis, self.methods, self.news, grow=self.stage, margin=12)
        )
        self.methods.hide()
        probe = row(self.probe_caption, self.freeze, self.open_file, grow=self.probe_caption)
        beside = row(row(*self.arrangements.values(), gap=2), STRETCH, self.follow, self.every_method)
        why = PlainLabel("Why, as the papers’ methods see it", role="heading")
        right.setLayout(column(probe, beside, self.ranking, why, self.reasons, grow=self.reasons, margin=12))
        right.setFixedWidth(SIDE_WIDTH_PX)
        self.setLayout(row(left, right, grow=left, margin=10))
        self.resize(self.screen().availableSize().shrunkBy(FRAME).boundedTo(SIZE))
        self.stage.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted([url.isLocalFile() for url in event.mimeData().urls()] == [True])

    def dropEvent(self, event: QDropEvent) -> None:
        self.file_dropped.emit(Path(event.mimeData().urls()[0].toLocalFile()))
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the sender would delete the file
        event.accept()

    def _choice(self, names: Iterable[str], chosen: Callable[[str], object]) -> dict[str, QPushButton]:
        """An exclusive button group, with the first selected."""
        group, buttons = QButtonGroup(self), {name: button(name, partial(chosen, name)) for name in names}
        for number, each in enumerate(buttons.values()):
            each.setCheckable(True)
            each.setChecked(number == 0)
            group.addButton(each)
        return buttons
