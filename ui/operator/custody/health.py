"""The Health dialog, and the background check that warns the desk of a failing kiosk."""

from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from core.kiosk.health.kiosks import MEANS, KioskDay, KioskState, kiosk_days, kiosk_states, retire_kiosk
from core.kiosk.health.pulse import Pulse
from core.kiosk.health.report import Fallback, Health, first_day, read_health
from ui.operator.desk import Action, Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import short_day
from ui.widgets.dialogs import Choice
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
BEAT_MS, WATCH_MS = 500, 10_000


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
        self._read()

    def _read(self) -> None:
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
        self._read()

    def _retire(self) -> None:
        kiosk = self.kiosks.require_entry("Select the kiosk that is off.")
        self.change(lambda _: retire_kiosk(self.gallery, kiosk.name), lambda _: self._read(), "")

    def _capture(self) -> None:
        """Selects the member in the window, and adds a capture of them from the desk's camera."""
        fallback = self.fallbacks.require_entry("Select the member to capture again.")
        self.accept()
        self.desk.window.people.table.chosen.emit(fallback.person.id)
        self.desk.window.person.captures.capture.click()


class Monitoring(Action):
    """Tells the kiosks that a desk is open, and the desk that a kiosk is silent or failing."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._pulse, self._is_open = Pulse(desk.gallery, None), False
        self._failing: set[str] = set()  # the kiosks that had a problem at the last check
        desk.every(BEAT_MS, self._record_open)
        desk.every(WATCH_MS, self._check_kiosks)
        desk.window.destroyed.connect(partial(self._pulse.save, stopped=True))
        self._check_kiosks()

    def _record_open(self) -> None:
        """Record whether the desk is open. A window hidden by its own kiosk counts as closed, as it shows no calls."""
        was_open, self._is_open = self._is_open, self.window.isVisible()
        if was_open != self._is_open or (self._is_open and self._pulse.take_turn()):
            self.jobs.run(lambda _: self._pulse.save(stopped=not self._is_open))

    def _check_kiosks(self) -> None:
        """Read the kiosks' states. Faults are ignored, since a database outage has its own notice."""
        self.jobs.run(lambda _: kiosk_states(self.gallery), self._show_problems, failed=lambda _: None, key="kiosks")

    def _show_problems(self, kiosks: list[KioskState]) -> None:
        problems = {each.name: each.problem for each in kiosks if each.word in ("silent", "failing")}
        details = Choice("Details…", lambda: HealthDialog(self.desk).open())
        for name in sorted(self._failing | problems.keys()):
            self.desk.notices.keep(f"kiosk {name}", problems.get(name, ""), details)
        self._failing = set(problems)


def _day_cells(each: KioskDay) -> list[str]:
    counts = [f"{each.counts[kind]:,}" if each.counts[kind] else "–" for kind in COUNTS.values()]
    return [short_day(each.day), each.kiosk, each.up_in_words, *counts, " ".join(each.faults_in_words)]


def _kiosk_cells(each: KioskState) -> list[str]:
    return [each.name, each.word.capitalize(), each.problem]


def _fallback_cells(each: Fallback) -> list[str]:
    return [each.person.name, each.person.ref or "", f"{each.by_number:,} of {each.visits:,}"]
