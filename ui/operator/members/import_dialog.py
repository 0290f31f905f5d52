"""The dialog that runs an import, and then lists what happened to each row."""

import os
import re
from collections.abc import Collection, Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCheckBox, QWidget

from core.enrolment.files import FileEnrolment
from core.gallery import Consent
from core.members.account import Result, RowResult, account, summary
from core.members.importing import MemberImport
from core.members.listing import Answer, MemberList
from ui.operator.desk import Desk, DeskDialog
from ui.operator.panels.log_table import LogTable
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

ANSWERS = {"Renamed": Answer.RENAMED, "Someone new": Answer.SOMEONE_NEW}  # by the heading of their tick boxes
COLUMNS_PX = {"Row": 56, "Name": 190, "Ref": 90, "Result": 120, "Details": None} | dict.fromkeys(ANSWERS, 110)
FOLDERS = re.compile(rf"^[^:]*(:\\)?[^:]*{re.escape(os.sep)}(?=[^:]*: )")  # the folders in a remark's leading path


class AccountView(QWidget):
    """A table of each row's outcome, actual or previewed. The selected row's details are shown in full below it."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.rows: Sequence[RowResult] = ()
        self._lead = self._placeholder = ""
        self._erased: set[str] = set()
        self.summary, self.details = PlainLabel(role="heading"), PlainLabel(role="small", wrap=True)
        self.only_attention = QCheckBox()
        self.table = LogTable("Rows", COLUMNS_PX, _cells)
        self.details.setFixedHeight(34)
        top = row(self.summary, STRETCH, self.only_attention)
        self.setLayout(column(top, self.table, self.details, grow=self.table))
        self.only_attention.toggled.connect(self._list)
        self.table.selectionModel().currentChanged.connect(self._show_details)
        desk.directory.removed.connect(self._forget)
        self.offer_answers(())
        self._list()

    def show_rows(self, rows: Sequence[RowResult], lead: str, placeholder: str = "") -> None:
        self.rows, self._lead, self._placeholder = _without(rows, self._erased), lead, placeholder
        self._list()

    def _list(self) -> None:
        flagged = [each for each in self.rows if each.needs_attention]
        self.summary.setText(f"{self._lead} {summary(self.rows)}" if self.rows else "")
        self.only_attention.setText(f"Only the {len(flagged):,} to look at (!)")
        self.only_attention.setVisible(bool(flagged))
        shown = flagged if flagged and self.only_attention.isChecked() else self.rows
        self.table.show_entries(shown, self._placeholder)
        self._show_details()

    def offer_answers(self, answers: Collection[Answer]) -> None:
        for heading, answer in ANSWERS.items():
            self.table.setColumnHidden(list(COLUMNS_PX).index(heading), answer not in answers)

    def _show_details(self) -> None:
        index = self.table.currentIndex()
        self.details.setText(" ".join(_remarks(self.table.log.entries[index.row()])) if index.isValid() else "")

    def _forget(self, person_ids: set[str]) -> None:
        self._erased |= person_ids
        self.show_rows(self.rows, self._lead, self._placeholder)


class ImportDialog(DeskDialog):
    """Runs an import and reports each row. Use `show`, so that flagged rows can be put right beside it."""

    def __init__(self, desk: Desk, files: FileEnrolment, title: str, text: str) -> None:
        super().__init__(desk, title, text)
        self._files = files
        self.is_running = self._stopping = False
        self.account = AccountView(desk)
        self.body = column(self.account, grow=self.account)
        self.lay_out(self.body, {"Stop": self._stop, "Close": self.reject, "Import": lambda: None}, primary=["Import"])
        self.buttons["Import"].setDefault(False)  # a stray Enter must not start an import
        self.buttons["Stop"].hide()
        self.finished.connect(self._stop)
        self.resize((desk.window.size() * 0.8).expandedTo(QSize(1040, 680)))

    def start(self, listing: MemberList, consent: Consent) -> None:
        results = list[Result]()

        def work(job: Job) -> None:
            job.report(0, len(listing.people))
            for result in MemberImport(self._files, listing).run(consent, is_stopped=lambda: self._stopping):
                results.append(result)
                job.report(len(results), len(listing.people))

        def end(fault: str | None) -> None:
            self._set_running(False)
            self.account.show_rows(account(listing, results), "Result of")
            self.account.only_attention.setChecked(True)
            if fault or len(results) < len(listing.people):
                self.say(fault or "Stopped. Import it again to carry on.", "bad" if fault else "warning")
            elif any(result.errors for result in results):
                self.say("Done. Some rows were held or refused, in whole or in part.", "warning")
            else:
                self.say("Done.", "good")

        self._set_running(True)
        self.account.offer_answers(())
        self.say("Importing…", "muted")
        self.run(work, end, end)

    def _set_running(self, is_running: bool) -> None:
        self.is_running = is_running
        self.bar.hide()
        self.buttons["Import"].setEnabled(False)
        self.buttons["Import"].setVisible(is_running)  # it keeps its place, or a double click would land on Stop
        self.buttons["Stop"].setVisible(is_running)
        self.buttons["Close"].setVisible(not is_running)

    def _stop(self) -> None:
        self._stopping = True


def _without(rows: Sequence[RowResult], person_ids: set[str]) -> Sequence[RowResult]:
    """The rows with these people's names removed. Their rows stay, to keep the count."""
    if not (names := {each.name for each in rows if each.person_id in person_ids}):
        return rows
    naming = re.compile("|".join(map(re.escape, names)))

    def cleared(each: RowResult) -> RowResult:
        if each.person_id in person_ids:
            return RowResult(each.row, "", None, each.outcome, None, ["Erased or merged since."])
        errors = [
            "Refused, because of someone who has since been erased." if naming.search(it) else it for it in each.errors
        ]
        return each._replace(errors=errors, notes=[note for note in each.notes if not naming.search(note)])

    return list(map(cleared, rows))


def _remarks(result: RowResult) -> list[str]:
    return [*result.errors, *result.notes, *result.changes]


def _cells(result: RowResult) -> list[str]:
    outcome = f"{result.outcome.capitalize()}{' (!)' if result.needs_attention else ''}"
    details = " ".join(FOLDERS.sub("", remark) for remark in _remarks(result))
    return [str(result.row or ""), result.name, result.ref or "", outcome, details, *[""] * len(ANSWERS)]
