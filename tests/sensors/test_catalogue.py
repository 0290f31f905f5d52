from contextlib import closing
from itertools import islice

import cv2
import numpy as np
import pytest
from PIL import Image

from core.frame import Frame
from core.gallery import temporary_gallery
from sensors import webcam
from sensors.catalogue import KINDS, available_sources, source_named, storable_spec
from sensors.playback import play
from sensors.realsense import camera, devices
from sensors.source import SourceError
from tests.support.files import film, gradient, save_capture, wall
from tests.support.realsense import Bus, SoftwareCamera
from tests.support.streams import http_camera


@pytest.mark.parametrize(
    ("spec", "label"),
    [("realsense", "RealSense"), ("RealSense:0123", "RealSense 0123"), ("webcam", "Webcam"), ("webcam:2", "Webcam 2")],
)
def test_a_camera_can_be_named_before_it_is_plugged_in(spec, label):
    source = source_named(spec)
    assert (source.label, source.is_recording) == (label, False)


@pytest.fixture
def gallery():
    with temporary_gallery() as opened:
        yield opened


@pytest.fixture
def example(kind, tmp_path, monkeypatch, gallery):
    """A `--source` value of this kind, with something behind it. A new kind needs a case here."""
    small = {"depth": [(160, 120, 30)], "colour": [(160, 120, 30)]}
    match [*kind.words, *kind.suffixes][0]:
        case "realsense":
            bus = Bus()
            for module in camera, devices:
                monkeypatch.setattr(module, "camera_context", lambda: bus.context)
            with bus.plug(SoftwareCamera(**small)).running():
                yield "realsense"
            bus.unplug_all()
        case "webcam":
            video, real_capture = film(tmp_path / "a.avi", "MJPG", moving=True), cv2.VideoCapture
            monkeypatch.setattr(cv2, "VideoCapture", lambda _number: real_capture(str(video)))
            yield "webcam:0"
        case "rtsp" | "camera" as word:
            with http_camera() as served:
                yield served.address if word == "rtsp" else storable_spec(served.address, lambda: gallery)
        case ".bag":
            SoftwareCamera(**small).record(tmp_path / "a.db3", [(None, None)] * 5)
            yield str(tmp_path / "a.db3")
        case ".3gp":
            yield str(film(tmp_path / "a.avi", "MJPG"))
        case "/":
            for name in "abc":
                save_capture(tmp_path, name, wall(600))
            yield str(tmp_path)
        case word:
            yield word


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.usage)
def test_every_kind_keeps_the_contract(kind, example, gallery):
    source = source_named(example, 90, gallery=lambda: gallery)
    source.close()
    for _ in range(2):
        with closing(play(source)) as events:
            before, frame = islice((event for event in events if isinstance(event, Frame)), 2)
        lens = frame.intrinsics
        assert lens.height > lens.width
        assert (frame.colour.shape, frame.colour.dtype) == ((lens.height, lens.width, 3), np.uint8)
        assert source.has_depth == (frame.depth_mm is not None)
        if source.has_depth:
            assert (frame.depth_mm.shape, frame.depth_mm.dtype) == ((lens.height, lens.width), np.float32)
        assert frame.time_s > before.time_s
    assert source.label
    assert source.is_recording == bool(kind.suffixes)


def test_a_folder_of_photographs_has_a_webcams_field_of_view(tmp_path):
    Image.fromarray(gradient()).save(tmp_path / "a.png")
    [frame] = play(source_named(str(tmp_path)))
    assert 2 * np.degrees(np.arctan(frame.intrinsics.width / 2 / frame.intrinsics.fx)) == pytest.approx(60, abs=1)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("", "not a source"), ("webcam:front", "not a source"), ("kinect", "no such file"), ("a.jpg", "one picture")],
)
def test_anything_else_is_refused_with_the_reason(tmp_path, monkeypatch, spec, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jpg").touch()
    with pytest.raises(SourceError, match=cause):
        source_named(spec)


def test_depth_cameras_are_offered_first(monkeypatch):
    bus = Bus()
    bus.plug(SoftwareCamera("101"))
    monkeypatch.setattr(devices, "camera_context", lambda: bus.context)
    monkeypatch.setattr(webcam, "webcams", lambda: {2: "Desk Camera"})
    assert available_sources() == [("realsense:101", "Software D435 101", True), ("webcam:2", "Desk Camera", False)]
    bus.unplug_all()
