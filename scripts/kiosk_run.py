"""Leave the real kiosk screen before simulated traffic, in real time, and check its names, its log and its memory.

Without a display: xvfb-run -a -s "-screen 0 1920x1080x24" python -m scripts.kiosk_run
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from statistics import median

import click
import psutil
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from core.gallery import Gallery, temporary_gallery
from core.recogniser import Recogniser
from scripts.kiosk_traffic import Plot, TrafficCamera, episodes
from sensors.simulator import CAST, Actor, Person
from ui.commands.bench.population import enrol_simulated, extras
from ui.commands.bench.process import BYTES_PER_MB
from ui.kiosk.kiosk import Kiosk
from ui.kiosk.messages import NO_CAMERA
from ui.kiosk.session import open_kiosk
from ui.widgets.application import run_window, start_application

ENROLLED = (*CAST, *extras(6))
VISIT_GAP_S = 20  # longer than a drop-out, and shorter than anyone's wait for their next turn
WARM_UP_SHARE, SAMPLE_SHARE = 1 / 6, 1 / 10
MAX_GROWTH = 0.05
MEMORY_MS = 1000


class Witness(QObject):
    """Reads the screen whenever it has changed, and holds it against the truth about the picture beside it."""

    def __init__(self, kiosk: Kiosk, camera: TrafficCamera) -> None:
        super().__init__(kiosk)
        self.screens = 0
        self.visitors: dict[int, str] = {}  # by episode, as are the next three
        self.greeted: dict[int, str] = {}
        self.wrong: dict[int, str] = {}
        self.faults_shown: set[int] = set()
        self.memory_mb: list[float] = []
        self._screen, self._camera = kiosk.screen, camera
        kiosk.shown.connect(self._read_screen)
        timer = QTimer(self, interval=MEMORY_MS)
        timer.timeout.connect(lambda: self.memory_mb.append(psutil.Process().memory_info().rss / BYTES_PER_MB))
        timer.start()

    def _read_screen(self) -> None:
        self.screens += 1
        message, frame = self._screen.board.message, self._screen.mirror.frame
        names = {person.name for person in ENROLLED}.intersection(message)
        if frame is None:
            if message.headline == NO_CAMERA.headline:
                self.faults_shown.add(self._camera.episode.number)
            if names:
                self.wrong[self._camera.episode.number] = f"{names} without a picture"
            return
        episode, scene = self._camera.truth_of(frame.colour)
        front = scene.subjects[0] if scene.subjects else None
        rightful = front.person.name if isinstance(front, Actor) and front.attack is None else None
        if episode.front.person in ENROLLED and episode.front.attack is None:
            self.visitors[episode.number] = episode.front.person.name
        for name in names:
            if name == rightful:
                self.greeted[episode.number] = name
            else:
                self.wrong[episode.number] = f"{name} for {rightful or 'nobody in person'} ({episode.plot.name})"


@contextmanager
def gallery_of(people: Sequence[Person]) -> Iterator[Gallery]:
    with temporary_gallery() as gallery:
        gallery.change_settings(visit_gap_s=VISIT_GAP_S)
        with closing(Recogniser(gallery)) as recogniser:
            enrol_simulated(recogniser, people)
        yield gallery


def growth(memory_mb: Sequence[float]) -> tuple[float, float]:
    """The median just after the warm-up, and that at the end."""
    warm, span = round(WARM_UP_SHARE * len(memory_mb)), max(round(SAMPLE_SHARE * len(memory_mb)), 1)
    return median(memory_mb[warm : warm + span]), median(memory_mb[-span:])


def complaints(witness: Witness, logged: Counter[str], events: Sequence[Mapping[str, object]]) -> list[str]:
    found = [f"Wrong name in episode {number}: {what}." for number, what in witness.wrong.items()]
    if not witness.greeted:
        found.append("Nobody was greeted.")
    if logged != Counter(witness.greeted.values()):
        found.append(f"The log has {dict(logged)}, for the greetings {dict(Counter(witness.greeted.values()))}.")
    told = Counter(event["event"] for event in events)
    if told["visit"] != logged.total() or told["fault"] > told["recovered"] + 1:
        found.append(f"The events do not agree with the log or the faults: {dict(told)}.")
    return found


@click.command(help=__doc__)
@click.option("--minutes", default=30.0, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(minutes: float, seed: int) -> None:
    start_application()
    camera = TrafficCamera(episodes(ENROLLED, list(Plot), seed=seed))
    events: list[Mapping[str, object]] = []
    errors: list[str] = []
    with gallery_of(ENROLLED) as gallery:
        with open_kiosk(gallery, camera, needs_depth=True, listener=events.append) as kiosk:
            witness, started_s = Witness(kiosk, camera), time.monotonic()
            QTimer.singleShot(round(60_000 * minutes), kiosk, QApplication.exit)
            run_window(kiosk.screen, errors.append)
            size, ran_s = kiosk.screen.size(), time.monotonic() - started_s
        logged = Counter(visit.person.name for visit in gallery.visits.read())
    errors += [str(each["message"]) for each in events if each["event"] == "fault" and "camera" not in str(each)]
    errors += complaints(witness, logged, events)
    if len(witness.faults_shown) < camera.drop_outs - camera.is_dark:
        errors.append("A drop-out was not shown.")
    warm_mb, end_mb = growth(witness.memory_mb)
    if end_mb > (1 + MAX_GROWTH) * warm_mb:
        errors.append(f"Memory grew by more than {MAX_GROWTH:.0%}.")
    click.echo(
        f"{ran_s / 60:.1f} minutes at {size.width()}x{size.height()} with {events[0]['method']}: "
        f"{camera.episode.number + 1} simulated episodes, {witness.screens:,} screens read.\n"
        f"Episodes with a wrong name: {len(witness.wrong)}.\n"
        f"Enrolled visitors: {len(witness.visitors)}; greeted: {len(witness.greeted)}; logged: {logged.total()}.\n"
        f"Drop-outs: {camera.drop_outs}; shown: {len(witness.faults_shown)}.\n"
        f"Memory: {warm_mb:.0f} MB after warm-up, {end_mb:.0f} MB at the end ({end_mb / warm_mb - 1:+.1%}), "
        f"{max(witness.memory_mb):.0f} MB at most."
    )
    for error in errors:
        click.echo(error, err=True)
    sys.exit(int(bool(errors)))


if __name__ == "__main__":
    main()
