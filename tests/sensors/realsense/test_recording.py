import threading
from pathlib import Path

import numpy as np
import pytest

from sensors.catalogue import source_named
from sensors.playback import play
from sensors.source import SourceError
from tests.support.realsense import SoftwareCamera, sdk_or_skip

MODES = [(160, 120, 30)]


def frames_of(path):
    return list(play(source_named(str(path))))


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("recording") / "Zoë.db3"
    pairs = [(np.full((120, 160, 3), number), np.full((120, 160), 500 + number)) for number in range(12)]
    SoftwareCamera(depth=MODES, colour=MODES, unit_m=0.0001).record(path, pairs)
    return path


def test_a_db3_replays_in_order_with_its_unit_and_its_clock(recording):
    frames = frames_of(recording)
    numbers = [int(frame.colour[0, 0, 0]) for frame in frames]
    assert numbers[-11:] == list(range(1, 12))  # The SDK sometimes loses the first pair.
    assert [frame.depth_mm[60, 80] for frame in frames] == pytest.approx([500 + number for number in numbers])
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(len(frames)) / 30, abs=1e-3)


def test_a_name_in_capitals_plays_too(recording, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("DOOR.DB3").write_bytes(recording.read_bytes())
    assert frames_of("DOOR.DB3")[-1].colour[0, 0, 0] == 11
    assert [path.name for path in tmp_path.glob("DOOR*")] == ["DOOR.DB3"]


def test_a_real_bag_is_aligned_to_its_colour(shared):
    sdk_or_skip()
    [frame] = frames_of(shared / "data/realsense/single_depth_color_640x480.bag")
    assert frame.intrinsics.fx == pytest.approx(613.2, abs=0.1)
    assert 300 < np.median(frame.depth_mm[frame.depth_mm > 0]) < 3000


def test_a_recording_without_colour_says_so(tmp_path):
    SoftwareCamera(depth=MODES, colour=[]).record(tmp_path / "depth.db3", [(None, None)] * 3, dead="colour")
    with pytest.raises(SourceError, match=r"depth.db3.*no colour stream"):
        frames_of(tmp_path / "depth.db3")


@pytest.mark.parametrize("name", ["bad.db3", "bad.bag"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_or_mislabelled_recording_is_named(recording, tmp_path, name, kept):
    whole = recording.read_bytes()
    (tmp_path / name).write_bytes(whole[: int(len(whole) * kept)])
    with pytest.raises(SourceError, match=f"{name}.*cut short"):
        frames_of(tmp_path / name)


@pytest.mark.parametrize(
    ("order", "pixels", "rgb"),
    [("yuyv", [[81, 90], [81, 240]], (255, 0, 0)), ("uyvy", [[90, 81], [240, 81]], (255, 0, 0)), ("y8", [[7], [7]], 7)],
)
def test_colour_is_read_in_the_formats_that_save_space(tmp_path, order, pixels, rgb):
    pairs = [(np.tile(pixels, (120, 80, 1)), None)] * 3
    SoftwareCamera(depth=MODES, colour=MODES, order=order).record(tmp_path / "a.db3", pairs)
    frame = frames_of(tmp_path / "a.db3")[-1]
    assert frame.colour.shape == (120, 160, 3)
    assert np.abs(frame.colour.astype(int) - rgb).max() <= 2
    assert frame.depth_mm[60, 80] == 1000


def test_a_recording_whose_streams_are_out_of_step_says_so(tmp_path):
    SoftwareCamera(depth=MODES, colour=MODES).record(tmp_path / "a.db3", [(None, None)] * 30, colour_late_ms=500)
    with pytest.raises(SourceError, match="out of step"):
        frames_of(tmp_path / "a.db3")


def test_a_frame_counter_that_starts_again_loses_nothing(tmp_path):
    camera = SoftwareCamera(depth=MODES, colour=MODES)

    def pairs():
        for number in range(12):
            camera.counted_from = 500 if number < 6 else -6
            yield np.full((120, 160, 3), number), None

    camera.record(tmp_path / "a.db3", pairs())
    assert [frame.colour[0, 0, 0] for frame in frames_of(tmp_path / "a.db3")][-11:] == list(range(1, 12))


@pytest.fixture
def held_resume(monkeypatch):
    """Keeps the thread that resumes playback alive until the event is set."""
    playback, release = sdk_or_skip().playback, threading.Event()
    resume = playback.resume
    monkeypatch.setattr(playback, "resume", lambda self: (resume(self), release.wait(10)))
    yield release
    release.set()
    for thread in threading.enumerate():
        if "RealSense" in thread.name:
            thread.join()


def is_resuming():
    return any(thread.name == "RealSense playback" for thread in threading.enumerate())


def test_closing_waits_for_the_thread_that_resumes_playback(recording, held_resume):
    source = source_named(str(recording))
    source.open()
    timer = threading.Timer(0.7, held_resume.set)
    timer.start()
    source.close()
    was_left = is_resuming()
    timer.join()
    assert not was_left


def test_closing_gives_up_on_a_resume_that_is_stuck(recording, held_resume, monkeypatch, caplog):
    monkeypatch.setattr("sensors.realsense.recording.STOP_WITHIN_S", 0.1)
    source = source_named(str(recording))
    source.open()
    source.close()
    assert is_resuming()
    assert "Gave up waiting for a RealSense recording to resume" in caplog.text
