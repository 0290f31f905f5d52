"""The Doors dialog: who may enter, the kiosks, and closed days."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout

from core.kiosk.doors import editing
from core.kiosk.doors.policy import RISKS, doors_of
from core.kiosk.doors.rules import WEEKDAYS, Rule, typed_hours
from ui.operator.custody.destinations import SAVED, DestinationsDialog
from ui.operator.desk import Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.operator.wording import short_day
from ui.widgets.fields import NO_LIMIT, day_field, text_field
from ui.widgets.layout import STRETCH, column, form, row, tabbed
from ui.widgets.text import PlainLabel

ABOUT = "A kiosk sends the event “admit” for those whom a rule lets in. Anyone else is asked to see the desk."
NO_RULES = (
    "There are no rules, so every member may enter at every kiosk, at any hour. "
    "Once there is one, only those whom a rule covers may."
)
PROOFS = {"turn": "A head turn admits", "badge": "A badge admits"}
ON_PROOFS = "A face that a depth camera shows to be live always admits. A typed number never does."
EVERY_KIOSK = "Every kiosk"
MAX_WARNINGS = 4
RULE_WIDTHS_PX = {"Kiosk": 160, "Who": None, "Days": 300, "Hours": 110}


class DoorsDialog(DeskDialog):
    """Edits the door rules, the kiosks and the closed days. Each change is saved at once."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Doors", ABOUT)
        pages = {"&Rules": self._rules_page(), "&Kiosks": self._kiosks_page(), "&Closed days": self._closed_page()}
        self.tabs, self.warnings = tabbed("Doors", pages, gap=12), PlainLabel(wrap=True)
        answers = {"Webhook and MQTT…": lambda: DestinationsDialog(desk, self).open(), "Close": self.reject}
        self.lay_out(column(self.tabs, self.warnings, grow=self.tabs), answers)
        self.resize(860, 640)
        self.refresh()

    def _rules_page(self) -> QLayout:
        self.rules = LogTable[Rule]("Rules", RULE_WIDTHS_PX, lambda rule: rule.in_words)
        self.kiosk = QComboBox(editable=True)
        self.groups = text_field("Groups", "Every member. Or such as: Staff, Cleaners", limit=NO_LIMIT)
        self.desk_adds = QCheckBox("The desk may add people to them")
        self.days = [QCheckBox(name[:3]) for name in WEEKDAYS]
        for box in self.days:
            box.setChecked(True)
        self.hours = text_field("Hours", text="00:00-24:00", limit=NO_LIMIT)
        self.on_closed_days = QCheckBox("Even on closed days")
        add = self.add_button("Add rule", self._add_rule, role="primary")
        remove = self.add_button("Remove rule", self._remove_rule)
        lines = form(
            ("Kiosk", self.kiosk),
            ("Groups", row(self.groups, self.desk_adds)),
            ("Days", row(*self.days, STRETCH)),
            ("Hours", row(self.hours, self.on_closed_days, STRETCH, remove, add)),
        )
        return column(self.rules, lines, grow=self.rules, gap=12)

    def _kiosks_page(self) -> QLayout:
        self.kiosks = LogTable("Kiosks", {"Kiosk": None} | dict.fromkeys(PROOFS.values(), 170), _kiosk_cells)
        self.name = text_field("Kiosk’s name", limit=editing.MAX_KIOSK_CHARACTERS)
        self.proofs = {proof: QCheckBox(text) for proof, text in PROOFS.items()}
        for proof, box in self.proofs.items():
            box.clicked.connect(partial(self._ask_to_accept, proof))
        self.kiosks.selectionModel().selectionChanged.connect(self._show_kiosk)
        naming = row(self.name, self.add_button("Rename", self._ask_to_rename))
        lines = form(("Name", naming), ("Also", row(*self.proofs.values(), STRETCH, gap=18)), ON_PROOFS)
        return column(self.kiosks, lines, grow=self.kiosks, gap=12)

    def _closed_page(self) -> QLayout:
        self.closures = LogTable("Closed days", {"First day": 240, "Last day": None}, _closure_cells)
        self.first_day, self.last_day = day_field(0, "First day"), day_field(0, "Last day")
        self.first_day.dateChanged.connect(self.last_day.setMinimumDate)
        reopen = self.add_button("Open after all", self._reopen)
        close = self.add_button("Add closed days", self._close_days, role="primary")
        under = row(self.first_day, PlainLabel("to", role="muted"), self.last_day, STRETCH, reopen, close)
        return column(self.closures, under, grow=self.closures, gap=12)

    def refresh(self) -> None:
        gallery = self.gallery
        self.run(lambda _: (editing.known_kiosks(gallery), editing.door_warnings(gallery)), self._show, self.say)

    def _show(self, found: tuple[list[str], list[str]]) -> None:
        (names, warnings), doors = found, doors_of(self.gallery)
        self.rules.show_entries(doors.rules, "" if doors.is_damaged else NO_RULES)
        self.closures.show_entries(editing.closed_spans(doors), "No closed days lie ahead.")
        chosen, typed = max(self.kiosks.currentIndex().row(), 0), self.kiosk.currentText()
        self.kiosks.show_entries([(name, *(doors.accepts(name, proof) for proof in PROOFS)) for name in names], "")
        self.kiosks.selectRow(min(chosen, len(names) - 1))
        self.kiosk.clear()
        self.kiosk.addItems([EVERY_KIOSK, *names])
        self.kiosk.setCurrentText(typed or EVERY_KIOSK)
        self.warnings.say("\n".join(warnings[:MAX_WARNINGS]), "warning")

    def _ask(self, title: str, text: str, answer: str, work: Callable[[], None]) -> None:
        self.confirm(title, text, answer, partial(self.save, work, SAVED))

    def _add_rule(self) -> None:
        kiosk, groups = self.kiosk.currentText().strip(), self.groups.text().strip()
        days = tuple(number for number, box in enumerate(self.days) if box.isChecked())
        hours, who = typed_hours(self.hours.text()), (groups,) if groups else ()
        ticks = self.on_closed_days.isChecked(), self.desk_adds.isChecked()
        rule = Rule("" if kiosk == EVERY_KIOSK else kiosk, who, days, *hours, *ticks)
        self.save(partial(editing.add_rule, self.gallery, rule), SAVED)

    def _remove_rule(self) -> None:
        rule = self.rules.require_entry("Select the rule to remove.")
        text = "; ".join(rule.in_words) + f". {editing.LAST_RULE}" * (len(self.rules.log.entries) == 1)
        self._ask("Remove this rule?", text, "Remove", partial(editing.remove_rule, self.gallery, rule))

    def _show_kiosk(self) -> None:
        if (kiosk := self.kiosks.entry) is not None:
            self.name.setText(kiosk[0])
            for box, accepted in zip(self.proofs.values(), kiosk[1:], strict=True):
                box.setChecked(accepted)

    def _ask_to_rename(self) -> None:
        if (kiosk := self.kiosks.entry) is not None:
            names = self.gallery, kiosk[0], self.name.text()

            def ask(warning: str) -> None:
                text = f"{warning} {editing.RENAMING}".strip()
                self._ask(f"Rename {kiosk[0]}?", text, "Rename", partial(editing.rename_kiosk, *names))

            self.run(lambda _: editing.joining_warning(*names), ask, self.say)

    def _ask_to_accept(self, proof: str, _checked: bool = False) -> None:
        """Save a click on a proof's box, asking first if it lets more people in. The box shows only what is saved."""
        kiosk, accepted = self.kiosks.entry, self.proofs[proof].isChecked()
        self.proofs[proof].setChecked(not accepted)
        if kiosk is not None:
            save = partial(editing.set_accepted, self.gallery, kiosk[0], proof, accepted=accepted)
            if accepted:
                self._ask(f"Let a {proof} admit at {kiosk[0]}?", RISKS[proof], "Allow", save)
            else:
                self.save(save, SAVED)

    def _close_days(self) -> None:
        first, last = (date(*field.date().getDate()) for field in (self.first_day, self.last_day))
        self.save(partial(editing.set_closed, self.gallery, first, last, closed=True), SAVED)

    def _reopen(self) -> None:
        span = self.closures.require_entry("Select the days to open.")
        self.save(partial(editing.set_closed, self.gallery, *span, closed=False), SAVED)


def _kiosk_cells(kiosk: tuple[str, *tuple[bool, ...]]) -> list[str]:
    return [kiosk[0], *("Yes" if accepted else "No" for accepted in kiosk[1:])]


def _closure_cells(span: tuple[date, date]) -> list[str]:
    return [f"{short_day(day)} {day.year}" for day in span]
