from contextlib import closing
from threading import Event

import pytest

from sensors.catalogue import source_named
from sensors.simulator import CAST
from tests.support.files import save_capture, wall
from tests.support.live import recogniser_knowing
from tests.support.window import SteeredCamera, frame_of, until
from ui.workers.live import LiveFeed


@pytest.fixture
def feed(gui):
    with recogniser_knowing() as recogniser, closing(LiveFeed(recogniser)) as live:
        yield live


def test_a_stuck_pipeline_neither_holds_up_the_feed_nor_leaves_its_verdict_standing(feed):
    camera, frames, released, seen_s = SteeredCamera(frame_of()), [], Event(), []
    feed.frame_arrived.connect(frames.append)
    feed.play(camera)
    until(lambda: feed.scene)
    feed.observers.append(lambda scene: (seen_s.append(scene.frame.time_s), released.wait(30)))
    until(lambda: seen_s)
    camera.time_s += 4
    until(lambda: feed.scene is None)
    shown = len(frames)
    until(lambda: len(frames) > shown + 2)
    released.set()
    until(lambda: feed.scene)
    assert seen_s[1] > seen_s[0] + 3  # no backlog


def test_a_scene_from_the_last_source_is_never_shown(feed):
    held, released, scenes = Event(), Event(), []
    feed.observers.append(lambda _: (held.set(), released.wait(30)))
    feed.scene_changed.connect(scenes.append)
    feed.play(SteeredCamera(frame_of(CAST[0])))
    until(held.is_set)
    feed.play(SteeredCamera(frame_of()))
    released.set()
    until(lambda: feed.scene)
    assert not any(scene.tracks for scene in scenes if scene)


def test_a_paused_recording_holds_its_picture_while_time_runs_on(feed, tmp_path):
    for number in range(20):
        save_capture(tmp_path, str(number), wall(700 + number))
    frames = []
    feed.frame_arrived.connect(frames.append)
    feed.play(source_named(str(tmp_path)))
    feed.pause(True)
    until(lambda: len(frames) >= 5)
    (held_mm,) = {frame.depth_mm[0, 0] for frame in frames[2:]}  # the first may have come before the pause
    feed.pause(False)
    until(lambda: frames[-1].depth_mm[0, 0] != held_mm)
    times_s = [frame.time_s for frame in frames]
    assert times_s == sorted(set(times_s))
