"""The roll call on screen, with a box to tick for each person."""

from collections.abc import Callable
from datetime import datetime

from PySide6.QtWidgets import QCheckBox

from core.attendance.roll_call import RollCall
from core.attendance.today import Attendee, Today
from ui.operator.desk import Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.withholding import SHOWN_WHEN_LOCKED
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import PlainLabel
from ui.widgets.timers import delayed

WIDTHS_PX = {"Name": None, "Ref": 90, "Since": 100, "Note": 130}
LINGER_MS = 1000  # a ticked row stays this long, or the second half of a double click would tick the next person


class RollCallDialog(DeskDialog):
    """The roll call. Open it with `show`, as it is not modal. The ticks are kept in `roll_call` when it closes."""

    def __init__(self, desk: Desk, roll_call: RollCall, print_it: Callable[[], object]) -> None:
        super().__init__(desk, "Roll call", "Tick everyone who is accounted for.")
        self.setProperty(SHOWN_WHEN_LOCKED, True)
        self._roll_call, self._here, self._in_doubt = roll_call, list[Attendee](), set[Attendee]()
        self._everyone: list[Attendee] = []
        self._just_ticked, self._lingering = set[Attendee](), delayed(self, LINGER_MS, self._hide_ticked)
        self.count, self.only_missing = PlainLabel(role="title"), QCheckBox("Only those not ticked")
        self.table = LogTable("Roll call", WIDTHS_PX, self._cells)
        self.table.log.is_ticked = lambda each, heading: roll_call.is_ticked(each) if heading == "Name" else None
        body = column(row(self.count, STRETCH, self.only_missing), self.table, grow=self.table)
        self.lay_out(body, {"Clear the ticks": self._clear, "Print…": print_it, "Close": self.reject})
        self.resize(680, 600)
        self.table.log.ticked.connect(self._tick)
        self.only_missing.toggled.connect(self._hide_ticked)

    def show_today(self, today: Today) -> None:
        self._here, self._in_doubt, self._everyone = today.here, set(today.in_doubt), [*today.here, *today.in_doubt]
        self.say(f"As of {today.at.astimezone():%H:%M}", "muted")
        self._list()

    def _tick(self, attendee: Attendee, _heading: str, is_ticked: bool) -> None:
        self._roll_call.tick(attendee, is_ticked)
        self._just_ticked.add(attendee)
        self._lingering.start()
        self._list()

    def _hide_ticked(self) -> None:
        self._just_ticked.clear()
        self._list()

    def _clear(self) -> None:
        self._roll_call.clear()
        self._list()

    def _list(self) -> None:
        ticked = sum(map(self._roll_call.is_ticked, self._here))
        self.count.say(f"{ticked:,} of {len(self._here):,} accounted for", "good" * (ticked == len(self._here)))
        listed = self._everyone
        if self.only_missing.isChecked():
            listed = [each for each in listed if each in self._just_ticked or not self._roll_call.is_ticked(each)]
        self.table.show_entries(listed, "Everyone is ticked." if self._everyone else "Nobody is checked in.")

    def _cells(self, each: Attendee) -> list[str]:
        since = f"{datetime.fromtimestamp(each.in_s):%a %H:%M}"
        return [each.name, each.ref, since, "May have left" if each in self._in_doubt else ""]
