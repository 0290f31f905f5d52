"""Exporting and importing archives."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QListWidget

from core.errors import SidelongError
from core.gallery import Person, export_archive, import_archive
from core.gallery.archives.exporting import Exported
from core.gallery.archives.importing import ErasedPerson, Imported
from core.runtime.home import full_path
from ui.operator.custody.picker import PersonPicker
from ui.operator.desk import ANYONE, Desk, DeskDialog
from ui.operator.wording import counted, moment
from ui.widgets.dialogs import Choice, Question, choose_new_file, file_kinds
from ui.widgets.fields import NewSecret, PathField, drop_down, hidden_field
from ui.widgets.layout import STRETCH, as_widget, button, column, form, row, tabbed
from ui.widgets.task_dialog import Answers, Outcome
from ui.workers.jobs import Job

ABOUT = "An archive is encrypted with a passphrase. It is the backup, and the way to a new machine."
BRINGING_BACK = (
    "Select only those who were erased by mistake: someone who asked to be erased must stay so. They come back as the "
    "archive has them, and each is audited."
)
SUFFIX = ".sidelong"


class ArchivesDialog(DeskDialog):
    """Exports and imports. Closing stops the work: an export leaves no file, and an import keeps what it has read."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Archives", ABOUT)
        self.who = drop_down("Who", ["Everyone, with the logs and settings", "One person, with their visits"])
        self.picker, self.new_passphrase = PersonPicker(desk), NewSecret.passphrase()
        self._export_page = form(
            ("Who", self.who),
            ("", self.picker),
            *self.new_passphrase.lines,
            "Nothing can open the archive without it. Keep it apart from the file.",
        )
        self.file = PathField("Archive", "Import an archive", file_kinds("Archives", [SUFFIX]))
        self.passphrase, self.only = hidden_field(), QLineEdit(placeholderText="Everyone in the archive")
        self.salvage = QCheckBox("Salvage: if the archive is damaged, take what is whole in it")
        import_page = form(
            ("Archive", self.file.with_button),
            "An export or a daily backup. People who are here stay as they are, unless it records their erasure.",
            ("Passphrase", self.passphrase),
            ("Only", self.only),
            "A name, ref or id. People who were erased are left out, and you can then choose whom to bring back.",
            ("", self.salvage),
        )
        self.tabs = tabbed("Archives", {"Export": self._export_page, "Import": import_page}, gap=16)
        answers: Answers = {"Close": self.reject, "Export…": self._choose_target, "Import": self._import}
        self.lay_out(self.tabs, answers, primary=["Export…", "Import"])
        self.resize(680, 560)
        self.tabs.currentChanged.connect(self._arrange)
        self.who.currentIndexChanged.connect(self._arrange)
        for text in self.outcome, self.only:
            desk.forget_on_erasure(text, ANYONE)
        self._arrange()

    def _arrange(self) -> None:
        if self.buttons["Import"].isEnabled():  # no work is under way
            self.say("")
        self._export_page.setRowVisible(self.picker, self.who.currentIndex() == 1)
        for tab, text in enumerate(("Export…", "Import")):
            self.buttons[text].setVisible(tab == self.tabs.currentIndex())
            self.buttons[text].setDefault(tab == self.tabs.currentIndex())

    def _choose_target(self) -> None:
        only = self.picker.table.person if self.who.currentIndex() == 1 else None
        if self.who.currentIndex() == 1 and only is None:
            raise SidelongError("Choose the person to export.")
        name = f"{'people' if only is None else only.id}-{date.today()}{SUFFIX}"
        choose_new_file(self, "Export an archive", name, partial(self._export, self.new_passphrase.text(), only))

    def _export(self, passphrase: str, only: Person | None, path: Path) -> None:
        def confirm(exported: Exported) -> None:
            self.new_passphrase.clear()
            self._report(f"Exported {counted(exported.people, 'person', 'people')} to {path}.", exported.problems)

        export = partial(export_archive, self.gallery, path, passphrase, only=only)
        self._run_until_closed(lambda job: export(progress=job.report), confirm, "Exporting…")

    def _import(self) -> None:
        if not (file := self.file.text().strip()):
            raise SidelongError("Choose the archive to import.")
        path, salvage = full_path(file), self.salvage.isChecked()
        bring = partial(import_archive, self.gallery, path, self.passphrase.text(), salvage=salvage)

        def run(only: Sequence[str] | None) -> None:
            self._run_until_closed(lambda job: bring(only=only, progress=job.report), confirm, "Importing…")

        def confirm(imported: Imported) -> None:
            self.passphrase.clear()
            self._report(imported.summary, imported.problems)
            if imported.needs_attention:
                self.say(self.outcome.text(), "warning")
            if imported.erased:
                self._ask_whom_to_bring_back(imported.erased, run)

        run([who] if (who := self.only.text().strip()) else None)

    def _ask_whom_to_bring_back(self, erased: Sequence[ErasedPerson], restore: Callable[[list[str]], None]) -> None:
        """`restore` gets the ids of those who are chosen. People who were erased together are listed together."""
        ordered = sorted(erased, key=lambda each: each.erased_at, reverse=True)
        lines = QListWidget()
        lines.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        lines.setUniformItemSizes(True)
        lines.setAccessibleName("Erased people")
        lines.addItems([f"{person.label}, erased {moment(erased_at)}" for person, erased_at in ordered])
        choice = Choice("Bring back", lambda: restore([ordered[it.row()].person.id for it in lines.selectedIndexes()]))
        body = as_widget(column(lines, row(button("Select all", lines.selectAll), STRETCH)))
        title = f"The archive has {counted(len(ordered), 'erased person', 'erased people')}"
        question = Question(self, title, BRINGING_BACK, [choice], body=body)
        answer = question.buttons[choice.text]
        answer.setEnabled(False)
        lines.itemSelectionChanged.connect(lambda: answer.setEnabled(bool(lines.selectedIndexes())))
        question.open()

    def _run_until_closed(self, work: Callable[[Job], Outcome], done: Callable[[Outcome], object], doing: str) -> None:
        job = self.change(work, done, f"{doing} Closing stops it.")
        self.finished.connect(lambda: job.cancel())

    def _report(self, summary: str, problems: list[str]) -> None:
        self.say(" ".join([summary, *problems]), "warning" if problems else "good")
