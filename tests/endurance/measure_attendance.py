"""Time the lists, searches and reports of a large site: alone, and then in the real window beside a live feed.

Without a display: xvfb-run -a -s "-screen 0 1366x768x24" python -m tests.endurance.measure_attendance
"""

import os
import tempfile
import time
from collections.abc import Callable, Sized
from contextlib import ExitStack
from datetime import date, timedelta
from functools import partial
from itertools import islice

import click
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.attendance.checking import log_once
from core.attendance.hours import hours_by_period
from core.attendance.payroll import unexported_hours
from core.attendance.periods import Period
from core.attendance.today import read_today
from core.gallery import Gallery, open_gallery
from core.gallery.logs import Direction, Means
from core.kiosk.health.report import read_health
from core.models.files import models_folder
from sensors.simulator import CAST, still
from tests.endurance.measure_window import BEAT_MS, TURN_YAWS_DEG, Replay
from ui.benchmark.attendance import DAYS, FIRST_REF, fill_log
from ui.benchmark.population import fill_gallery
from ui.operator.assembly import open_desk
from ui.operator.attendance.dialog import VisitsDialog
from ui.operator.custody.audit import AuditDialog
from ui.operator.custody.doors import DoorsDialog
from ui.operator.custody.health import HealthDialog
from ui.operator.desk import Action
from ui.widgets.application import run_window, start_application

REST_S = 1.0
LISTED_VISITS, LISTED_HOURS = 2000, 5000  # as many as the window lists
SEARCHES = {
    "everyone": "member",
    "an eighth of everyone": "muller",
    "one person": "member1234",
    "a kiosk": "door-2",
    "a guest": "guest 4242",
    "nobody": "nobody",
}


def time_reports(gallery: Gallery) -> dict[str, float]:
    """Seconds of processor time for each, read as the window reads it, on a gallery that `fill_log` has filled."""
    log, someone = gallery.visits, gallery.find(str(FIRST_REF))

    def hours(days: int, text: str = "") -> Sized:
        """Every day's total, and the first rows."""
        report = list(hours_by_period(gallery, date.today() - timedelta(days - 1), text=text))
        return list(islice((row for day in report for row in day.rows()), LISTED_HOURS))

    def last(by: Period) -> Sized:
        (report,) = hours_by_period(gallery, *by.around(date.today(), back=1), by=by)
        return list(islice(report.rows(), LISTED_HOURS))

    tasks: dict[str, Callable[[], object]] = {
        "who is here, and today's arrivals": partial(read_today, gallery),
        "a two-way check-in": partial(log_once, gallery, someone, direction=Direction.BOTH, means=Means.BADGE),
        "health": partial(read_health, gallery),
        "the newest visits": partial(log.read, limit=LISTED_VISITS),
        **{f"search for {whom}": partial(log.read, text=text, limit=LISTED_VISITS) for whom, text in SEARCHES.items()},
        f"hours, one person, {DAYS} days": partial(hours, DAYS, SEARCHES["one person"]),
        **{f"hours, everyone, {days} days": partial(hours, days) for days in (7, 30, DAYS)},
        **{f"hours, everyone, last {by}": partial(last, by) for by in (Period.WEEK, Period.MONTH)},
        "a member's last visit": partial(log.read, person=someone, limit=1),
        "the warning of unexported hours": partial(unexported_hours, gallery),
    }
    return {name: _processor_s(task) for name, task in tasks.items()}


def _processor_s(task: Callable[[], object]) -> float:
    started_s = time.process_time()
    task()
    return time.process_time() - started_s


class Clerk(Action):
    """Asks one thing after another from a timer. A stall is the time between two of its beats."""

    def __init__(self, desk):
        super().__init__(desk)
        self._gaps_s, self._frames, self._beat_s, self._steps = [], 0, time.perf_counter(), self._work()
        desk.feed.frame_arrived.connect(self._count_frame)
        timer = QTimer(self, interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._beat)
        timer.start()

    def _count_frame(self):
        self._frames += 1

    def _beat(self):
        before_s, self._beat_s = self._beat_s, time.perf_counter()
        self._gaps_s.append(self._beat_s - before_s)
        next(self._steps, None)

    def _work(self):
        while self.window.matches.verdict.text() != CAST[0].name or self.window.today.today is None:
            yield
        click.echo(f"{'In the window':<40}{'first rows, s':>15}{'all, s':>8}{'longest stall, ms':>19}{'feed, fps':>11}")
        yield from self._time("nothing", lambda: None, lambda: True)
        people = self.window.people.table
        yield from self._time("search the people", lambda: people.search.setText("muller"), lambda: people.wanted)
        visits = VisitsDialog(self.desk)
        visits.open()
        for whom, text in SEARCHES.items():
            yield from self._ask(f"log, search for {whom}", visits.log, "All", text)
        visits.tabs.setCurrentWidget(visits.hours)
        yield from self._ask("hours, one person, All", visits.hours, "All", SEARCHES["one person"])
        for period in "Last 7 days", "Last 30 days", "All":
            yield from self._ask(f"hours, everyone, {period}", visits.hours, period, "")
        for by, period in ("By week", "Last week"), ("By month", "Last month"):
            visits.hours.by.setCurrentText(by)
            yield from self._ask(f"hours, everyone, {period}, {by}", visits.hours, period, "")
        visits.close()
        yield from self._time("open the audit log", lambda: AuditDialog(self.desk).open(), self._audit_rows)
        for title, kind, table in ("Health", HealthDialog, "days"), ("Doors", DoorsDialog, "kiosks"):
            dialog = []
            yield from self._time(
                f"open {title}",
                lambda kind=kind, dialog=dialog: (dialog.append(kind(self.desk)), dialog[0].open()),
                lambda table=table, dialog=dialog: getattr(dialog[0], table).placeholder != "Reading…",
            )
            dialog[0].close()
        QApplication.exit()

    def _audit_rows(self):
        return self.window.findChild(AuditDialog).table.log.entries

    def _ask(self, name, page, period, text):
        """From the moment that the typing has paused."""
        table = page.table

        def ask():
            table.show_entries([], "Reading…")
            page.read()

        def is_whole():
            return table.placeholder != "Reading…"

        page.filter.blockSignals(True)
        page.filter.period.setCurrentText(period)
        page.filter.search.setText(text)
        yield from self._time(name, ask, lambda: table.log.entries or is_whole(), is_whole)

    def _time(self, name, ask, has_rows, is_whole=None):
        """The stall and the frame rate are of the whole wait, and of at least `REST_S`."""
        yield from _until(time.perf_counter() + REST_S)
        started_s, self._gaps_s, self._frames, took_s = time.perf_counter(), [], 0, []
        ask()
        for condition in has_rows, is_whole or has_rows:
            while not condition():
                yield
            took_s.append(time.perf_counter() - started_s)
        yield
        yield from _until(started_s + REST_S)
        rate = self._frames / (time.perf_counter() - started_s)
        click.echo(f"{name:<40}{took_s[0]:>15.2f}{took_s[1]:>8.2f}{1000 * max(self._gaps_s):>19.0f}{rate:>11.1f}")


def _until(time_s):
    while time.perf_counter() < time_s:
        yield


@click.command(help=__doc__)
@click.option("--people", default=10_000, show_default=True)
@click.option("--visits", default=1_000_000, show_default=True)
@click.option("--keep", metavar="FOLDER", help="Keep the gallery there, or use the one that an earlier run kept.")
def main(people, visits, keep):
    with ExitStack() as stack:
        home = keep or stack.enter_context(tempfile.TemporaryDirectory())
        os.environ |= {"SIDELONG_MODELS": str(models_folder()), "SIDELONG_HOME": home}
        gallery = stack.enter_context(open_gallery())
        if not gallery.everyone:
            fill_gallery(gallery, len(CAST))
            fill_log(gallery, people, visits)
        for name, took_s in time_reports(gallery).items():
            click.echo(f"{name:<40}{took_s:>6.2f} s of processor time")
        start_application()
        desk = stack.enter_context(open_desk(gallery))
        desk.feed.play(Replay([still(CAST[0], yaw, seed=seed)[0] for seed, yaw in enumerate(TURN_YAWS_DEG)]))
        Clerk(desk)
        raise SystemExit(run_window(desk.window, _stop))


def _stop(message):
    click.echo(message, err=True)
    QApplication.exit(1)


if __name__ == "__main__":
    main()
