"""A kiosk without its screen or threads, on a clock that the test sets."""

import time
from datetime import datetime

from core.gallery.logs import Direction, Means
from core.kiosk.attendant import Attendant
from core.kiosk.events import Events
from core.kiosk.register import Register
from tests.support.kiosk import scene, track


class Clock:
    """Stops both of the system's clocks."""

    def __init__(self, monkeypatch):
        self.now_s = time.time()
        lead_s = self.now_s - time.monotonic()
        monkeypatch.setattr(time, "time", lambda: self.now_s)
        for module in "core.kiosk.attendant", "core.gallery.clock":
            monkeypatch.setattr(f"{module}.time", self, raising=True)
        self.time, self.monotonic = lambda: self.now_s, lambda: self.now_s - lead_s

    def set(self, day, hour):
        self.now_s = datetime(day.year, day.month, day.day, int(hour), round(hour % 1 * 60)).timestamp()


class Door:
    def __init__(self, gallery, clock, direction="both", *listeners, name=None, empty=True):
        self.clock, self.events, self._tracks = clock, [], 0
        self.register = Register(gallery, Events(self.events.append, *listeners), Direction(direction), name)
        self.attendant = Attendant(gallery, self.register, lambda work, done: (done or id)(work()), lambda: None)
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
        return self.attendant.receipt

    def badge(self, number, means=Means.BADGE):
        self.attendant.take_number(means, number)
        return self.attendant.reply

    def told(self, kind):
        return [event for event in self.events if event["event"] == kind]
