"""Warns the desk before retention deletes hours that were never exported."""

from datetime import date
from functools import partial

from core.attendance.payroll import SITE_RECORD, unexported_hours
from ui.operator.desk import Action, Desk

CHECK_MS = 1000
SUBJECT = "unexported hours"


class Reminding(Action):
    """Checks again only after a new day, setting or export, so that a dismissed warning stays away until then."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._checked: object = None
        desk.every(CHECK_MS, self._check)

    def _check(self) -> None:
        state = date.today(), self.gallery.settings, self.gallery.site.get(SITE_RECORD)
        if state != self._checked and self.gallery.outage is None:
            self._checked = state
            warn = partial(self.desk.notices.tell, SUBJECT)
            self.jobs.run(lambda _: unexported_hours(self.gallery), warn, key=SUBJECT)
