import time
from contextlib import closing

import numpy as np
import pytest

from core.frame import Frame
from sensors import stream
from sensors.address import PASSWORD_MARK, PASSWORD_VARIABLE
from sensors.catalogue import source_named
from sensors.playback import Outage, play
from tests.support.files import gradient
from tests.support.streams import PASSWORD, RtspCamera, mjpeg_camera


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    with closing(RtspCamera(tmp_path_factory.mktemp("camera"), gradient())) as camera:
        yield camera


def first(kind, events):
    return next(event for event in events if isinstance(event, kind))


def test_the_password_can_come_from_the_environment(camera, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    with closing(play(source_named(camera.address(PASSWORD_MARK)))) as events:
        assert np.abs(next(events).colour.astype(int) - gradient()).mean() < 12


def test_a_wrong_password_is_suggested_and_never_shown(camera, capfd, caplog):
    with closing(play(source_named(camera.address("hunter3")))) as events:
        message = next(events).message
    assert message.startswith(f"rtsp://127.0.0.1:{camera.port} gives no picture")
    assert "hunter" not in message + caplog.text + "".join(capfd.readouterr())


def test_a_slow_reader_gets_the_newest_frame(monkeypatch):
    with mjpeg_camera(monkeypatch) as camera, closing(play(source_named(camera.address))) as events:
        first(Frame, events)
        for level in (100, 200):
            camera.level, enough = level, camera.sent + 50
            while camera.sent < enough:
                time.sleep(0.01)
        assert first(Frame, events).colour.mean() == pytest.approx(200, abs=3)


def test_a_camera_that_falls_silent_is_given_up_and_tried_again(monkeypatch):
    monkeypatch.setattr(stream, "READ_WITHIN_S", 0.5)
    with mjpeg_camera(monkeypatch) as camera, closing(play(source_named(camera.address))) as events:
        first(Frame, events)
        camera.level = None
        while "gives no picture" not in first(Outage, events).message:
            pass
        camera.level = 200
        assert first(Frame, events).colour.mean() == pytest.approx(200, abs=3)
