"""The Health dialog: how each kiosk has done, and who keeps typing their number."""

from PySide6.QtWidgets import QLayout, QWidget

from core.kiosk.health.kiosks import MEANS, KioskDay, KioskState, kiosk_days, retire_kiosk
from core.kiosk.health.report import Fallback, Health, first_day, read_health
from ui.operator.desk import Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import short_day
from ui.widgets.layout import STRETCH, column, row, tabbed
from ui.widgets.text import PlainLabel

ABOUT = "Today and the week before it. Of those who were not recognised, only a count is kept."
COUNTS = {means.capitalize(): means for means in MEANS} | {
    "Not known": "unknown",
    "Refused": "refused",
    "No turn": "turn_failed",
}
DAY_WIDTHS_PX = {"Day": 90, "Kiosk": 130, "Up": 120, **{title: 30 + 7 * len(title) for title in COUNTS}, "Faults": None}
FALLBACKS = "Typing their number"
MAX_LINES = 5


class HealthDialog(DeskDialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Health", ABOUT)
        self.attention = PlainLabel("Checking…", role="heading", wrap=True)
        self.summary, self.details = PlainLabel(role="muted", wrap=True), PlainLabel(role="small", wrap=True)
        self.days = LogTable("Days", DAY_WIDTHS_PX, _day_cells)
        self.kiosks = LogTable("Kiosks", {"Kiosk": 200, "State": 100, "Problem": None}, _kiosk_cells)
        self.fallbacks = LogTable(FALLBACKS, {"Name": None, "Ref": 120, "Visits by number": 160}, _fallback_cells)
        self.days.selectionModel().selectionChanged.connect(self._show_details)
        footers: dict[QWidget, QLayout] = {
            self.days: row(self.details),
            self.kiosks: row(STRETCH, self.add_button("It is off on purpose", self._retire)),
            self.fallbacks: row(STRETCH, self.add_button("Capture again", self._capture)),
        }
        pages = {table.accessibleName(): column(table, footer, grow=table) for table, footer in footers.items()}
        self.tabs = tabbed("Health", pages, gap=10)
        self.lay_out(column(self.attention, self.summary, self.tabs, grow=self.tabs))
        self.resize(1160, 620)
        desk.directory.removed.connect(self._forget)
        self.refresh()

    def refresh(self) -> None:
        """Show the days first, since the rest has to read the visit log, which is slow."""

        def show_days(days: list[KioskDay]) -> None:
            self.days.show_entries(days, "No kiosk has run in these days.")
            self.run(lambda _: read_health(self.gallery), self._show, self.say)

        self.run(lambda _: kiosk_days(self.gallery, first_day()), show_days, self.say)

    def _show(self, health: Health) -> None:
        lines = health.attention[:MAX_LINES]
        if health.attention[MAX_LINES:]:
            lines.append("`sidelong health` lists the rest.")
        self.attention.say("\n".join(lines) or "Nothing needs attention.", "bad" if lines else "good")
        self.summary.setText(health.summary)
        self.kiosks.show_entries(health.kiosks, "No kiosk has run lately.")
        self.fallbacks.show_entries(health.fallbacks, "Nobody who has a face here keeps typing their number.")
        self.tabs.setTabText(2, f"{FALLBACKS}: {len(health.fallbacks):,}")

    def _show_details(self) -> None:
        day = self.days.entry
        self.details.setText("\n".join([f"Up {day.up_in_words}", *day.faults_in_words[:MAX_LINES]]) if day else "")

    def _forget(self) -> None:
        self.fallbacks.show_entries([], "Reading…")
        self.refresh()

    def _retire(self) -> None:
        kiosk = self.kiosks.require_entry("Select the kiosk that is off.")
        self.save(lambda: retire_kiosk(self.gallery, kiosk.name))

    def _capture(self) -> None:
        """Selects the member in the window, and adds a capture of them from the desk's camera."""
        fallback = self.fallbacks.require_entry("Select the member to capture again.")
        self.accept()
        self.desk.window.people.table.chosen.emit(fallback.person.id)
        self.desk.window.person.captures.capture.click()


def _day_cells(each: KioskDay) -> list[str]:
    counts = [f"{each.counts[kind]:,}" if each.counts[kind] else "–" for kind in COUNTS.values()]
    return [short_day(each.day), each.kiosk, each.up_in_words, *counts, " ".join(each.faults_in_words)]


def _kiosk_cells(each: KioskState) -> list[str]:
    return [each.name, each.word.capitalize(), each.problem]


def _fallback_cells(each: Fallback) -> list[str]:
    return [each.person.name, each.person.ref or "", f"{each.by_number:,} of {each.visits:,}"]
