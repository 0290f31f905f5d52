"""A kiosk without its screen or threads, on a clock that the test sets."""

import math
import time
from datetime import datetime
from unittest.mock import patch

from core.gallery.logs import Direction, Means
from core.head.checks.turn import Side
from core.kiosk.service import KioskService
from tests.support.kiosk import scene, track, webcam_track


class Clock:
    """Stops both of the system's clocks."""

    def __init__(self, monkeypatch):
        self.now_s = time.time()
        lead_s = self.now_s - time.monotonic()
        monkeypatch.setattr("core.gallery.clock.SERVER_GAP_MINUTES", math.inf)  # a server's clock cannot be moved
        monkeypatch.setattr(time, "time", lambda: self.now_s)
        for module in "core.kiosk.attendant", "core.kiosk.service", "core.gallery.clock":
            monkeypatch.setattr(f"{module}.time", self)
        self.time, self.monotonic = lambda: self.now_s, lambda: self.now_s - lead_s

    def set(self, day, hour):
        self.now_s = datetime(day.year, day.month, day.day, int(hour), round(hour % 1 * 60)).timestamp()


class Door:
    def __init__(self, gallery, clock, direction="both", *, name=None, empty=True):
        self.clock, self.events, self._tracks = clock, [], 0
        self.service = KioskService(
            gallery, _at_once, lambda: None, listener=self.events.append, direction=Direction(direction), name=name
        )
        self.attendant = self.service.attendant
        if empty:
            self.see()
            self.wait(3)

    def see(self, *tracks):
        self.attendant.tick(self.clock.monotonic())
        self.attendant.see(scene(*tracks), self.clock.monotonic())

    def wait(self, seconds):
        self.clock.now_s += seconds
        self.see()

    def face(self, person):
        self._tracks += 1
        self.see(track(self._tracks, person))
        self.clock.now_s += 0.5
        self.see(track(self._tracks, person))
        return self.attendant.receipt

    @patch("core.kiosk.challenge.random_side", lambda: Side.LEFT)
    def loop_video(self, person):
        """A head without depth that turns to and fro, and happens to start towards the side that is asked for."""
        self._tracks += 1
        for step in range(100):
            self.clock.now_s += 0.1
            self.see(webcam_track(self._tracks, person, yaw_deg=45 * math.sin(step / 5), x_mm=30 * math.sin(step / 3)))
            if self.attendant.display.person:
                return
        raise AssertionError("It was never greeted.")

    def badge(self, number, means=Means.BADGE):
        self.attendant.take_number(means, number)
        return self.attendant.reply

    def choose(self, direction):
        self.clock.now_s += 1
        self.attendant.choose(direction)

    def told(self, kind):
        return [event for event in self.events if event["event"] == kind]


def _at_once(work, done):
    outcome = work()
    if done:
        done(outcome)
