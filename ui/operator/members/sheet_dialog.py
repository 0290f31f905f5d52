"""The preview of a member sheet, in which the meanings of its columns are corrected before it is imported."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QScrollArea

from core.enrolment.files import FileEnrolment
from core.gallery import Consent
from core.members.account import RowOutcome, RowResult, account
from core.members.importing import MemberImport
from core.members.listing import Answer, MemberList
from core.members.sheet.columns import Meaning
from core.members.sheet.people import MemberSheet
from ui.operator.desk import Desk
from ui.operator.members.import_dialog import ANSWERS, ImportDialog
from ui.operator.wording import counted
from ui.widgets.dialogs import FOLDER, Question, choose_path
from ui.widgets.fields import drop_down, notice_box
from ui.widgets.layout import STRETCH, as_widget, button, column, row
from ui.widgets.text import ElidedLabel, PlainLabel
from ui.workers.jobs import Job

MEANINGS = {
    Meaning.UNUSED: "Not used",
    Meaning.NAME: "Name",
    Meaning.FIRST_NAME: "First name",
    Meaning.LAST_NAME: "Last name",
    Meaning.REF: "Ref",
    Meaning.BADGE: "Badge",
    Meaning.PHOTO: "Photo",
    Meaning.GROUPS: "Groups",
    Meaning.UNTIL: "Member until",
    Meaning.SUSPENDED: "Status",
    Meaning.CONSENT: "Consent",
}
MAX_OWN_STATUSES = 30  # with more, the column is not one of statuses
STATUSES_PX = 48
COLUMN_PX = 128


class SheetDialog(ImportDialog):
    def __init__(self, desk: Desk, files: FileEnrolment, sheet: MemberSheet) -> None:
        text = "People who are here already are known by their ref, and updated. An empty cell changes nothing."
        super().__init__(desk, files, f"Import {sheet.table.path.name}", text)
        self._sheet, self._notice = sheet, desk.gallery.settings.consent_notice
        self._listing: MemberList | None = None
        self._answers: dict[int | None, Answer | None] = {}  # by row
        self.statuses: dict[str, QComboBox] = {}
        self._status_area = QScrollArea(widgetResizable=True)
        self._status_area.setFixedHeight(STATUSES_PX)
        self.accept_renames = button("Tick all the others as renamed", self._accept_renames, role="link")
        self.meanings = [self._meaning_box(place) for place in range(len(sheet.table.header))]
        self.unused, self.folder = ElidedLabel(role="small"), ElidedLabel(role="muted")
        choose = partial(choose_path, self, "The folder of the photos", self.use_photo_folder, FOLDER)
        self.choose_folder = button("Choose…", choose, tip="The folder that holds the photos")
        self.attest = QCheckBox("I attest that everyone with a photo has agreed to the consent notice")
        self._consent = as_widget(row(self.attest, button("Read it", self._show_notice, role="link"), STRETCH))
        photos = row(PlainLabel("Photos"), self.folder, self.choose_folder, grow=self.folder, gap=12)
        self._choices = as_widget(column(self._columns(), self.unused, self._status_area, photos))
        self.body.insertWidget(0, self._choices)
        self.body.addLayout(row(self._consent, STRETCH, self.accept_renames))
        self._consent.hide()
        self.accept_renames.hide()
        self.account.table.log.is_ticked = self._is_ticked
        self.account.table.log.ticked.connect(self._take_tick)
        self.buttons["Import"].clicked.connect(self._import)
        self.attest.toggled.connect(self._allow_import)
        self._preview(sheet)

    def use_photo_folder(self, folder: Path) -> None:
        self._preview(replace(self._sheet, photo_folder=folder))

    def _meaning_box(self, place: int) -> QComboBox:
        box = drop_down(f"Meaning of {self._sheet.table.header[place] or f'column {place + 1}'}", MEANINGS)
        box.setMaxVisibleItems(len(MEANINGS))
        box.activated.connect(lambda chosen: self._preview(self._sheet.meaning_at(place, list(MEANINGS)[chosen])))
        return box

    def _columns(self) -> QScrollArea:
        grid, table = QGridLayout(), self._sheet.table
        grid.setVerticalSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        for place, (heading, box) in enumerate(zip(table.header, self.meanings, strict=True)):
            example = next((record.cells[place] for record in table.records if record.cells[place]), "")
            for line, widget in enumerate([ElidedLabel(heading), ElidedLabel(example, role="small"), box]):
                widget.setFixedWidth(COLUMN_PX)
                grid.addWidget(widget, line, place)
        grid.setColumnStretch(len(self.meanings), 1)
        area, columns = QScrollArea(widgetResizable=True), as_widget(grid)
        area.setWidget(columns)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedHeight(columns.sizeHint().height() + 12)
        return area

    def _show_notice(self) -> None:
        Question(self, "Consent notice", "It is recorded with each face.", body=notice_box(self._notice)).open()

    def _list_statuses(self) -> None:
        """Offers a choice of Active or Suspended for each status word that Sidelong does not know."""
        words = self._sheet.own_statuses[:MAX_OWN_STATUSES]
        if words != list(self.statuses):
            self.statuses = {word: self._status_box(word) for word in words}
            labelled = [each for word, box in self.statuses.items() for each in (PlainLabel(f"{word[:30]}:"), box)]
            self._status_area.setWidget(as_widget(row(*labelled, STRETCH)))
        self._status_area.setVisible(bool(words))

    def _status_box(self, word: str) -> QComboBox:
        def choose(chosen: int) -> None:
            self._preview(replace(self._sheet, statuses={**self._sheet.statuses, word.casefold(): bool(chosen)}))

        box = drop_down(f"Meaning of the status {word}", ["Active", "Suspended"])
        box.setPlaceholderText("Means…")
        box.setCurrentIndex(self._sheet.statuses.get(word.casefold(), -1))
        box.activated.connect(choose)
        return box

    def _is_ticked(self, result: RowResult, heading: str) -> bool | None:
        answer = ANSWERS.get(heading)
        return self._answers.get(result.row) is answer if answer in result.answers else None

    def _take_tick(self, result: RowResult, heading: str, is_ticked: bool) -> None:
        self._answers[result.row] = ANSWERS[heading] if is_ticked else None
        self._preview(self._sheet)

    def _accept_renames(self) -> None:
        unanswered = [each for each in self.account.rows if self._answers.get(each.row) is None]
        self._answers |= {each.row: Answer.RENAMED for each in unanswered if Answer.RENAMED in each.answers}
        self._preview(self._sheet)

    def _preview(self, sheet: MemberSheet) -> None:
        if sheet.meanings != self._sheet.meanings:  # the answers were about other names and refs
            self._answers = {}
        self._sheet, self._listing, answers = sheet, None, dict(self._answers)
        for box, meaning in zip(self.meanings, sheet.meanings, strict=True):
            box.setCurrentText(MEANINGS[meaning])
        self.unused.setText(f"Not used: {', '.join(sheet.unused)}." if sheet.unused else "Every column is used.")
        self.folder.setText(str(sheet.photo_folder or "Beside the sheet, or in a folder there called photos"))
        self._list_statuses()
        self._allow_import()

        def preview_rows(_job: Job) -> tuple[MemberList, list[RowResult]]:
            listing = sheet.listing().answered(lambda listed: answers.get(listed.lines[0]))
            return listing, account(listing, MemberImport(self._files, listing).preview())

        self.run(preview_rows, self._show_preview, partial(self.account.show_rows, (), ""), key=f"preview {id(self)}")

    def _show_preview(self, previewed: tuple[MemberList, list[RowResult]]) -> None:
        self._listing, rows = previewed
        asked = [each for each in rows if each.answers]
        self.account.show_rows(rows, "Preview of")
        self.account.offer_answers({answer for each in asked for answer in each.answers})
        self.accept_renames.setVisible(sum(Answer.RENAMED in each.answers for each in asked) > 1)
        if unanswered := sum(each.outcome is RowOutcome.HELD for each in asked):
            self.account.only_attention.setChecked(True)
            self.say(f"{counted(unanswered, 'held row')} will be left out unless you tick an answer.", "warning")
        else:
            self.say("Nothing is stored yet. Faces are checked as they are imported.", "muted")
        self._allow_import()

    def _allow_import(self) -> None:
        if self._listing is not None:
            self._consent.setVisible(self._listing.has_photos)
        is_ready = self._listing is not None and (self.attest.isChecked() or not self._listing.has_photos)
        self.buttons["Import"].setEnabled(is_ready)

    def _import(self) -> None:
        assert self._listing is not None
        for widget in self._consent, self._choices, self.accept_renames:
            widget.hide()
        self._choices.deleteLater()  # its example cells hold a name, which may later be erased
        self.start(self._listing, Consent.given(self.desk.gallery.settings, attested=True, notice=self._notice))
