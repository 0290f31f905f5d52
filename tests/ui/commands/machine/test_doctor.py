import math

import pytest
from click.testing import CliRunner

from app import main
from core.models.files import MODEL_FILES, models_folder
from sensors.realsense import camera, devices
from tests.support.realsense import Bus, SoftwareCamera
from ui import qt_libraries
from ui.benchmark import live


@pytest.fixture
def bus(monkeypatch):
    bus = Bus()
    for module in (camera, devices):
        monkeypatch.setattr(module, "camera_context", lambda: bus.context)
    monkeypatch.setattr(qt_libraries, "ALWAYS", {})
    monkeypatch.setattr(live, "frames_per_s", lambda: (8.0, 2.0))
    yield bus
    bus.unplug_all()


def doctor():
    return CliRunner().invoke(main, ["doctor"])


def test_no_camera_and_no_model_files_are_no_fault(bus):
    result = doctor()
    assert result.exit_code == 0
    assert "No RealSense camera" in result.stdout
    assert "sidelong models download" in result.stdout
    assert "about 8 frames a second with one face and depth, and 2 with four. Names will come slowly." in result.stdout


def test_the_frame_rate_is_measured_on_simulated_visitors(monkeypatch):
    monkeypatch.setattr(live, "FRAMES_PER_S", 3)
    assert all(0 < rate < math.inf for rate in live.frames_per_s())


def test_a_camera_is_run_for_a_moment(bus):
    with bus.plug(SoftwareCamera(depth=[(160, 120, 30)], colour=[(160, 120, 30)], usb="2.1")).running():
        result = doctor()
    assert result.exit_code == 0
    assert "USB 2" in result.stdout
    assert "160x120 at" in result.stdout
    assert "depth in 100%" in result.stdout


def test_a_camera_that_cannot_start_is_a_fault(bus):
    bus.plug(SoftwareCamera(colour=[(640, 480, 6)]))
    result = doctor()
    assert result.exit_code == 1
    assert "offers no mode" in result.stdout


def test_a_damaged_model_file_is_a_fault(bus):
    (models_folder() / MODEL_FILES[0].name).write_bytes(b"half")
    result = doctor()
    assert result.exit_code == 1
    assert "cut short" in result.stdout
