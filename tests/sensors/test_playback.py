from itertools import islice

import numpy as np
import pytest
from PIL import Image

from core.frame import Frame
from sensors import playback
from sensors.folder import FolderSource
from sensors.playback import Outage, play
from sensors.source import SourceError
from tests.support.files import gradient, save_capture, wall


class Clock:
    """Stands in for both the time module and the stop event, so that nothing here waits."""

    def __init__(self):
        self.now_s, self.stopped = 100.0, False

    def monotonic(self):
        return self.now_s

    def is_set(self):
        return self.stopped

    def wait(self, seconds):
        self.now_s += seconds
        return self.stopped


class Camera:
    """Acts out a script: "f" is a frame, "-" an empty wait and "!" a fault. Its clock restarts when it is opened."""

    label, is_recording = "The camera", False

    def __init__(self, clock, script):
        self.clock, self.script, self.calls = clock, list(script), []

    def open(self):
        self.calls.append("open")
        self.opened_at = self.clock.now_s

    def read(self):
        step = self.script.pop(0)
        self.clock.stopped = not self.script
        self.clock.now_s += 0.2 if step == "-" else 0.03
        if step == "!":
            raise SourceError("Unplugged.")
        return Frame.photograph(gradient(), time_s=self.clock.now_s - self.opened_at) if step == "f" else None

    def close(self):
        self.calls.append("close")


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(playback, "time", clock)
    return clock


@pytest.fixture
def folder(tmp_path):
    for number in (1, 2, 10):
        save_capture(tmp_path, f"frame-{number}", wall(600 + number))
    return tmp_path


def outline(events):
    return "".join("!" if isinstance(event, Outage) else "f" for event in events)


@pytest.mark.parametrize(
    ("script", "expected", "openings"),
    [
        ("f--f--f", "fff", 1),
        ("-" * 15 + "f", "f", 1),
        ("f" + "-" * 5 + "f", "f!f", 1),
        ("f" + "-" * 20 + "f", "f!f", 2),
        ("-" * 30 + "f", "!f", 2),
        ("f!!!f!f", "f!f!f", 5),
    ],
    ids=["hiccups", "slow start", "short stall", "long stall", "never starts", "unplugged twice"],
)
def test_each_outage_is_told_once_and_the_camera_comes_back(clock, script, expected, openings):
    camera = Camera(clock, script)
    assert outline(play(camera, stop=clock)) == expected
    assert (camera.calls.count("open"), camera.calls[-1]) == (openings, "close")


def test_time_counts_the_outage(clock):
    *_, before, _, after = play(Camera(clock, "fff!!f"), stop=clock)
    assert after.time_s - before.time_s == pytest.approx(2 * playback.RETRY_EVERY_S + 0.09)


def test_a_slow_consumer_is_not_a_stall(clock):
    events = []
    for event in play(Camera(clock, "f-f-f"), stop=clock):
        events.append(event)
        clock.wait(5)
    assert outline(events) == "fff"


def test_breaking_off_closes_the_source(clock):
    camera = Camera(clock, "ffff")
    events = play(camera, stop=clock)
    next(events)
    events.close()
    assert camera.calls == ["open", "close"]


def test_a_folder_plays_once_in_natural_order_without_its_stray_photographs(folder):
    Image.fromarray(gradient()).save(folder / "cover.jpg")
    assert [frame.depth_mm.max() for frame in play(FolderSource(folder))] == [601, 602, 610]


def test_a_loop_in_real_time_keeps_an_even_pace(clock, folder):
    events = play(FolderSource(folder), stop=clock, real_time=True, loop=True)
    stamps_s, shown_s = np.transpose([(frame.time_s, clock.now_s) for frame in islice(events, 8)])
    assert np.diff(stamps_s) == pytest.approx(1 / 30)
    assert np.diff(shown_s[1:]) == pytest.approx(1 / 30)


def test_a_bad_frame_is_reported_and_passed(folder):
    (folder / "frame-2_depth.png").unlink()
    events = list(play(FolderSource(folder)))
    assert outline(events) == "f!f"
    assert "frame-2_depth.png is missing" in events[1].message


def test_a_recording_without_one_good_frame_raises_even_when_looped(folder):
    (folder / "intrinsics.json").unlink()
    with pytest.raises(SourceError, match=r"intrinsics.json is missing"):
        list(play(FolderSource(folder), loop=True))


def test_an_empty_folder_raises(tmp_path):
    with pytest.raises(SourceError, match="no pictures"):
        next(play(FolderSource(tmp_path)))
