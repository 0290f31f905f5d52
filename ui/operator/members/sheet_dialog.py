"""The preview of a member sheet, in which the meanings of its columns are corrected before it is imported."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QGridLayout, QScrollArea

from core.enrolment.files import FileEnrolment
from core.gallery import Consent
from core.members.account import RowResult, account
from core.members.importing import MemberImport
from core.members.listing import MemberList
from core.members.sheet.columns import Meaning
from core.members.sheet.people import MemberSheet
from ui.operator.desk import Desk
from ui.operator.members.import_dialog import ImportDialog
from ui.operator.panels.camera.enrol import notice_box
from ui.widgets.dialogs import Question, choose_paths
from ui.widgets.layout import STRETCH, button, column, holding, row
from ui.widgets.text import ElidedLabel, PlainLabel
from ui.workers.jobs import Job

MEANINGS = {
    Meaning.UNUSED: "Not used",
    Meaning.NAME: "Name",
    Meaning.FIRST_NAME: "First name",
    Meaning.LAST_NAME: "Last name",
    Meaning.REF: "Ref",
    Meaning.PHOTO: "Photo",
    Meaning.GROUPS: "Groups",
    Meaning.UNTIL: "Member until",
    Meaning.SUSPENDED: "Suspended",
}
COLUMN_PX = 128


class SheetDialog(ImportDialog):
    def __init__(self, desk: Desk, files: FileEnrolment, sheet: MemberSheet) -> None:
        text = "People who are here already are known by their ref, and updated. An empty cell changes nothing."
        super().__init__(desk, files, f"Import {sheet.table.path.name}", text)
        self._sheet, self._notice = sheet, desk.gallery.settings.consent_notice
        self._listing: MemberList | None = None
        self.meanings = [self._meaning_box(place) for place in range(len(sheet.table.header))]
        self.unused, self.folder = ElidedLabel(role="small"), ElidedLabel(role="muted")
        self.choose_folder = button("Choose…", self._choose_folder, tip="The folder that holds the photos")
        self.attest = QCheckBox("I attest that everyone with a photo has agreed to the consent notice")
        self._consent = holding(row(self.attest, button("Read it", self._show_notice, role="link"), STRETCH))
        photos = row(PlainLabel("Photos"), self.folder, self.choose_folder, grow=self.folder, gap=12)
        self._choices = holding(column(self._columns(), self.unused, photos))
        self.body.insertWidget(0, self._choices)
        self.body.addWidget(self._consent)
        self.buttons["Import"].clicked.connect(self._import)
        self.attest.toggled.connect(self._allow_import)
        self._preview(sheet)

    def use_photo_folder(self, paths: list[Path]) -> None:
        self._preview(replace(self._sheet, photo_folder=paths[0]))

    def _meaning_box(self, place: int) -> QComboBox:
        box = QComboBox(maxVisibleItems=len(MEANINGS))
        box.addItems(list(MEANINGS.values()))
        box.setAccessibleName(f"Meaning of {self._sheet.table.header[place] or f'column {place + 1}'}")
        box.setFixedWidth(COLUMN_PX)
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
        area, columns = QScrollArea(widgetResizable=True), holding(grid)
        area.setWidget(columns)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFixedHeight(columns.sizeHint().height() + 12)
        return area

    def _choose_folder(self) -> None:
        choose_paths(self, "The folder of the photos", self.use_photo_folder, mode=QFileDialog.FileMode.Directory)

    def _show_notice(self) -> None:
        Question(self, "Consent notice", "It is recorded with each face.", body=notice_box(self._notice)).open()

    def _preview(self, sheet: MemberSheet) -> None:
        self._sheet, self._listing = sheet, None
        for box, meaning in zip(self.meanings, sheet.meanings, strict=True):
            box.setCurrentText(MEANINGS[meaning])
        self.unused.setText(f"Not used: {', '.join(sheet.unused)}." if sheet.unused else "Every column is used.")
        self.folder.setText(str(sheet.photo_folder or "Beside the sheet, or in a folder there called photos"))
        self._allow_import()

        def foresee(_job: Job) -> tuple[MemberList, list[RowResult]]:
            listing = sheet.listing()
            return listing, account(listing, MemberImport(self._files, listing).preview())

        self.run(foresee, self._show_preview, partial(self.account.show_rows, (), ""), key=f"preview {id(self)}")

    def _show_preview(self, foreseen: tuple[MemberList, list[RowResult]]) -> None:
        self._listing, rows = foreseen
        self.account.show_rows(rows, "Preview of")
        self.say("Nothing is stored yet. Faces are checked as they are imported.", "muted")
        self._allow_import()

    def _allow_import(self) -> None:
        has_photos = self._listing is not None and any(listed.files for listed in self._listing.people)
        self._consent.setVisible(has_photos)
        self.buttons["Import"].setEnabled(self._listing is not None and (self.attest.isChecked() or not has_photos))

    def _import(self) -> None:
        assert self._listing is not None
        self._consent.hide()
        self._choices.hide()
        self._choices.deleteLater()  # its examples hold a name
        self.start(self._listing, Consent.given(self._desk.gallery.settings, attested=True, notice=self._notice))
