"""Play a month of a busy door to the real kiosk, on PostgreSQL and Mosquitto, with faults of all three each day.

Visitors follow each other as fast as the kiosk greets them, and after each hour's worth the calendar jumps to the next
hour. Timeouts run in real time. Without a display: xvfb-run -a python -m tests.endurance.kiosk_month
"""

import math
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path
from queue import Empty, SimpleQueue
from statistics import median
from typing import NamedTuple

import click
import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.attendance.checking import MIN_GAP_S
from core.frame import Frame
from core.gallery import Gallery, clock, open_gallery, set_up_backups
from core.gallery.retention import maintenance
from core.recognition.recogniser import Recogniser
from core.runtime import home
from core.runtime.memory import share_one_heap
from sensors.simulator import SimulatorSource
from sensors.source import SourceError
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, Calendar
from tests.support.postgresql import Server, running_server
from tests.support.receivers import Broker
from ui.benchmark import simulation
from ui.benchmark.population import enrol_simulated
from ui.benchmark.processes import BYTES_PER_MB
from ui.kiosk.kiosk import Kiosk
from ui.kiosk.session import open_kiosk
from ui.widgets.application import LOG_BYTES, logging_to_file, run_window, start_application

PEOPLE = 60
OPEN_HOURS = 12
KEPT_DAYS = 5  # of visits and of backups, so that both are purged for most of the run
MAINTENANCE_EVERY_S = 3.0  # about an hour of the door's
FRAME_S, EMPTY_FRAMES = 0.2, 3
GREETING_S, RECOVERY_S = 5.0, 90.0  # the latter outlasts the longest pause between a visit's deliveries
MAX_GROWTH, LEAST_GREETED = 0.05, 0.95


class Camera:
    """Shows one picture until it is given another, and gives each frame once the kiosk has dealt with the last."""

    label, is_recording = SimulatorSource.label, False

    def __init__(self) -> None:
        self.empty = self.picture = simulation.draw()
        self.fault: str | None = None
        self.dealt_with = threading.Event()
        self._frames = 0

    def open(self) -> None:
        if self.fault == "unplugged":
            raise SourceError("The simulated camera is unplugged.")

    def read(self) -> Frame | None:
        self.open()
        self.dealt_with.wait(FRAME_S)
        self.dealt_with.clear()
        if self.fault == "stalled":
            return None
        self._frames += 1
        return replace(self.picture, colour=self.picture.colour.copy(), time_s=FRAME_S * self._frames)

    def wait_for_frames(self, count: int) -> None:
        last = self._frames + count
        _await(lambda: self._frames > last)

    def close(self) -> None:
        """There is no device to let go of."""


class Night(NamedTuple):
    """What the process holds once a day's faults are over."""

    memory_mb: float
    threads: int
    open_files: int
    state_files: int
    backups: int
    log_kb: float


@dataclass
class Door:
    """Sends the visitors and the faults, on a thread of its own, and keeps the accounts."""

    gallery: Gallery
    server: Server
    broker: Broker
    calendar: Calendar
    visits_per_hour: int
    camera: Camera = field(default_factory=Camera)
    chance: random.Random = field(default_factory=lambda: random.Random(0))
    totals: Counter[str] = field(default_factory=Counter)
    nights: list[Night] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._visitors = cycle([(simulation.person(each).name, simulation.portrait(each)) for each in range(PEOPLE)])
        self._events = SimpleQueue[Mapping[str, object]]()
        self._greeted, self._left_s = Counter[str](), dict[str, float]()
        self._present, self._is_greeted = "", False
        self.hear = self._events.put

    def run(self, kiosk: Kiosk, days: int) -> None:
        try:
            for day in range(1, days + 1):
                since = clock.now()
                self._play_day(kiosk, day)
                self._settle_accounts(kiosk, day, since)
                click.echo(f"Day {day}: {self.nights[-1]}; complaints: {len(self.complaints)}", err=True)
                self.calendar.days += 1 - OPEN_HOURS / 24
        except Exception as error:
            self.complaints.append(f"The run broke off: {error!r}")
            raise
        finally:
            kiosk.unlocked.emit()

    def _play_day(self, kiosk: Kiosk, day: int) -> None:
        """The broker and the database each fail for an hour, at times the same one, just as someone is greeted."""
        faults = {
            "broker": self.broker.stalled if day % 2 else lambda: _stopped(self.broker),
            "database": self.server.frozen if day % 7 == 2 else lambda: _stopped(self.server),
        }
        hours = {name: self.chance.randrange(3, 7) for name in (*faults, "camera")}
        with closing(open_gallery(self.server.address("postgres"))) as desk:
            desk.erase(enrol_noise(desk, "Day guest").id)
        for hour in range(OPEN_HOURS):
            with ExitStack() as broken:
                for number, (name, picture) in enumerate(islice(self._visitors, self.visits_per_hour)):
                    self._come(name, picture)
                    for due in (each for each in hours if hours[each] == hour and number == 1):
                        self.totals[f"{due} faults"] += 1
                        if due == "camera":
                            self._lose_camera("stalled" if day % 2 else "unplugged")
                        else:
                            broken.enter_context(faults[due]())
                    self._leave(name)
                _await(lambda: kiosk.jobs.idle)
            self.calendar.days += 1 / 24

    def _come(self, name: str, picture: Frame) -> None:
        time.sleep(max(self._left_s.get(name, -math.inf) + MIN_GAP_S + 0.5 - time.monotonic(), 0))
        self.camera.picture, self._present = picture, name
        self.totals["visitors"] += 1
        self._wait_for("match", GREETING_S)

    def _leave(self, name: str) -> None:
        self.camera.picture = self.camera.empty
        self.camera.wait_for_frames(EMPTY_FRAMES)
        self._wait_for(None, 0)
        self._greeted[name] += self._is_greeted
        self._is_greeted = False
        self._left_s[name] = time.monotonic()

    def _lose_camera(self, fault: str) -> None:
        self.camera.fault = fault
        assert self._wait_for("fault", RECOVERY_S), "The camera's fault was not told."
        self.camera.fault = None
        assert self._wait_for("recovered", RECOVERY_S), "The camera did not come back."

    def _wait_for(self, kind: str | None, patience_s: float) -> bool:
        """Whether such an event came. Notes each greeting on the way."""
        until_s = time.monotonic() + patience_s
        with suppress(Empty):
            while True:
                event = self._events.get(timeout=max(until_s - time.monotonic(), 0))
                if event["event"] == "match":
                    self._is_greeted = True
                    if event["name"] != self._present:
                        self.complaints.append(f"{self._present} was greeted as {event['name']}.")
                if event["event"] == kind:
                    return True
        return False

    def _settle_accounts(self, kiosk: Kiosk, day: int, since) -> None:
        """Each greeting is one visit in the log, and one event at the broker, however often that was sent."""
        gallery = self.gallery
        _await(
            lambda: (
                kiosk.jobs.idle
                and not (gallery.outage or len(gallery._outbox._files()) or gallery.deliveries.count("mqtt"))
            )
        )
        visits = gallery.visits.read(since=since)
        logged, greeted, self._greeted = Counter(visit.name for visit in visits), +self._greeted, Counter()
        if logged != greeted:
            self.complaints.append(f"Day {day}: not logged {greeted - logged}, logged too often {logged - greeted}.")
        time.sleep(0.5)  # for the broker to pass the last one on
        sent = [(event["visit"], event["event_id"]) for event in self.broker.of_kind("visit")]
        if sorted(visit for visit, _ in set(sent)) != sorted(visit.id for visit in visits):
            self.complaints.append(f"Day {day}: {len(visits)} visits, and {len(set(sent))} events at the broker.")
        self.totals.update(greeted=greeted.total(), logged=len(visits), delivered=len(set(sent)))
        self.totals["sent again"] += len(sent) - len(set(sent))
        self.broker.events.clear()
        self.broker.messages.clear()
        self.nights.append(_weigh(gallery))


@contextmanager
def _stopped(service: Server | Broker) -> Iterator[None]:
    service.stop()
    try:
        yield
    finally:
        service.start()


def _await(condition: Callable[[], object]) -> None:
    until_s = time.monotonic() + RECOVERY_S
    while not condition():
        assert time.monotonic() < until_s, "The kiosk did not catch up."
        time.sleep(0.005)


def _weigh(gallery: Gallery) -> Night:
    """The least of a few looks, as a poll or a backup holds a file for a moment."""
    process, looks = psutil.Process(), []
    for _ in range(5):
        state_files = sum(len(files) for _, _, files in os.walk(gallery.state_folder))
        backups = len(list(Path(gallery.settings.backup_folder).glob("*.sidelong")))
        log_kb = sum(path.stat().st_size for path in home.state_folder().glob("sidelong.log*")) / 1000
        memory_mb = round(process.memory_info().rss / BYTES_PER_MB, 1)
        looks.append((memory_mb, process.num_threads(), process.num_fds(), state_files, backups, log_kb))
        time.sleep(0.1)
    return Night(*map(min, zip(*looks, strict=True)))


def growth_complaints(early: Night, late: Night) -> list[str]:
    """The log is rotated, so it may grow up to its two files. A pool may start a thread or connection late."""
    limits = Night((1 + MAX_GROWTH) * early.memory_mb, *(each + 2 for each in early[1:-1]), 2 * LOG_BYTES / 1000)
    grown = zip(Night._fields, early, late, limits, strict=True)
    return [f"{name} grew from {before:g} to {after:g}." for name, before, after, limit in grown if after > limit]


@click.command(help=__doc__)
@click.option("--days", type=click.IntRange(2), default=30, show_default=True)
@click.option("--visits-per-hour", type=click.IntRange(2, PEOPLE), default=15, show_default=True)
def main(days: int, visits_per_hour: int) -> None:
    share_one_heap()  # as `sidelong kiosk` does
    start_application()
    with ExitStack() as stack:
        os.environ["SIDELONG_HOME"] = folder = stack.enter_context(tempfile.TemporaryDirectory())
        patches = stack.enter_context(pytest.MonkeyPatch.context())
        patches.setattr(maintenance, "PERIOD_S", MAINTENANCE_EVERY_S)
        server, broker = stack.enter_context(running_server()), stack.enter_context(Broker())
        gallery = stack.enter_context(open_gallery(server.emptied_database()))
        with closing(Recogniser(gallery)) as recogniser:
            enrol_simulated(recogniser, PEOPLE)
        gallery.change_settings(visit_gap_s=int(MIN_GAP_S), visit_retention_days=KEPT_DAYS, backups_kept=KEPT_DAYS)
        set_up_backups(gallery, Path(folder, "backups"), PASSPHRASE)
        broker.set_up(gallery)
        door, started_s = Door(gallery, server, broker, Calendar(patches), visits_per_hour), time.monotonic()
        with logging_to_file(), open_kiosk(gallery, door.camera, needs_depth=True, listener=door.hear) as kiosk:
            kiosk.shown.connect(door.camera.dealt_with.set)
            kiosk.unlocked.connect(QApplication.exit, Qt.ConnectionType.QueuedConnection)
            thread = threading.Thread(target=door.run, args=(kiosk, days), daemon=True)
            thread.start()
            run_window(kiosk.screen, door.complaints.append)
            thread.join()
        log = "".join(path.read_text() for path in home.state_folder().glob("sidelong.log*"))
    span = max(len(door.nights) // 6, 1)
    early, late = (
        Night(*map(median, zip(*nights, strict=True))) for nights in (door.nights[span : 2 * span], door.nights[-span:])
    )
    complaints = door.complaints + growth_complaints(early, late)
    if door.totals["greeted"] < LEAST_GREETED * door.totals["visitors"]:
        complaints.append("Too few visitors were greeted.")
    if "Traceback" in log:
        complaints.append(f"The log has a traceback: {log[log.index('Traceback') :][:3000]}")
    click.echo(f"{len(door.nights)} days in {(time.monotonic() - started_s) / 60:.0f} minutes: {dict(door.totals)}")
    click.echo(f"The second sixth of the nights: {early}\nThe last sixth: {late}")
    for complaint in complaints:
        click.echo(complaint, err=True)
    sys.exit(int(bool(complaints)))


if __name__ == "__main__":
    main()
