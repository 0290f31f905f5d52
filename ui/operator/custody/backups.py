"""Setting up the daily backup, or choosing to go without."""

from functools import partial

from core.errors import SidelongError
from core.gallery import go_without_backups, set_up_backups
from core.runtime.home import full_path, offered_backup_folder
from ui.operator.desk import Desk, DeskDialog
from ui.widgets.dialogs import FOLDER
from ui.widgets.fields import NewSecret, PathField
from ui.widgets.layout import as_widget, form

ABOUT = (
    "The gallery is encrypted with a key that only this computer has. With a daily backup and its passphrase, any "
    "computer can bring everyone back."
)
RISK = (
    "If this computer, its disk or its key is lost, everyone must be enrolled again and the visit log is gone. The "
    "choice is audited, and can be changed in Settings."
)


def backup_folder_field(folder: str) -> PathField:
    return PathField("Backup folder", "Backup folder", FOLDER, text=folder, placeholder="No daily backup")


class BackupsDialog(DeskDialog):
    """Asks for a folder and a passphrase. If it is closed, the desk is asked again later."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Keep a backup", ABOUT)
        self.folder, self.passphrase = backup_folder_field(str(offered_backup_folder())), NewSecret.passphrase()
        fields = form(
            ("Folder", self.folder.with_button),
            "Another drive or a network folder also outlasts this computer’s disk.",
            *self.passphrase.lines,
            "It cannot be recovered, so keep it away from this computer.",
        )
        answers = {"Go without…": self._confirm_going_without, "Back up daily": self._set_up}
        self.lay_out(as_widget(fields), answers, primary=["Back up daily"])
        self.passphrase.first.setFocus()
        self.resize(680, 360)

    def _set_up(self) -> None:
        if not (folder := self.folder.text().strip()):
            raise SidelongError("Choose a folder for the backups.")
        path, passphrase = full_path(folder), self.passphrase.text()
        self.change(lambda _: set_up_backups(self.gallery, path, passphrase))

    def _confirm_going_without(self) -> None:
        go_without = partial(self.change, lambda _: go_without_backups(self.gallery))
        self.confirm("Go without backups?", RISK, "Go without", go_without)
