from contextlib import closing

import pytest

from sensors import catalogue
from sensors.catalogue import available_sources, source_named
from sensors.feed import play
from sensors.realsense import devices
from sensors.source import SourceError
from tests.support.realsense import Bus, SoftwareCamera


@pytest.mark.parametrize(
    ("spec", "label"),
    [("realsense", "RealSense"), ("RealSense:0123", "RealSense 0123"), ("webcam", "Webcam"), ("webcam:2", "Webcam 2")],
)
def test_a_camera_can_be_named_before_it_is_plugged_in(spec, label):
    source = source_named(spec)
    assert (source.label, source.is_recording) == (label, False)


def test_the_simulator_gives_depth():
    with closing(play(source_named("simulator"))) as events:
        assert next(events).depth_mm.any()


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
    monkeypatch.setattr(devices, "new_context", lambda: bus.context)
    monkeypatch.setattr(catalogue, "webcams", lambda: {2: "Desk Camera"})
    assert available_sources() == [("realsense:101", "Software D435 101", True), ("webcam:2", "Desk Camera", False)]
    bus.unplug_all()
