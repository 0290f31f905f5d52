import re
import struct

import av
import numpy as np
import pytest

from core.frame import Frame
from sensors.catalogue import source_named
from sensors.playback import Outage, play
from sensors.source import SourceError
from tests.support.files import film, gradient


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


@pytest.mark.parametrize(("suffix", "codec"), [("mkv", "mpeg4"), ("mpg", "mpeg2video"), ("mts", "mpeg2video")])
def test_sound_may_far_outlast_the_picture(tmp_path, suffix, codec):
    with av.open(path := tmp_path / f"a.{suffix}", "w") as file:
        video, audio = file.add_stream(codec, 25, width=64, height=48), file.add_stream("mp2", 48000)
        for _ in range(50):
            file.mux(video.encode(av.VideoFrame.from_ndarray(gradient())))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 10 * 48000), np.int16), layout="mono")
        silence.sample_rate, silence.pts = 48000, 0
        file.mux([*video.encode(), *audio.encode(silence), *audio.encode()])
    assert [type(event) for event in events_of(path)] == [Frame] * 50
    if suffix == "mkv":  # the others do not state their length
        path.write_bytes(path.read_bytes()[: path.stat().st_size // 10])
        assert "cut short" in events_of(path)[-1].message


def test_each_bad_frame_is_reported_and_the_video_plays_on(tmp_path):
    path = film(tmp_path / "a.avi", "MJPG")
    content = bytearray(path.read_bytes())
    pictures = [found.span() for found in re.finditer(rb"\xff\xd8.*?\xff\xd9", content, re.DOTALL)]
    for start, stop in pictures[5], pictures[15], pictures[16], pictures[45]:
        content[start:stop] = bytes(stop - start)
    path.write_bytes(content)
    events = events_of(path)
    assert len(events) == 50
    assert [number for number, event in enumerate(events) if isinstance(event, Outage)] == [5, 15, 16, 45]


def test_what_is_no_video_is_named_once(tmp_path, capfd):
    (tmp_path / "a.mp4").write_text("<html>Not found</html>")
    with pytest.raises(SourceError, match=r"a.mp4: this is not a video"):
        events_of(tmp_path / "a.mp4")
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("is_turned", "shape"), [(False, (48, 128)), (True, (128, 48))])
def test_pixels_that_are_not_square_are_given_their_true_shape(tmp_path, is_turned, shape):
    path = film(tmp_path / "a.mp4", "mp4v")
    content = bytearray(path.read_bytes())
    struct.pack_into(">2i", content, content.index(b"tkhd") + 80, 128 << 16, 48 << 16)  # The size on display.
    if is_turned:
        struct.pack_into(">5i", content, content.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(content)
    frame = events_of(path)[0]
    assert frame.colour.shape[:2] == (frame.intrinsics.height, frame.intrinsics.width) == shape
