"""Leave the real kiosk screen before simulated traffic, in real time, and check its names, its log and its memory.

Without a display: xvfb-run -a -s "-screen 0 1920x1080x24" python -m tests.endurance.kiosk_run
"""

import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from statistics import median

import click
import psutil
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from core.gallery import Gallery, temporary_gallery
from core.recognition.recogniser import Recogniser
from sensors.simulator import Actor, SimulatedScene
from tests.endurance.kiosk_traffic import Plot, TrafficCamera, episodes
from ui.benchmark import simulation
from ui.benchmark.population import enrol_simulated
from ui.benchmark.processes import BYTES_PER_MB
from ui.kiosk.messages import NO_CAMERA, OUT_OF_SERVICE
from ui.kiosk.screen import KioskScreen
from ui.kiosk.session import open_kiosk
from ui.widgets.application import run_window, start_application

ENROLLED = tuple(map(simulation.person, range(12)))
NAMES = {person.name for person in ENROLLED}
VISIT_GAP_S = 20  # longer than a drop-out, and shorter than anyone's wait for their next turn
WARM_UP_SHARE, SAMPLE_SHARE = 1 / 6, 1 / 10
MAX_GROWTH = 0.05
MEMORY_MS = 1000


@dataclass
class Findings:
    """`visitors`, `greeted`, `wrong` and `faults_shown` are by the episode's number."""

    screens: int = 0
    visitors: set[int] = field(default_factory=set)
    greeted: dict[int, str] = field(default_factory=dict)
    wrong: dict[int, str] = field(default_factory=dict)
    faults_shown: set[int] = field(default_factory=set)
    drop_outs: int = 0  # that were over by the end
    logged: Counter[str] = field(default_factory=Counter)
    events: Counter[object] = field(default_factory=Counter)
    errors: set[str] = field(default_factory=set)
    memory_mb: list[float] = field(default_factory=list)

    def read_screen(self, screen: KioskScreen, camera: TrafficCamera) -> None:
        """Hold its words against the truth about the picture beside them."""
        self.screens += 1
        message, frame = screen.board.message, screen.mirror.video.frame
        episode, scene = (camera.episode, SimulatedScene()) if frame is None else camera.truth_of(frame.colour)
        if message.headline == NO_CAMERA.headline:
            self.faults_shown.add(episode.number)
        if message.headline == OUT_OF_SERVICE.headline:
            self.errors.add(message.small_print)
        front = scene.subjects[0] if scene.subjects else None
        rightful = front.person.name if isinstance(front, Actor) and front.attack is None else None
        if rightful in NAMES:
            self.visitors.add(episode.number)
        for name in NAMES.intersection(message):
            if name == rightful:
                self.greeted[episode.number] = name
            else:
                self.wrong[episode.number] = f"{name} for {rightful or 'nobody in person'} ({episode.plot.name})"

    def complaints(self) -> list[str]:
        found = [*self.errors, *(f"Wrong name in episode {number}: {what}." for number, what in self.wrong.items())]
        greetings = Counter(self.greeted.values())
        if not greetings:
            found.append("Nobody was greeted.")
        if self.logged != greetings or self.events["visit"] != greetings.total():
            found.append(f"Greeted {dict(greetings)}; logged {dict(self.logged)}; told {self.events['visit']} visits.")
        if min(len(self.faults_shown), self.events["recovered"] + 1) < self.drop_outs:
            found.append("A drop-out was not shown, or not recovered from.")
        return found


def leave_alone(gallery: Gallery, camera: TrafficCamera, duration_s: float) -> Findings:
    findings = Findings()

    def count_event(event: Mapping[str, object]) -> None:
        findings.events[event["event"]] += 1

    gallery.change_settings(visit_gap_s=VISIT_GAP_S)
    with open_kiosk(gallery, camera, needs_depth=True, listener=count_event) as kiosk:
        kiosk.shown.connect(partial(findings.read_screen, kiosk.screen, camera))
        timer = QTimer(kiosk, interval=MEMORY_MS)
        timer.timeout.connect(lambda: findings.memory_mb.append(psutil.Process().memory_info().rss / BYTES_PER_MB))
        timer.start()
        ending = QTimer(kiosk, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        ending.timeout.connect(QApplication.exit)
        ending.start(round(1000 * duration_s))
        run_window(kiosk.screen, findings.errors.add)
        findings.drop_outs = camera.drop_outs - camera.is_dark
    findings.logged.update(visit.person.name for visit in gallery.visits.read())
    return findings


def growth(memory_mb: Sequence[float]) -> tuple[float, float]:
    """The median just after the warm-up, and that at the end."""
    warm, span = round(WARM_UP_SHARE * len(memory_mb)), max(round(SAMPLE_SHARE * len(memory_mb)), 1)
    return median(memory_mb[warm : warm + span]), median(memory_mb[-span:])


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(0.2), default=30.0, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(minutes: float, seed: int) -> None:
    size = start_application().primaryScreen().size()
    camera = TrafficCamera(episodes(ENROLLED, list(Plot), seed=seed))
    with temporary_gallery() as gallery:
        with closing(Recogniser(gallery)) as recogniser:
            enrol_simulated(recogniser, len(ENROLLED))
            method = recogniser.status.method
        started_s = time.monotonic()
        found = leave_alone(gallery, camera, 60 * minutes)
    (warm_mb, end_mb), complaints = growth(found.memory_mb), found.complaints()
    if end_mb >= (1 + MAX_GROWTH) * warm_mb:
        complaints.append(f"Memory grew by {MAX_GROWTH:.0%} or more.")
    click.echo(
        f"{(time.monotonic() - started_s) / 60:.1f} minutes at {size.width()}x{size.height()} with {method}: "
        f"{camera.episode.number + 1} simulated episodes, {found.screens:,} screens read.\n"
        f"Episodes with a wrong name: {len(found.wrong)}.\n"
        f"Enrolled visitors: {len(found.visitors)}; greeted: {len(found.greeted)}; logged: {found.logged.total()}.\n"
        f"Drop-outs: {camera.drop_outs}; shown: {len(found.faults_shown)}; recovered: {found.events['recovered']}.\n"
        f"Memory: {warm_mb:.0f} MB after warm-up, {end_mb:.0f} MB at the end ({end_mb / warm_mb - 1:+.1%}), "
        f"{max(found.memory_mb):.0f} MB at most."
    )
    for complaint in complaints:
        click.echo(complaint, err=True)
    sys.exit(int(bool(complaints)))


if __name__ == "__main__":
    main()
