"""The desk's background checks: the status bar, and notices about the gallery, the kiosks and the destinations."""

from datetime import date
from functools import partial

from core.attendance.payroll import SITE_RECORD, unexported_hours
from core.gallery import MaintenanceThread, clock, last_backup_at
from core.kiosk.delivery.delivery import Delivery
from core.kiosk.delivery.destinations import DESTINATIONS
from core.kiosk.delivery.state import state_of
from core.kiosk.health.kiosks import KioskState, kiosk_states
from core.kiosk.health.pulse import Pulse
from ui.operator.custody.destinations import DestinationsDialog
from ui.operator.custody.health import HealthDialog
from ui.operator.desk import Action, Desk
from ui.widgets.dialogs import Choice

STATUS_MS, CHECK_MS, KIOSKS_MS = 500, 1000, 10_000


class Reporting(Action):
    """Shows the desk what is failing, and tells the kiosks that it is open and the destinations what it logs.

    `maintenance` is None for a temporary gallery, which has no backups.
    """

    def __init__(self, desk: Desk, maintenance: MaintenanceThread | None) -> None:
        super().__init__(desk)
        self._maintenance, self._delivery = maintenance, Delivery(desk.gallery)
        self._pulse, self._is_open = Pulse(desk.gallery, None), False
        self._failing: set[str] = set()  # the kiosks that had a problem at the last check
        self._hours_checked: object = None
        desk.window.destroyed.connect(self._delivery.close)
        desk.window.destroyed.connect(partial(self._pulse.save, stopped=True))
        desk.every(STATUS_MS, self._show_status)
        desk.every(STATUS_MS, self._record_open)
        desk.every(CHECK_MS, self._check_destinations)
        desk.every(CHECK_MS, self._check_hours)
        desk.every(KIOSKS_MS, self._check_kiosks)
        desk.jobs.run(lambda _: desk.gallery.offer_time_zone(), failed=lambda _: None)
        self._check_kiosks()
        self._show_status()

    def _show_status(self) -> None:
        desk, bar, status = self.desk, self.window.status, self.desk.recogniser.status
        frame, settings = self.window.live.frame, desk.gallery.settings
        bar.show_rates(desk.feed.frame_rate.per_s, desk.feed.scene_rate.per_s)
        bar.show_method(status)
        bar.show_liveness(has_depth=None if frame is None else frame.depth_mm is not None)
        self.window.enrol.show_notice(settings.consent_notice)
        warnings: tuple[str, ...] = ()
        if self._maintenance is not None:
            warnings, backed_up_at = self._maintenance.warnings, last_backup_at(desk.gallery)
            age = None if backed_up_at is None else clock.now() - backed_up_at
            bar.show_backup(age, is_daily=bool(settings.backup_folder))
        problems = dict.fromkeys(filter(None, (desk.gallery.outage, status.problem, *warnings)))
        desk.notices.keep("gallery", " ".join(problems))

    def _record_open(self) -> None:
        """Record whether the desk is open. A window hidden by its own kiosk counts as closed, as it shows no calls."""
        was_open, self._is_open = self._is_open, self.window.isVisible()
        if was_open != self._is_open or (self._is_open and self._pulse.take_turn()):
            self.jobs.run(lambda _: self._pulse.save(stopped=not self._is_open))

    def _check_destinations(self) -> None:
        self._delivery.follow_settings()
        for name, kind in DESTINATIONS.items():
            problem = state_of(self.gallery, name).problem
            details = Choice("Details…", partial(self._open_destination, name))
            self.desk.notices.keep(f"destination {name}", problem and f"{kind.title} is failing. {problem}", details)

    def _open_destination(self, name: str) -> None:
        dialog = DestinationsDialog(self.desk)
        dialog.tabs.setCurrentWidget(dialog.pages[name])
        dialog.open()

    def _check_hours(self) -> None:
        """Warn before unexported hours are purged. Once dismissed, it waits for a new day, setting or export."""
        state = date.today(), self.gallery.settings, self.gallery.site.get(SITE_RECORD)
        if state != self._hours_checked and self.gallery.outage is None:
            self._hours_checked = state
            warn = partial(self.desk.notices.tell, "unexported hours")
            self.jobs.run(lambda _: unexported_hours(self.gallery), warn, key="unexported hours")

    def _check_kiosks(self) -> None:
        """Read the kiosks' states. Faults are ignored, since a database outage has its own notice."""
        self.jobs.run(lambda _: kiosk_states(self.gallery), self._show_kiosks, failed=lambda _: None, key="kiosks")

    def _show_kiosks(self, kiosks: list[KioskState]) -> None:
        problems = {each.name: each.problem for each in kiosks if each.word in ("silent", "failing")}
        # A locked window leaves out the failing ones, since a fault's message may hold any text.
        silent = {each.name: each.problem for each in kiosks if each.word == "silent"}
        details = Choice("Details…", lambda: HealthDialog(self.desk).open())
        for name in sorted(self._failing | problems.keys()):
            self.desk.notices.keep(f"kiosk {name}", problems.get(name, ""), details)
            self.window.locked_notices.keep(f"kiosk {name}", silent.get(name, ""))
        self._failing = set(problems)
