"""Attendance at the desk: who is here, the latest visits, calls for help, checking in and out, and the roll call."""

import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog

from core.attendance.checking import log_by_hand
from core.attendance.help_calls import HelpCall, HelpCalls
from core.attendance.roll_call import RollCall
from core.attendance.today import Today, read_today
from core.gallery import Person, Visit
from core.gallery.logs import Direction
from core.members.record import standing
from core.runtime.outputs import write_output
from ui.operator.attendance.roll_call import print_roll_call, roll_call_pdf
from ui.operator.attendance.roll_call_dialog import RollCallDialog
from ui.operator.desk import Action, Desk
from ui.operator.directory import POLL_GAP_MS
from ui.operator.panels.attendance.today import ROLL_CALL_KEY
from ui.widgets.timers import delayed
from ui.workers.jobs import Job

TODAY_GAP_MS = 1000
LATEST_VISITS = 30  # more than the tallest screen shows
UNCHANGED_S = 30  # read again this often even if nothing is written, since stays expire and days end


class Attending(Action):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._panel, self._calls = desk.window.today, HelpCalls(desk.gallery)
        self._read_at: tuple[int, float] | None = None
        self._timer = delayed(self, TODAY_GAP_MS, self._poll)
        self._roll_call = RollCall()
        self._poll()
        # This reads only memory, which the directory refreshes at the same interval.
        desk.every(POLL_GAP_MS, lambda: self.window.help.show_calls(self._calls.waiting()))
        desk.directory.removed.connect(self._forget)
        self.window.help.answered.connect(self._answer)
        self.window.person.on_click(self.window.person.check_in, lambda person: self.run(self._check_in(person)))
        self.window.person.person_changed.connect(self._read_last_visit)
        self._panel.check_out.clicked.connect(self._check_out)
        self._panel.roll_call.clicked.connect(self._open_roll_call)
        QShortcut(QKeySequence(ROLL_CALL_KEY), self.window).activated.connect(self._choose_printer)

    def _poll(self) -> None:
        self.jobs.run(self._read_if_changed, self._show, failed=self._show_fault)

    def _read_if_changed(self, _job: Job) -> Today | None:
        before, self._read_at = self._read_at, None
        now = self.gallery.sequence(), time.time() // UNCHANGED_S
        today = None if now == before else read_today(self.gallery)
        self._read_at = now
        return today

    def _show(self, today: Today | None) -> None:
        self._timer.start()
        if today is not None:
            self._show_today(today)
            self._read_visits()

    def _show_fault(self, _message: str) -> None:
        """Marks the list as out of date. The cause has its own notice."""
        self._timer.start()
        self._panel.show_fault()

    def _read_visits(self) -> None:
        """Reads the last and the latest visits again. Faults are ignored, since an outage has its own notice."""
        self._read_last_visit()
        read = partial(self.gallery.visits.read, limit=LATEST_VISITS)
        self.jobs.run(lambda _: read(), self._show_latest, failed=lambda _: None, key="latest visits")

    def _read_last_visit(self) -> None:
        self.jobs.cancel("last visit")
        if (person := self.window.person.person) is not None:
            read = partial(self.gallery.visits.read, person=person, limit=1)
            self.jobs.run(lambda _: read(), self.window.person.show_last_visit, failed=lambda _: None, key="last visit")

    def _forget(self) -> None:
        self._show_latest(self.window.latest.table.log.entries)
        if self._panel.today is not None:
            self._show_today(self._panel.today)

    def _show_today(self, today: Today) -> None:
        people = self.gallery.everyone
        lists = ([each for each in listed if not each.person or each.person.id in people] for listed in today[1:])
        self._panel.show_today(Today(today.at, *lists))

    def _show_latest(self, visits: Sequence[Visit]) -> None:
        shown = [each for each in visits if not each.person or self.gallery.person(each.person.id)]
        self.window.latest.table.show_entries(shown, "No visits yet.")

    def _answer(self, call: HelpCall) -> None:
        """Clears a call for help, and opens the caller's record if they are known."""
        self.jobs.run(lambda _: self._calls.clear(call.id))
        if call.person is not None:
            self.window.people.table.chosen.emit(call.person.id)

    async def _check_in(self, person: Person) -> None:
        if not person.may_enter:
            text = f"{standing(person)}, so a kiosk would not let them in."
            await self.answer_to(f"Check in {person.name}?", text, {"Check in anyway": ""}, [person.id])
        _, is_new = await self.in_background(lambda: log_by_hand(self.gallery, person, Direction.IN, None))
        self.desk.announce(f"{person.name} {'is' if is_new else 'was already'} checked in.")
        self._read_visits()

    def _check_out(self) -> None:
        if (attendee := self._panel.table.entry) is not None:
            self.jobs.run(
                lambda _: log_by_hand(self.gallery, attendee.who, Direction.OUT, None),
                lambda logged: self.desk.announce(f"{logged[0].name} is checked out."),
            )

    def _open_roll_call(self) -> None:
        for earlier in self.window.findChildren(RollCallDialog):
            earlier.close()
        self._roll_call.resume()
        dialog = RollCallDialog(self.desk, self._roll_call, self._choose_printer)
        self._panel.listed.connect(dialog.show_today)
        if self._panel.today is not None:
            dialog.show_today(self._panel.today)
        dialog.show()

    def _choose_printer(self) -> None:
        if self._panel.today is None:
            self.desk.notices.fault("There is no roll call yet, as the visits have not been read.")
            return
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName("Roll call")
        dialog = QPrintDialog(printer, self.window)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.finished.connect(lambda accepted: self._print(printer) if accepted else None)
        QDialog.open(dialog)  # PySide offers only the form that takes a slot's name

    def _print(self, printer: QPrinter) -> None:
        today, site = self._panel.today, self.gallery.settings.site_name

        def work(_job: Job) -> None:
            assert today is not None
            if file := printer.outputFileName():
                write_output(Path(file), roll_call_pdf(today, site, printer.pageLayout()), replace=True)
            else:
                print_roll_call(today, site, printer)
            self.gallery.record_act("print roll call", detail=f"here: {len(today.here)}")

        self.jobs.run(work, lambda _: self.desk.announce("The roll call is printed."))
