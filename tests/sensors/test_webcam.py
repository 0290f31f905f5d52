import sys
import threading
from contextlib import closing
from queue import SimpleQueue

import numpy as np
import pytest

from sensors import webcam
from sensors.source import SourceError
from sensors.webcam import Webcam, webcams


class Capture:
    """OpenCV has no software camera. Like its capture, this one blocks until there is a picture or a failure."""

    def __init__(self):
        self.results, self.released = SimpleQueue(), False

    def isOpened(self):  # noqa: N802
        return True

    def set(self, *_):
        pass

    def read(self):
        return self.results.get()

    def release(self):
        self.released = True


@pytest.fixture
def nodes(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(webcam, "VIDEO4LINUX", tmp_path)
    return tmp_path


def test_a_stall_a_frozen_picture_and_unplugging_are_each_noticed(monkeypatch):
    capture, blue = Capture(), np.full((48, 64, 3), (255, 0, 0), np.uint8)
    monkeypatch.setattr(webcam.cv2, "VideoCapture", lambda number: capture)
    threads = threading.active_count()
    with closing(Webcam(0)) as source:
        source.open()
        assert source.read() is None
        monkeypatch.setattr(webcam, "READ_WAIT_S", 30)
        for result in [(True, blue), (True, blue.copy()), (False, None)]:
            capture.results.put(result)
        assert tuple(source.read().colour[0, 0]) == (0, 0, 255)
        assert source.read() is None
        with pytest.raises(SourceError, match="Webcam 0 gives no picture"):
            source.read()
    assert capture.released
    assert threading.active_count() == threads


def test_a_webcam_that_is_not_there_says_what_to_check(nodes, capfd):
    with closing(Webcam(63)) as source, pytest.raises(SourceError, match="plugged in"):
        source.open()
    with pytest.raises(SourceError, match="No webcam"):
        Webcam().open()
    assert capfd.readouterr().err == ""


def test_metadata_nodes_and_realsense_nodes_are_no_webcams(nodes):
    listed = [("Intel(R) RealSense(TM) Depth Ca", 0), ("Desk Camera: Desk C", 0), ("Desk Camera: Desk C", 1)]
    for number, (name, index) in enumerate(listed):
        (node := nodes / f"video{number}").mkdir()
        (node / "name").write_text(f"{name}\n")
        (node / "index").write_text(f"{index}\n")
    assert webcams() == {1: "Desk Camera"}


@pytest.mark.parametrize("other", ["Back", "Front"])
def test_another_webcam_does_not_take_the_place_of_one_that_is_unplugged(nodes, monkeypatch, other):
    plugged_in, opened = {0: "Front", 2: other}, []
    monkeypatch.setattr(webcam, "webcams", lambda: plugged_in)
    monkeypatch.setattr(webcam.cv2, "VideoCapture", lambda number: opened.append(number) or Capture())
    with closing(Webcam()) as source:
        source.open()
        del plugged_in[0]
        with pytest.raises(SourceError, match="not plugged in"):
            source.open()
        plugged_in[4] = "Front"
        source.open()
        del plugged_in[2]
        source.open()
    assert opened == [0, 4, 4]
