"""Warns the desk before retention deletes hours that were never exported."""

from datetime import date

from core.attendance.payroll import SITE_RECORD, unexported_hours
from ui.operator.desk import Action, Desk

CHECK_MS = 1000
SUBJECT = "unexported hours"


class Reminding(Action):
    """Checks only on a new day, a new setting or an export, so a dismissed warning stays away till then."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._checked: object = None
        desk.every(CHECK_MS, self._check)

    def _check(self) -> None:
        gallery = self.desk.gallery
        state = date.today(), gallery.settings, gallery.site.get(SITE_RECORD)
        if state != self._checked and gallery.outage is None:
            self._checked = state
            self.desk.jobs.run(lambda _: unexported_hours(gallery), self._show, key=SUBJECT)

    def _show(self, warning: str) -> None:
        self.desk.notices.withdraw(SUBJECT)
        if warning:
            self.desk.notices.tell(SUBJECT, warning)
