"""Sending the desk's visits and corrections to other systems, and telling it when they do not get through."""

from functools import partial

from core.kiosk.delivery.delivery import Delivery
from core.kiosk.delivery.destinations import DESTINATIONS
from core.kiosk.delivery.state import state_of
from ui.operator.custody.destinations import DestinationsDialog
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice

CHECK_MS = 1000


class Delivering(Action):
    """Runs the desk's delivery, and shows a notice for each new problem until it ends or is dismissed."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._delivery = Delivery(desk.gallery)
        desk.window.destroyed.connect(self._delivery.close)
        desk.every(CHECK_MS, self._check)

    def _check(self) -> None:
        self._delivery.follow_settings()
        for name, kind in DESTINATIONS.items():
            problem, details = state_of(self.gallery, name).problem, Choice("Details…", partial(self._open, name))
            self.desk.notices.keep(f"destination {name}", problem and f"{kind.title} is failing. {problem}", details)

    def _open(self, name: str) -> None:
        dialog = DestinationsDialog(self.desk)
        dialog.tabs.setCurrentWidget(dialog.pages[name])
        dialog.open()
