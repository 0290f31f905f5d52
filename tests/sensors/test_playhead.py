import cv2
import numpy as np
import pytest

from sensors.catalogue import source_named
from sensors.playhead import Playhead
from sensors.source import SourceError
from tests.support.files import save_capture, wall
from tests.support.realsense import SoftwareCamera

COUNT, STEP = 20, 10  # a frame's grey level is its number of steps


def folder(path):
    for number in range(COUNT):
        frame = wall(700)
        frame.colour[:] = STEP * number
        save_capture(path, str(number), frame)
    return path


def video(path):
    writer = cv2.VideoWriter(str(path / "a.mp4"), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"mp4v"), 25, (64, 48))
    for number in range(COUNT):
        writer.write(np.full((48, 64, 3), STEP * number, np.uint8))
    writer.release()
    return path / "a.mp4"


def db3(path):
    modes, pairs = [(160, 120, 30)], [(np.full((120, 160, 3), STEP * number), None) for number in range(COUNT)]
    SoftwareCamera(depth=modes, colour=modes).record(path / "a.db3", pairs)
    return path / "a.db3"


def next_frame(playhead):
    return next(frame for _ in range(10 * COUNT) if (frame := playhead.read()))


@pytest.mark.parametrize(("make", "slack"), [(folder, 0), (video, 0), (db3, 1)])  # the SDK may lose the first pair
def test_a_recording_goes_to_any_frame_holds_it_and_plays_on(tmp_path, make, slack):
    playhead, frames = Playhead(source_named(str(make(tmp_path)))), []
    playhead.open()
    playhead.frame_count = COUNT + 1  # as if the file's own count were too high
    for number in 13, 14, 3, 500, -1, 7:
        playhead.go_to(number)
        frames += [next_frame(playhead), next_frame(playhead)]
    playhead.paused = False
    frames.append(next_frame(playhead))
    playhead.close()
    shown = [round((frame.colour.mean() + 2) / STEP) for frame in frames]
    assert shown == pytest.approx([*np.repeat([13, 14, 3, COUNT - 1, 0, 7], 2), 8], abs=slack)
    assert (playhead.number, playhead.frame_count) == pytest.approx((8, COUNT), abs=slack)
    assert all(0 < step_s < 0.1 for step_s in np.diff([frame.time_s for frame in frames]))


def test_it_stays_on_a_bad_frame_until_it_is_moved(tmp_path):
    (folder(tmp_path) / "4_color.png").write_text("no picture")
    playhead = Playhead(source_named(str(tmp_path)))
    playhead.open()
    playhead.go_to(4)
    with pytest.raises(SourceError, match="4_color"):
        playhead.read()
    assert playhead.read() is None
    playhead.go_to(3)
    assert playhead.read().colour.mean() == 3 * STEP


def test_one_picture_is_read_once_and_held(tmp_path):
    playhead = Playhead(source_named(str(picture := save_capture(tmp_path, "a", wall(700))), or_picture=True))
    playhead.open()
    first = playhead.read()
    picture.unlink()
    assert playhead.read().depth_mm is first.depth_mm is not None
