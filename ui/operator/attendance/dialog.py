"""The Visits dialog: the log and the hours, beside the form that corrects them."""

from PySide6.QtCore import QSize

from ui.operator.attendance.by_hand import ByHand
from ui.operator.attendance.hours_page import HoursPage
from ui.operator.attendance.log_page import LogPage
from ui.operator.desk import ANYONE, Desk, DeskDialog
from ui.operator.wording import counted
from ui.widgets.layout import row, tabbed


class VisitsDialog(DeskDialog):
    def __init__(self, desk: Desk) -> None:
        kept = counted(desk.gallery.settings.visit_retention_days, "day")
        about = f"From every kiosk, newest first, kept for {kept}. What is added or removed by hand is audited."
        super().__init__(desk, "Visits", about)
        self.log, self.hours, self.by_hand = LogPage(self), HoursPage(self), ByHand(self)
        self.tabs = tabbed("Reports", {"&Log": self.log, "&Hours": self.hours}, gap=10)
        self.lay_out(row(self.tabs, self.by_hand, grow=self.tabs, gap=16))
        self.resize((desk.window.size() * 0.8).expandedTo(QSize(1160, 620)))
        self.tabs.currentChanged.connect(self.refresh)
        hours = self.hours.table
        hours.selectionModel().selectionChanged.connect(lambda: self.by_hand.offer_correction(hours.entry))
        hours.activated.connect(lambda: self.by_hand.when.setFocus())
        desk.forget_on_erasure(self.outcome, ANYONE)
        self.log.filter.search.setFocus()
        self.refresh()

    def refresh(self) -> None:
        (self.hours if self.tabs.currentWidget() is self.hours else self.log).read()
