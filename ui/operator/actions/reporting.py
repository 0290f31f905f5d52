"""Keeps the status bar current, and shows what is wrong with the gallery."""

from core.gallery import MaintenanceThread, clock, last_backup_at
from ui.operator.desk import Action, Desk

REPORT_MS = 500


class Reporting(Action):
    """Keeps the status bar current. `maintenance` is None for a temporary gallery, which has no backups."""

    def __init__(self, desk: Desk, maintenance: MaintenanceThread | None) -> None:
        super().__init__(desk)
        self._maintenance = maintenance
        desk.every(REPORT_MS, self._report)
        self._report()

    def _report(self) -> None:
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
