"""Checking someone in or out by hand, now or at a time that the kiosk missed."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QLineEdit

from core.attendance.checking import log_by_hand
from core.attendance.hours import Hours
from core.attendance.local_time import TIME_FORMS, day_of
from core.attendance.stays import Stay
from core.gallery import Visit
from core.gallery.logs import Direction
from ui.operator.custody.picker import PersonPicker
from ui.operator.desk import DeskDialog
from ui.operator.wording import moment
from ui.widgets.fields import text_field
from ui.widgets.layout import Card, column, row
from ui.widgets.text import PlainLabel

WIDTH_PX = 270


class ByHand(Card):
    def __init__(self, dialog: DeskDialog) -> None:
        super().__init__()
        self._dialog, self.picker = dialog, PersonPicker(dialog.desk)
        self._offered_stays: list[Stay] = []  # one day's, of the flagged row whose person is marked
        self.picker.table.setAccessibleName("Person to check in or out")
        self.guest = text_field("Guest’s name", "Or a guest’s name")
        self.when = QLineEdit(placeholderText="Now", clearButtonEnabled=True)
        self.when.setAccessibleName("When")
        self.when.setAccessibleDescription(TIME_FORMS)
        check_in = dialog.add_button("Check in", partial(self._log, Direction.IN), role="primary")
        check_out = dialog.add_button("Check out", partial(self._log, Direction.OUT), role="primary")
        examples = f"Such as 17:30, or {date.today()} 17:30"
        heading, forms = PlainLabel("By hand", role="heading"), PlainLabel(examples, role="small")
        timing = row(PlainLabel("When", role="muted"), self.when)
        answers = row(check_in, check_out)
        self.setLayout(column(heading, self.picker, self.guest, timing, forms, answers, grow=self.picker, margin=12))
        self.setFixedWidth(WIDTH_PX)
        self.picker.search.returnPressed.connect(check_in.click)
        self.guest.returnPressed.connect(check_in.click)
        # Choosing a member clears the guest's name, and typing a guest's name clears the member.
        self.guest.textChanged.connect(lambda text: self._unmark() if text else None)
        self.picker.table.chosen.connect(self.guest.clear)
        self.picker.search.textEdited.connect(self.guest.clear)
        for another in self.picker.table.chosen, self.picker.search.textEdited, self.guest.textEdited:
            another.connect(self._withdraw_offer)
        self.when.textEdited.connect(lambda text: None if text else self._withdraw_offer())

    @property
    def _offered_day(self) -> date | None:
        return day_of(self._offered_stays[0].start_s) if self._offered_stays else None

    def offer_correction(self, row: Hours | None) -> None:
        """Fills in the person and the day of a flagged row, leaving the time for the operator to type."""
        if row is not None and self._offered_day is not None:
            self._withdraw_offer()
            self._unmark()
        if row is not None and row.unconfirmed:
            self._dialog.say("The kiosk guessed this check-out. Remove it in the log, and add what happened.", "muted")
        elif row is not None and row.flagged:
            stay = next(stay for stay in row.stays if None in stay)
            self.guest.clear()
            self.picker.search.clear()
            self.picker.table.mark(row.person)
            self._offered_stays = [each for each in row.stays if day_of(each.start_s) == day_of(stay.start_s)]
            self.when.setText(f"{self._offered_day} ")
            missing = "out" if stay.out_s is None else "in"
            self._dialog.say(f"At When, add the time and check the day. Then press Check {missing}.", "muted")

    def _withdraw_offer(self) -> None:
        if self._offered_day is not None:
            if self.when.text().strip() == str(self._offered_day):  # what the operator typed stays
                self.when.clear()
            self._offered_stays = []
            self._dialog.say("")

    def _unmark(self) -> None:
        self.picker.search.clear()
        self.picker.table.mark(None)

    def _log(self, direction: Direction) -> None:
        who, when = self.guest.text().strip() or self.picker.table.person, self.when.text().strip() or None
        if when and self._offered_day and len(when) <= len("HH:MM:SS"):  # Tab selects the day, and typing replaces it
            when = f"{self._offered_day} {when}"
        if who is None:
            self._dialog.say(f"Choose the person to check {direction}, or type a guest’s name.")
        else:
            stays, gallery = self._offered_stays, self._dialog.gallery
            self._dialog.change(lambda _: log_by_hand(gallery, who, direction, when, completing=stays), self._confirm)

    def _confirm(self, logged: tuple[Visit, bool]) -> None:
        visit, is_new = logged
        state = "is" if is_new else "was already"
        self._dialog.say(f"{visit.name} {state} checked {visit.direction}: {moment(visit.at)}.", "good")
        self._offered_stays = []
        self._unmark()
        for field in self.guest, self.when:
            field.clear()
        self._dialog.refresh()
