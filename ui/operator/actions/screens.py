"""Opens the dialogs and the kiosk from the buttons along the top of the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication

from core.errors import SidelongError
from core.gallery.access import Permission, may
from core.kiosk.costs import costs_of
from core.recognition.tracks import Scene
from ui.kiosk.briefing import Briefing, has_depth
from ui.kiosk.kiosk import Kiosk
from ui.operator.attendance.dialog import VisitsDialog
from ui.operator.custody.archives import ArchivesDialog
from ui.operator.custody.audit import AuditDialog
from ui.operator.custody.doors import DoorsDialog
from ui.operator.custody.health import HealthDialog
from ui.operator.custody.settings import SettingsDialog
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice

DIALOGS = {
    "Visits": VisitsDialog,
    "Doors": DoorsDialog,
    "Health": HealthDialog,
    "Audit": AuditDialog,
    "Archives": ArchivesDialog,
    "Settings": SettingsDialog,
}
PERMISSIONS = {"Doors": Permission.DOORS, "Archives": Permission.EXPORT, "Settings": Permission.SETTINGS}


class Screens(Action):
    """A kiosk shares the window's feed. If it is on the same screen, the window is hidden until the PIN is typed."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.kiosk: Kiosk | None = None
        self._observers: list[Callable[[Scene], object]] = []  # the feed's, set aside while the window is hidden
        for title, button in self.window.header.screens.items():
            button.clicked.connect(partial(self._open, title))

    def close(self) -> None:
        if self.kiosk is not None:
            self.kiosk.close()
            self.kiosk = None

    def _open(self, title: str, _checked: bool = False) -> None:
        if title in PERMISSIONS and not self.desk.allows(PERMISSIONS[title]):
            return
        if title in DIALOGS:
            DIALOGS[title](self.desk).open()
        elif self.kiosk is None:
            self._show_briefing()
        elif self.window.isVisible():  # a hidden window can still get the second half of a double click
            stop = Choice("Stop the kiosk", self._leave_kiosk, "danger")
            self.desk.ask("Stop the kiosk?", "It is running on another screen.", stop, about=[])

    def _show_briefing(self) -> None:
        desk = self.desk
        if not desk.gallery.pin.is_set and not may(Permission.SETTINGS):
            desk.notices.fault("The kiosk has no PIN yet. A manager sets one by starting it once.")
            return
        with_depth = has_depth(desk.feed.source, self.window.live.frame)
        try:
            costs = costs_of(has_models=desk.recogniser.status.has_models, has_depth=with_depth)
        except SidelongError as error:
            desk.notices.fault(str(error))
            return
        others = [monitor for monitor in QApplication.screens() if monitor is not self.window.screen()]
        if costs or others or not desk.gallery.pin.is_set:
            briefing = Briefing(self.window, desk.gallery, desk.jobs, costs, others)
            briefing.accepted.connect(lambda: self._enter_kiosk(with_depth, briefing.monitor.currentData()))
            briefing.open()
        else:
            self._enter_kiosk(with_depth, None)

    def _enter_kiosk(self, with_depth: bool, other_monitor: QScreen | None) -> None:
        if self.kiosk is not None:
            return
        feed, beside_desk = self.desk.feed, other_monitor is not None
        feed.pause(False)
        monitor = other_monitor or self.window.screen()
        self.kiosk = Kiosk(feed, self.desk.recogniser, monitor, needs_depth=with_depth, beside_desk=beside_desk)
        if feed.scene is None:
            feed.play(feed.source)  # restart it, since a fault is reported only once and the kiosk missed it
        self.kiosk.unlocked.connect(self._leave_kiosk, Qt.ConnectionType.QueuedConnection)
        self.kiosk.screen.setVisible(True)
        if not beside_desk:
            self._observers, feed.observers = feed.observers, []
            self.window.hide()
            self.desk.withholding.begin("kiosk")

    def _leave_kiosk(self) -> None:
        self.window.show()
        self.close()
        self.desk.feed.observers, self._observers = self._observers + self.desk.feed.observers, []
        self.desk.withholding.end("kiosk")
