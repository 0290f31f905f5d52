"""Setting up the daily backup, or choosing to go without."""

from PySide6.QtWidgets import QFileDialog, QLineEdit

from core.errors import SidelongError
from core.gallery import go_without_backups, set_up_backups
from core.runtime.home import full_path, offered_backup_folder
from ui.operator.desk import Desk
from ui.widgets.dialogs import Choice, Question, choose_paths
from ui.widgets.layout import button, holding, row
from ui.widgets.secret import NewSecret
from ui.widgets.task_dialog import TaskDialog, form

ABOUT = (
    "The gallery is encrypted with a key that only this computer has. With a daily backup and its passphrase, any "
    "computer can bring everyone back."
)
RISK = (
    "If this computer, its disk or its key is lost, everyone must be enrolled again and the visit log is gone. The "
    "choice is audited, and can be changed in Settings."
)


class FolderField(QLineEdit):
    """The backup folder, typed or chosen. `line` is its row in a form."""

    def __init__(self, folder: str) -> None:
        super().__init__(folder, placeholderText="No daily backup", clearButtonEnabled=True)
        self.setAccessibleName("Backup folder")
        self.line = "Folder", row(self, button("Choose…", self._choose))

    def _choose(self) -> None:
        mode = QFileDialog.FileMode.Directory
        choose_paths(self.window(), "Backup folder", lambda paths: self.setText(str(paths[0])), mode=mode)


class BackupsDialog(TaskDialog):
    """Asks for a folder and a passphrase. Closing it decides nothing."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window, desk.jobs, "Keep a backup", ABOUT)
        self._gallery = desk.gallery
        self.folder, self.passphrase = FolderField(str(offered_backup_folder())), NewSecret.passphrase()
        fields = form(
            self.folder.line,
            "Another drive or a network folder also outlasts this computer’s disk.",
            *self.passphrase.lines,
            "It cannot be recovered, so keep it away from this computer.",
        )
        without = self.add_button("Go without…", self._confirm_going_without)
        start = self.add_button("Back up daily", self._set_up, role="primary")
        self.lay_out(holding(fields), without, start)
        start.setDefault(True)
        self.passphrase.first.setFocus()
        self.resize(680, 360)

    def _set_up(self) -> None:
        try:
            if not (folder := self.folder.text().strip()):
                raise SidelongError("Choose a folder for the backups.")
            path, passphrase = full_path(folder), self.passphrase.text()
        except SidelongError as error:
            self.say(str(error))
            return
        self.change(lambda _: set_up_backups(self._gallery, path, passphrase), lambda _: self.accept(), "Saving…")

    def _confirm_going_without(self) -> None:
        def go_without() -> None:
            self.change(lambda _: go_without_backups(self._gallery), lambda _: self.accept(), "Saving…")

        Question(self, "Go without backups?", RISK, [Choice("Go without", go_without, "danger")]).open()
