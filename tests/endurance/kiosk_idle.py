"""Measure the share of a core that the kiosk takes with nobody in view. Drawing the simulated frames is included.

Without a display: xvfb-run -a -s "-screen 0 1920x1080x24" python -m tests.endurance.kiosk_idle
"""

import math
import time

import click
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from core.gallery import Gallery, temporary_gallery
from sensors.simulator import SimulatedScene, SimulatorSource
from sensors.simulator.source import Script
from tests.support.props import Hand
from ui.benchmark.population import fill_gallery
from ui.kiosk.session import open_kiosk
from ui.widgets.application import run_window, start_application

SETTLING_MS = 8000
ROOMS: dict[str, Script] = {
    "An empty room": lambda _: SimulatedScene(),
    "A room in which a hand keeps moving": lambda time_s: SimulatedScene((Hand(900, 300 * math.sin(2 * time_s)),)),
}


def measure(gallery: Gallery, room: Script, seconds: int) -> tuple[float, float]:
    """The whole process's share of a core, and the frames a second that it showed."""
    marks: list[tuple[float, float, int]] = []
    shown: list[None] = []

    def mark() -> None:
        marks.append((time.process_time(), time.monotonic(), len(shown)))

    with open_kiosk(gallery, SimulatorSource(room), needs_depth=True, listener=lambda _: None) as kiosk:
        kiosk.shown.connect(lambda: shown.append(None))
        QTimer.singleShot(SETTLING_MS, kiosk, mark)
        QTimer.singleShot(SETTLING_MS + 1000 * seconds, kiosk, QApplication.exit)
        run_window(kiosk.screen, click.echo)
        mark()
    busy_s, passed_s, frames = (last - first for first, last in zip(*marks, strict=True))
    return busy_s / passed_s, frames / passed_s


@click.command(help=__doc__)
@click.option("--people", default=1000, show_default=True, help="All but six are generated templates.")
@click.option("--seconds", default=30, show_default=True)
def main(people: int, seconds: int) -> None:
    start_application()
    with temporary_gallery() as gallery:
        fill_gallery(gallery, people)
        for name, room in ROOMS.items():
            share, frames_per_s = measure(gallery, room, seconds)
            click.echo(f"{name}: {share:.1%} of a core, at {frames_per_s:.1f} frames a second.")


if __name__ == "__main__":
    main()
