"""Every method's ranking of one probe, side by side."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from core.inspection.diagnosis import score_text
from core.recognition.verdict import Verdict
from ui.operator.wording import METHOD_NAMES
from ui.widgets.text import plain_tooltip
from ui.widgets.theme import Colour, font

RANKS, RANK_PX, SENTENCE_PX, HEADING_PX = 5, 20, 78, 30
PERSON_ID = Qt.ItemDataRole.UserRole


class MethodsTable(QTableWidget):
    """A table with a column for each method: its top candidates, and a sentence on its verdict."""

    chosen = Signal(str)  # a person's id, or empty for a sentence

    def __init__(self) -> None:
        super().__init__(RANKS + 1, 0)
        self.setAccessibleName("Every method's ranking")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setFixedHeight(HEADING_PX)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(RANK_PX)
        self.verticalHeader().setDefaultSectionSize(RANK_PX)
        self.verticalHeader().setStretchLastSection(True)
        self.setFixedHeight(HEADING_PX + RANKS * RANK_PX + SENTENCE_PX)
        for picked in self.itemClicked, self.itemActivated:
            picked.connect(lambda item: self.chosen.emit(item.data(PERSON_ID) or ""))

    def show_verdicts(self, verdicts: Mapping[str, tuple[Verdict, str]], marked_id: str = "") -> None:
        """Show each method's verdict and sentence, highlighting the person with `marked_id`."""
        self.clear()
        self.setColumnCount(len(verdicts))
        self.setHorizontalHeaderLabels([METHOD_NAMES[method] for method in verdicts])
        for place, (verdict, sentence) in enumerate(verdicts.values()):
            for rank, each in enumerate(verdict.candidates[:RANKS]):
                text = f"{score_text(each.score)}   {each.name}"
                item = _item(text, Colour.ACCENT if each.id == marked_id else Colour.MUTED, 13)
                item.setData(PERSON_ID, each.id)
                self.setItem(rank, place, item)
            item = _item(sentence, Colour.TEXT, 11)
            item.setTextAlignment(Qt.AlignmentFlag.AlignTop)
            self.setItem(RANKS, place, item)


def _item(text: str, colour: Colour, size_px: int) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setForeground(colour.q())
    item.setFont(font(size_px))
    item.setToolTip(plain_tooltip(text))
    return item
