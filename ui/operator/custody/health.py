"""The Health dialog, and the desk's watch over the kiosks."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from core.kiosk.health.kiosks import MEANS, KioskDay, KioskState, kiosk_days, kiosk_states, retire_kiosk
from core.kiosk.health.pulse import Pulse
from core.kiosk.health.report import Fallback, Health, first_day, read_health
from ui.operator.desk import Action, Desk
from ui.operator.panels.log_table import LogTable
from ui.widgets.dialogs import Choice
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.task_dialog import TaskDialog
from ui.widgets.text import PlainLabel

ABOUT = "Today and the week before it. Of those who were not recognised, only a count is kept."
COUNTS = {means.capitalize(): means for means in MEANS} | {
    "Not known": "unknown",
    "Refused": "refused",
    "No turn": "turn_failed",
}
DAY_WIDTHS_PX = {"Day": 90, "Kiosk": 130, "Up": 120, **{title: 30 + 7 * len(title) for title in COUNTS}, "Faults": None}
MAX_LINES = 5
BEAT_MS, WATCH_MS = 500, 10_000


class HealthDialog(TaskDialog):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window, desk.jobs, "Health", ABOUT)
        self._desk = desk
        self.attention, self.summary = (
            PlainLabel("Checking…", role="heading", wrap=True),
            PlainLabel(role="muted", wrap=True),
        )
        self.days, self.details = LogTable(DAY_WIDTHS_PX, _day_cells), PlainLabel(role="small", wrap=True)
        self.kiosks = LogTable({"Kiosk": 200, "State": 100, "Problem": None}, _kiosk_cells)
        self.fallbacks = LogTable({"Name": None, "Ref": 120, "Visits by number": 160}, _fallback_cells)
        self.days.selectionModel().selectionChanged.connect(self._show_details)
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("Health")
        for table, title, under in (
            (self.days, "Days", row(self.details)),
            (self.kiosks, "Kiosks", row(STRETCH, self.add_button("It is off on purpose", self._retire))),
            (self.fallbacks, "Typing their number", row(STRETCH, self.add_button("Capture again", self._capture))),
        ):
            table.setAccessibleName(title)
            page = holding(column(table, under, grow=table))
            page.setContentsMargins(0, 10, 0, 0)
            self.tabs.addTab(page, title)
        self.lay_out(
            column(self.attention, self.summary, self.tabs, grow=self.tabs), self.add_button("Close", self.reject)
        )
        self.resize(1160, 620)
        desk.directory.removed.connect(self._forget)
        self._read()

    def _read(self) -> None:
        """The days come first, as the rest reads the visit log."""
        gallery = self._desk.gallery

        def show_days(days: list[KioskDay]) -> None:
            self.days.show_entries(days, "No kiosk has run in these days.")
            self.run(lambda _: read_health(gallery), self._show, self.say)

        self.run(lambda _: kiosk_days(gallery, first_day()), show_days, self.say)

    def _show(self, health: Health) -> None:
        lines = health.attention[:MAX_LINES] + ["`sidelong health` lists the rest."] * (
            len(health.attention) > MAX_LINES
        )
        self.attention.say("\n".join(lines) or "Nothing needs attention.", "bad" if lines else "good")
        self.summary.setText(health.summary)
        self.kiosks.show_entries(health.kiosks, "No kiosk has run lately.")
        self.fallbacks.show_entries(health.fallbacks, "Nobody who has a face here keeps typing their number.")
        self.tabs.setTabText(2, f"Typing their number: {len(health.fallbacks):,}")

    def _show_details(self) -> None:
        day = self.days.entry
        self.details.setText("\n".join([f"Up {day.up_in_words}", *day.faults_in_words[:MAX_LINES]]) if day else "")

    def _forget(self) -> None:
        self.fallbacks.show_entries([], "Reading…")
        self._read()

    def _retire(self) -> None:
        if (kiosk := self.kiosks.entry) is None:
            self.say("Select the kiosk that is off.")
        else:
            self.change(lambda _: retire_kiosk(self._desk.gallery, kiosk.name), lambda _: self._read(), "")

    def _capture(self) -> None:
        """Opens their record, and captures whoever is before the desk's camera if the face can be theirs."""
        if (fallback := self.fallbacks.entry) is None:
            self.say("Select the member to capture again.")
            return
        self.accept()
        self._desk.window.people.table.chosen.emit(fallback.person.id)
        self._desk.window.person.captures.capture_wanted.emit()


class Monitoring(Action):
    """Tells the kiosks that a desk is open, and the desk that a kiosk is silent or failing."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._pulse, self._is_open = Pulse(desk.gallery, None), False
        self._problems: dict[str, str] = {}
        desk.every(BEAT_MS, self._beat)
        desk.every(WATCH_MS, self._watch)
        desk.window.destroyed.connect(partial(self._pulse.save, stopped=True))
        self._watch()

    def _beat(self) -> None:
        """A window that its own kiosk hides shows no calls, so it is no open desk."""
        was_open, self._is_open = self._is_open, self.window.isVisible()
        if was_open != self._is_open or (self._is_open and self._pulse.take_turn()):
            self.desk.jobs.run(lambda _: self._pulse.save(stopped=not self._is_open))

    def _watch(self) -> None:
        """An outage of the database has a notice of its own."""
        self.desk.jobs.run(lambda _: kiosk_states(self.desk.gallery), self._tell, failed=lambda _: None, key="kiosks")

    def _tell(self, kiosks: list[KioskState]) -> None:
        problems = {each.name: each.problem for each in kiosks if each.word in ("silent", "failing")}
        for name in self._problems.keys() - problems.keys():
            self.desk.notices.withdraw(f"kiosk {name}")
        for name, problem in problems.items() - self._problems.items():
            details = Choice("Details…", lambda: HealthDialog(self.desk).open())
            self.desk.notices.tell(f"kiosk {name}", problem, details, tone="bad")
        self._problems = problems


def _day_cells(each: KioskDay) -> list[str]:
    counts = [f"{each.counts[kind]:,}" if each.counts[kind] else "–" for kind in COUNTS.values()]
    return [
        f"{each.day:%a} {each.day.day} {each.day:%b}",
        each.kiosk,
        each.up_in_words,
        *counts,
        " ".join(each.faults_in_words),
    ]


def _kiosk_cells(each: KioskState) -> list[str]:
    return [each.name, each.word.capitalize(), each.problem]


def _fallback_cells(each: Fallback) -> list[str]:
    return [each.person.name, each.person.ref or "", f"{each.by_number:,} of {each.visits:,}"]
