"""The card that lists the latest visits at all kiosks. It is shown only in a tall window."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from core.gallery import Visit
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import day_and_time
from ui.widgets.layout import Card, column
from ui.widgets.text import PlainLabel

WIDTHS_PX = {"Name": None, "When": 140, "Way": 44, "How": 86, "Kiosk": 96}
DETAIL_COLUMNS = 3, 4
DETAILS_FROM_PX = 490  # in a narrower card they would leave no room for the name


class LatestPanel(Card):
    def __init__(self) -> None:
        super().__init__()
        self.table = LogTable("Latest visits", WIDTHS_PX, _cells)
        self.table.make_compact()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # the window may always shrink
        self.setLayout(column(PlainLabel("Latest visits", role="heading"), self.table, grow=self.table, margin=10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        for place in DETAIL_COLUMNS:
            self.table.setColumnHidden(place, self.width() < DETAILS_FROM_PX)


def _cells(visit: Visit) -> list[str]:
    return [visit.name, day_and_time(visit.at), visit.direction, visit.means.words, visit.kiosk]
