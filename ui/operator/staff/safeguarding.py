"""Prompts a new site, once its first person is enrolled, to set up backups and then to name a manager."""

from PySide6.QtWidgets import QDialog

from core.gallery import backups_undecided
from core.gallery.access import Permission, may
from ui.operator.custody.backups import BackupsDialog
from ui.operator.desk import Action, Desk
from ui.operator.staff.locking import Locking
from ui.widgets.dialogs import Choice

CHECK_MS = 300
NO_BACKUP = "There is no backup. If this computer or its key is lost, everyone must be enrolled again."
NO_MANAGER = "There is no manager, so anyone at this window can erase people and export their faces."


class Safeguarding(Action):
    """Asks for backups each time people are added, until they are set up or declined. Shows a notice meanwhile."""

    def __init__(self, desk: Desk, locking: Locking) -> None:
        super().__init__(desk)
        self._locking = locking
        self._asked_at = len(self.gallery.everyone)  # the number of people when it last asked
        desk.every(CHECK_MS, self._check)

    def _check(self) -> None:
        count, step, notices = len(self.gallery.everyone), self._next_step(), self.desk.notices
        for done in {"backups", "staff"} - {step}:
            notices.keep(done, "")
        if not step:
            self._asked_at = count
        elif self.window.isVisible() and not any(each.isVisible() for each in self.window.findChildren(QDialog)):
            if step == "staff":
                notices.keep(step, NO_MANAGER, Choice("Name a manager…", self._locking.open_staff), tone="")
            elif count > self._asked_at and may(Permission.SETTINGS):
                self._ask_for_backups()
            else:
                notices.keep(step, NO_BACKUP, Choice("Set up backups…", self._ask_for_backups))

    def _next_step(self) -> str:
        if backups_undecided(self.gallery):
            return "backups"
        return "staff" if self.gallery.everyone and self.gallery.staff.is_undecided else ""

    def _ask_for_backups(self) -> None:
        if self.desk.allows(Permission.SETTINGS):
            dialog = BackupsDialog(self.desk)
            dialog.finished.connect(self._ask_for_manager)
            dialog.open()

    def _ask_for_manager(self) -> None:
        self._asked_at = len(self.gallery.everyone)
        if self._next_step() == "staff":
            self._locking.open_staff()
