"""Exporting and importing archives."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLineEdit, QTabWidget, QWidget

from core.errors import SidelongError
from core.gallery import Person, export_archive, import_archive
from core.gallery.archives.exporting import Exported
from core.gallery.archives.importing import Imported
from core.runtime.home import full_path
from ui.operator.custody.bringing_back import ask_whom_to_bring_back
from ui.operator.custody.picker import PersonPicker
from ui.operator.custody.saving import choose_new_file
from ui.operator.desk import ANYONE, Desk
from ui.operator.wording import counted
from ui.widgets.dialogs import choose_paths, file_kinds
from ui.widgets.layout import button, holding, row
from ui.widgets.secret import NewSecret, hidden_field
from ui.widgets.task_dialog import TaskDialog, form
from ui.workers.jobs import Job

ABOUT = "An archive is encrypted with a passphrase. It is the backup, and the way to a new machine."
SUFFIX = ".sidelong"


class ArchivesDialog(TaskDialog):
    """Closing it stops the work: an export then leaves no file, and an import keeps those who have arrived."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window, desk.jobs, "Archives", ABOUT)
        self._gallery = desk.gallery
        self._job: Job | None = None
        self.who, self.picker, self.new_passphrase = QComboBox(), PersonPicker(desk), NewSecret.passphrase()
        self.file, self.passphrase = QLineEdit(), hidden_field()
        self.file.setAccessibleName("Archive")
        self.only = QLineEdit(placeholderText="Everyone in the archive")
        self.salvage = QCheckBox("Salvage: if the archive is damaged, take what is whole in it")
        self.tabs = QTabWidget()
        self.tabs.addTab(self._export_page(), "Export")
        self.tabs.addTab(self._import_page(), "Import")
        self.lay_out(
            self.tabs,
            self.add_button("Close", self.reject),
            self.add_button("Export…", self._choose_target, role="primary"),
            self.add_button("Import", self._import, role="primary"),
        )
        self.resize(680, 560)
        self.tabs.currentChanged.connect(self._arrange)
        self.who.currentIndexChanged.connect(self._arrange)
        self.finished.connect(self._stop)
        for text in self.outcome, self.only:
            desk.forget_on_erasure(text, ANYONE)
        self._arrange()

    def _export_page(self) -> QWidget:
        self.who.addItems(["Everyone, with the logs and settings", "One person, with their visits"])
        self._export_form = form(
            ("Who", self.who),
            ("", self.picker),
            *self.new_passphrase.lines,
            "Nothing can open the archive without it. Keep it apart from the file.",
        )
        self._export_form.setContentsMargins(0, 16, 0, 0)
        return holding(self._export_form)

    def _import_page(self) -> QWidget:
        page = form(
            ("Archive", row(self.file, button("Choose…", self._choose_archive))),
            "An export or a daily backup. People who are here stay as they are, unless it records their erasure.",
            ("Passphrase", self.passphrase),
            ("Only", self.only),
            "A name, ref or id. People who were erased are left out, and you can then choose whom to bring back.",
            ("", self.salvage),
        )
        page.setContentsMargins(0, 16, 0, 0)
        return holding(page)

    def _arrange(self) -> None:
        if self.buttons["Import"].isEnabled():  # no work is under way
            self.say("")
        self._export_form.setRowVisible(self.picker, self.who.currentIndex() == 1)
        for tab, text in enumerate(("Export…", "Import")):
            self.buttons[text].setVisible(tab == self.tabs.currentIndex())
            self.buttons[text].setDefault(tab == self.tabs.currentIndex())

    def _choose_target(self) -> None:
        only = self.picker.table.person if self.who.currentIndex() == 1 else None
        try:
            if self.who.currentIndex() == 1 and only is None:
                raise SidelongError("Choose the person to export.")
            passphrase = self.new_passphrase.text()
        except SidelongError as error:
            self.say(str(error))
            return
        name = f"{'people' if only is None else only.id}-{date.today()}{SUFFIX}"
        choose_new_file(self, "Export an archive", name, partial(self._export, passphrase, only))

    def _export(self, passphrase: str, only: Person | None, path: Path) -> None:
        def confirm(exported: Exported) -> None:
            self.new_passphrase.clear()
            self._report(f"Exported {counted(exported.people, 'person', 'people')} to {path}.", exported.problems)

        export = partial(export_archive, self._gallery, path, passphrase, only=only)
        self._job = self.change(lambda job: export(progress=job.report), confirm, "Exporting… Closing stops it.")

    def _choose_archive(self) -> None:
        mode, kinds = QFileDialog.FileMode.ExistingFile, file_kinds("Archives", [SUFFIX])
        choose_paths(self, "Import an archive", lambda paths: self.file.setText(str(paths[0])), mode=mode, kinds=kinds)

    def _import(self) -> None:
        if not (file := self.file.text().strip()):
            self.say("Choose the archive to import.")
            return

        passphrase, salvage = self.passphrase.text(), self.salvage.isChecked()

        def run(only: Sequence[str] | None) -> None:
            bring = partial(import_archive, self._gallery, passphrase=passphrase, only=only, salvage=salvage)
            self._job = self.change(
                lambda job: bring(full_path(file), progress=job.report), confirm, "Importing… Closing stops it."
            )

        def confirm(imported: Imported) -> None:
            self.passphrase.clear()
            self._report(imported.summary, imported.problems)
            if imported.erased or imported.lacks_destinations:
                self.say(self.outcome.text(), "warning")
            if imported.erased:
                ask_whom_to_bring_back(self, imported.erased, run)

        run([who] if (who := self.only.text().strip()) else None)

    def _report(self, summary: str, problems: list[str]) -> None:
        self.say(" ".join([summary, *problems]), "warning" if problems else "good")

    def _stop(self) -> None:
        if self._job is not None:
            self._job.cancel()
