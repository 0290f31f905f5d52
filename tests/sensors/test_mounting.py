from contextlib import closing

import numpy as np
import pytest

from core.frame import Frame
from sensors.mounting import Mounted, SidewaysCheck
from sensors.playback import play
from tests.support.files import gradient


class Camera:
    label, is_recording, has_depth = "The camera", False, False

    def __init__(self, camera_id):
        self.camera_id = camera_id

    def read(self):
        return Frame.webcam(gradient())

    def open(self):
        pass

    close = open


def quarters_turned(camera_id, rotation=None):
    with closing(play(Mounted(Camera(camera_id), rotation))) as events:
        colour = next(events).colour
    return next(count for count in range(4) if np.array_equal(colour, np.rot90(gradient(), -count)))


def test_a_rotation_is_remembered_for_that_camera_alone_until_it_is_changed():
    assert [quarters_turned("door", 90), quarters_turned("door"), quarters_turned("desk")] == [1, 1, 0]
    assert [quarters_turned("door", 0), quarters_turned("door")] == [0, 0]


def test_what_is_no_camera_is_turned_but_not_remembered():
    assert [quarters_turned(None, 270), quarters_turned(None)] == [3, 0]


@pytest.mark.parametrize(
    ("findings", "turns"),
    [
        ([90, 90, None, 0], [0, 90, 90, 0]),
        ([90, None, 90, 180, 0], [0, 0, 0, 0, 0]),
    ],
    ids=["sideways until seen upright", "stray findings"],
)
def test_a_camera_is_called_sideways_once_two_frames_agree(findings, turns):
    remaining = iter(findings)
    check = SidewaysCheck(lambda _: next(remaining))
    assert [check.turn_needed(Frame.webcam(gradient(), time_s=3 * n)) for n in range(len(findings))] == turns


@pytest.mark.parametrize(("finding", "checks"), [(None, 10), (0, 1), (90, 11)])
def test_few_frames_are_checked(finding, checks):
    checked = []
    check = SidewaysCheck(lambda frame: checked.append(frame) or finding)
    for number in range(640):
        check.turn_needed(Frame.webcam(gradient(), time_s=number / 32))
    assert len(checked) == checks
