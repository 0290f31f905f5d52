import struct

import cv2
import numpy as np
import pytest

from sensors.catalogue import source_named
from sensors.feed import play
from sensors.source import SourceError
from tests.support.files import gradient


def film(path, codec):
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*codec), 25, (64, 48))
    for _ in range(50):
        writer.write(np.ascontiguousarray(gradient()[..., ::-1]))
    writer.release()
    return path


def events_of(path):
    return list(play(source_named(str(path))))


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "mp4v"), ("avi", "MJPG")])
def test_a_video_plays_to_its_end_in_rgb_on_its_own_clock(tmp_path, suffix, codec):
    frames = events_of(film(tmp_path / f"a.{suffix}", codec).rename(tmp_path / f"Zoë %03d.{suffix.upper()}"))
    assert [frame.time_s for frame in frames] == pytest.approx(np.arange(50) / 25)
    assert frames[-1].depth_mm is None
    assert np.abs(frames[-1].colour.astype(int) - gradient()).mean() < 6


def test_a_phone_held_upright_gives_upright_frames(tmp_path):
    path = film(tmp_path / "a.mp4", "mp4v")
    content = bytearray(path.read_bytes())
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)  # A quarter turn.
    path.write_bytes(content)
    assert np.abs(events_of(path)[0].colour.astype(int) - np.rot90(gradient(), -1)).mean() < 6


def test_a_video_that_is_cut_short_plays_and_then_says_so(tmp_path):
    path = film(tmp_path / "a.avi", "MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    *frames, outage = events_of(path)
    assert 10 < len(frames) < 30
    assert "a.avi: the video is cut short" in outage.message


def test_what_is_no_video_is_named_once(tmp_path, capfd):
    (tmp_path / "a.mp4").write_text("<html>Not found</html>")
    with pytest.raises(SourceError, match=r"a.mp4: this is not a video"):
        events_of(tmp_path / "a.mp4")
    assert capfd.readouterr().err == ""
