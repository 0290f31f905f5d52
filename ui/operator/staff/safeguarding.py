"""The site's short set-up, as soon as there is someone to lose: backups first, and then a manager."""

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
    """Asks whenever people are added, by any route, until backups are set up or declined. A notice stays meanwhile."""

    def __init__(self, desk: Desk, locking: Locking) -> None:
        super().__init__(desk)
        self._gallery, self._locking = desk.gallery, locking
        self._asked_at = len(self._gallery.everyone)  # how many people there were
        self._reminder = ""  # the subject of the last notice, so that one that was dismissed stays away
        desk.every(CHECK_MS, self._check)

    def _check(self) -> None:
        count, step = len(self._gallery.everyone), self._next_step()
        if step != self._reminder:
            self.desk.notices.withdraw(self._reminder)
        if not step:
            self._asked_at, self._reminder = count, ""
        elif self.window.isVisible() and not any(each.isVisible() for each in self.window.findChildren(QDialog)):
            if step == "backups" and count > self._asked_at and may(Permission.SETTINGS):
                self._ask_for_backups()
            elif step != self._reminder:
                self._remind(step)

    def _next_step(self) -> str:
        if backups_undecided(self._gallery):
            return "backups"
        return "staff" if self._gallery.everyone and self._gallery.staff.is_undecided else ""

    def _remind(self, step: str) -> None:
        self._reminder = step
        if step == "backups":
            self.desk.notices.tell(step, NO_BACKUP, Choice("Set up backups…", self._ask_for_backups), tone="bad")
        else:
            self.desk.notices.tell(step, NO_MANAGER, Choice("Name a manager…", self._locking.open_staff))

    def _ask_for_backups(self) -> None:
        if self.desk.allows(Permission.SETTINGS):
            dialog = BackupsDialog(self.desk)
            dialog.finished.connect(self._go_on)
            dialog.open()

    def _go_on(self) -> None:
        self._asked_at = len(self._gallery.everyone)
        if self._next_step() == "staff":
            self._locking.open_staff()
