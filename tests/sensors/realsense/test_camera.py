import subprocess
import sys
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from core.frame import Frame
from sensors import playback
from sensors.playback import Outage, play
from sensors.realsense import RealSenseCamera, camera, devices, discover, sdk
from sensors.realsense.devices import Device, Mode
from sensors.realsense.sdk import explained
from sensors.source import SourceError
from tests.support.realsense import BASELINE_M, Bus, SoftwareCamera, sdk_or_skip

SMALL = {"depth": [(160, 120, 30)], "colour": [(160, 120, 30)]}


@pytest.fixture
def bus(monkeypatch):
    monkeypatch.setattr(camera, "SETTLING_FRAMES", 0)
    monkeypatch.setattr(camera, "MAX_FRAME_AGE_S", 60)
    bus = Bus()
    for module in camera, devices:
        monkeypatch.setattr(module, "camera_context", lambda: bus.context)
    yield bus
    bus.unplug_all()


@pytest.fixture
def source(bus):
    with closing(RealSenseCamera()) as source:
        yield source


def centre_of(mask):
    return np.argwhere(mask).mean(axis=0)[::-1]


@pytest.mark.parametrize("unit_m", [0.001, 0.0001])
def test_depth_comes_in_millimetres_where_the_colour_camera_sees_it(bus, source, unit_m):
    device = bus.plug(SoftwareCamera(unit_m=unit_m))
    source.open()
    depth_mm = np.zeros((480, 640))
    depth_mm[200:241, 380:421] = 600
    device.push(depth_mm=depth_mm)
    frame = source.read()
    point_mm = np.array([(400 - 320) / 385 * 600 + 1000 * BASELINE_M, (220 - 240) / 385 * 600, 600])
    assert frame.depth_mm.dtype == np.float32
    assert frame.depth_mm.max() == pytest.approx(600)
    assert centre_of(frame.depth_mm > 0) == pytest.approx(frame.intrinsics.project(point_mm), abs=1)


@pytest.mark.parametrize(("order", "sent"), [("rgb8", (200, 100, 0)), ("bgr8", (0, 100, 200))])
def test_colour_is_rgb_and_frames_can_be_kept(bus, source, order, sent):
    device = bus.plug(SoftwareCamera(order=order, **SMALL))
    source.open()
    frames = []
    for _ in range(40):  # The SDK stalls once 15 of its own buffers are held.
        device.push(np.full((120, 160, 3), sent))
        frames.append(source.read())
    assert {tuple(frame.colour[0, 0]) for frame in frames} == {(200, 100, 0)}


@pytest.mark.parametrize("model", ["inverse_brown_conrady", "modified_brown_conrady", "brown_conrady"])
def test_lens_distortion_is_removed_from_colour_and_depth(bus, source, model):
    device = bus.plug(SoftwareCamera(lens=(model, -0.055)))
    source.open()
    lens = device.colour_profiles[0].get_intrinsics()
    point_mm = np.array([324.5, 231.8, 700])
    assert bus.rs.rs2_project_point_to_pixel(lens, point_mm) == pytest.approx([600, 440], abs=0.1)
    x, y = np.round((point_mm[:2] - (1000 * BASELINE_M, 0)) / 700 * 385 + (320, 240)).astype(int)
    colour, depth_mm = np.zeros((480, 640, 3)), np.zeros((480, 640))
    colour[435:446, 595:606], depth_mm[y - 4 : y + 5, x - 4 : x + 5] = 255, 700
    device.push(colour, depth_mm)
    frame = source.read()
    expected = frame.intrinsics.project(point_mm)
    assert np.linalg.norm(expected - (600, 440)) > 5
    assert centre_of(frame.colour[..., 0] > 127) == pytest.approx(expected, abs=0.6)
    assert centre_of(frame.depth_mm > 0) == pytest.approx(expected, abs=1.5)


def test_usb3_gets_the_best_depth_mode_at_full_rate(bus, source):
    modes = [(width, height, fps) for width, height in [(1280, 720), (848, 480), (640, 480)] for fps in (15, 30, 60)]
    device = bus.plug(SoftwareCamera(depth=modes, colour=modes))
    source.open()
    assert device.streaming() == [(848, 480, 30), (640, 480, 30)]
    assert source.label == "Software D435 101"


def test_usb2_falls_back_and_says_so(bus, source):
    modes = [(1280, 720, 6), (640, 480, 30), (640, 480, 15), (640, 480, 6)]
    device = bus.plug(SoftwareCamera(usb="2.1", depth=[*modes, (480, 270, 60)], colour=modes))
    source.open()
    assert device.streaming() == [(640, 480, 15)] * 2
    assert "USB 2" in source.label


def test_streams_from_one_sensor_share_a_size(bus):
    depth, colour = (
        tuple(Mode(width, 480, 30, pixels, sensor=0) for width in (640, 848))
        for pixels in (bus.rs.format.z16, bus.rs.format.rgb8)
    )
    pairs = Device("D405", "1", False, depth, colour).mode_pairs()
    assert [(depth.width, colour.width) for depth, colour in pairs] == [(848, 848), (640, 640)]


@pytest.mark.parametrize(("colour", "cause"), [([(640, 480, 15)], "no mode"), ([], "no colour stream")])
def test_a_camera_without_a_usable_mode_is_refused(bus, source, colour, cause):
    bus.plug(SoftwareCamera(colour=colour))
    with pytest.raises(SourceError, match=cause):
        source.open()


def test_a_serial_number_picks_the_camera(bus):
    first, second = bus.plug(SoftwareCamera("101")), bus.plug(SoftwareCamera("202"))
    assert {device.serial for device in discover().devices} == {"101", "202"}
    with closing(RealSenseCamera("202")) as source:
        source.open()
        assert (first.streaming(), len(second.streaming())) == ([], 2)
    with pytest.raises(SourceError, match=r"303 is not plugged in.*202"):
        RealSenseCamera("303").open()


def test_another_camera_does_not_take_the_place_of_one_that_is_unplugged(bus, source, monkeypatch):
    bus.plug(SoftwareCamera("101"))
    source.open()
    bus.plug(SoftwareCamera("202"))
    found = discover()
    others = found._replace(devices=[each for each in found.devices if each.serial == "202"])
    monkeypatch.setattr("sensors.realsense.camera.discover", lambda: others)
    with pytest.raises(SourceError, match="101 is not plugged in"):
        source.open()


def test_a_busy_camera_opens_once_it_is_free(bus, source):
    device = bus.plug(SoftwareCamera(**SMALL))
    with closing(RealSenseCamera()) as other:
        other.open()
        with pytest.raises(SourceError, match="in use by another program"):
            source.open()
    source.open()
    device.push()
    assert source.read()


@pytest.mark.parametrize("dead", ["colour", "depth"])
def test_a_half_dead_camera_gives_no_frame_and_is_reported(bus, source, monkeypatch, dead):
    monkeypatch.setattr(camera, "HALF_DEAD_AFTER_S", 0.1)
    device = bus.plug(SoftwareCamera(**SMALL))
    source.open()
    device.push()
    assert source.read()
    monkeypatch.setattr(camera, "READ_WAIT_S", 0.03)

    def read_on():
        for _ in range(60):
            device.push(dead=dead)
            assert source.read() is None

    with pytest.raises(SourceError, match=f"{dead} stream has stopped"):
        read_on()


def test_colour_and_depth_from_different_moments_make_no_frame(bus, source, monkeypatch):
    monkeypatch.setattr(camera, "READ_WAIT_S", 0.03)
    monkeypatch.setattr(camera, "HALF_DEAD_AFTER_S", 60)
    device = bus.plug(SoftwareCamera(**SMALL))
    source.open()
    for _ in range(12):
        device.push(colour_late_ms=-2000)
        assert source.read() is None


def test_a_frame_that_has_lain_in_the_queue_is_dropped(bus, source, monkeypatch):
    device = bus.plug(SoftwareCamera(**SMALL))
    source.open()
    device.push()
    later = SimpleNamespace(monotonic=lambda: time.monotonic() + 2 * camera.MAX_FRAME_AGE_S, sleep=time.sleep)
    monkeypatch.setattr(camera, "time", later)
    assert source.read() is None


def test_the_first_frames_are_left_to_the_exposure(bus, source, monkeypatch):
    monkeypatch.setattr(camera, "SETTLING_FRAMES", 2)
    device = bus.plug(SoftwareCamera(**SMALL))
    source.open()
    assert [bool(device.push() or source.read()) for _ in range(3)] == [False, False, True]


def test_the_feed_survives_a_camera_that_is_absent_then_stalls_then_returns(bus, source, monkeypatch):
    for name, seconds in {"RETRY_EVERY_S": 0.01, "STALLED_AFTER_S": 0.1, "REOPEN_AFTER_S": 0.2}.items():
        monkeypatch.setattr(playback, name, seconds)
    stop = threading.Event()
    with closing(play(source, stop=stop)) as events:
        assert "No RealSense camera" in next(events).message
        with bus.plug(SoftwareCamera(**SMALL)).running():
            before = next(events)
        assert "no frames" in next(event for event in events if isinstance(event, Outage)).message
        bus.unplug_all()
        assert "101 is not plugged in" in next(events).message
        with bus.plug(SoftwareCamera(**SMALL)).running():
            after = next(events)
    assert isinstance(after, Frame)
    assert after.time_s > before.time_s


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("xioctl(VIDIOC_S_FMT) failed, errno=16 Last Error: Device or resource busy", "another program"),
        ('ReadSample returned: HResult 0xc00d3704: "Die Hardware-MFT konnte..."', "another program"),
        ("failed to set power state", "99-realsense-libusb.rules"),
        ('HResult 0x80070005: "Access is denied."', "Privacy"),
        ("Device disconnected. Failed to reconnect: No device connected5000", "unplugged"),
        ("Something new", "Something new"),
    ],
)
def test_faults_that_need_hardware_are_told_apart_by_their_text(text, remedy):
    assert remedy in str(explained(RuntimeError(text), "The camera"))


def test_without_the_sdk_there_is_a_reason_and_no_camera(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    sdk.camera_context.cache_clear()
    found, [fault] = discover()
    assert found == []
    assert "pyrealsense2" in fault


@pytest.fixture
def resets(bus, monkeypatch):
    resets = []
    monkeypatch.setattr(bus.rs.device, "hardware_reset", lambda device: resets.append(device))
    return resets


def test_a_camera_that_stays_stalled_is_reset(bus, source, resets):
    device = bus.plug(SoftwareCamera(**SMALL))
    for _ in range(3):
        source.open()
        device.push()
        assert source.read()
    source.open()
    source.open()
    assert not resets
    with pytest.raises(SourceError, match="being reset"):
        source.open()
    source.open()
    device.push()
    assert source.read()
    assert len(resets) == 1


def test_a_stop_that_blocks_is_given_up_and_the_camera_is_reset(bus, source, resets, monkeypatch):
    bus.plug(SoftwareCamera(**SMALL))
    source.open()
    freed, stop = threading.Event(), bus.rs.pipeline.stop
    with monkeypatch.context() as stuck:
        stuck.setattr(sdk, "STOP_WITHIN_S", 0.05)
        stuck.setattr(bus.rs.pipeline, "stop", lambda pipeline: (freed.wait(), stop(pipeline)))
        with pytest.raises(SourceError, match="being reset"):
            source.open()
    [stopping] = [thread for thread in threading.enumerate() if "RealSense" in thread.name]
    freed.set()
    stopping.join()
    source.open()
    assert len(resets) == 1


def test_a_stop_that_blocks_does_not_keep_the_program_from_ending():
    program = """
import threading, types
from sensors.realsense import sdk
sdk.STOP_WITHIN_S = 0.05
sdk.camera_context()
assert not sdk.stop_in_time(types.SimpleNamespace(stop=threading.Event().wait))
"""
    sdk_or_skip()
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_retries_share_one_context(monkeypatch):
    made = []
    monkeypatch.setattr(sdk, "new_context", lambda: made.append(Bus()) or made[-1].context)
    sdk.camera_context.cache_clear()
    for _ in range(3):
        with pytest.raises(SourceError, match="plugged in"):
            RealSenseCamera().open()
        discover()
    sdk.camera_context.cache_clear()
    assert len(made) == 1
