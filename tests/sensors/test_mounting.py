from contextlib import closing

import numpy as np
import pytest

from core.frame import ROTATIONS, Box, Frame, Intrinsics
from sensors.mounting import Mounted, Mounting, Sideways, SidewaysCheck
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


def test_a_flip_is_remembered_apart_from_the_rotation():
    def shown(rotation=None, flip=None):
        with closing(play(Mounted(Camera("door"), rotation, flip))) as events:
            return next(events).colour

    assert np.array_equal(shown(flip=True), np.fliplr(gradient()))
    assert np.array_equal(shown(90), np.fliplr(np.rot90(gradient(), -1)))
    assert np.array_equal(shown(flip=False), np.rot90(gradient(), -1))


def test_a_flip_mirrors_the_points_in_space():
    depth_mm = np.random.default_rng(0).uniform(500, 900, (4, 6)).astype(np.float32)
    frame = Frame(np.zeros((4, 6, 3), np.uint8), depth_mm, Intrinsics(6, 4, 9, 9, 1.25, 2))
    flipped = Mounting(flip=True).apply(frame)
    mirrored = np.fliplr(frame.intrinsics.point_cloud(depth_mm)) * (-1, 1, 1)
    assert flipped.intrinsics.point_cloud(flipped.depth_mm) == pytest.approx(mirrored)


@pytest.mark.parametrize("flip", [False, True])
def test_the_rotation_that_is_advised_turns_the_picture_upright(flip):
    source, frame = Mounted(Camera(None), 180, flip), Frame.webcam(gradient())
    advised = Mounting(Sideways.of(source, 90).rotation, flip)
    assert np.array_equal(advised.apply(frame).colour, source.mounting.apply(frame).rotated(90).colour)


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


@pytest.mark.parametrize("further", ROTATIONS)
@pytest.mark.parametrize("mounting", [Mounting(rotation, flip) for rotation in ROTATIONS for flip in (False, True)])
def test_a_box_is_given_in_the_cameras_own_pixels(mounting, further):
    box, colour = Box(5, 10, 25, 17), np.zeros((48, 64, 3), np.uint8)
    colour[box.slices] = 255
    frame = mounting.apply(Frame.webcam(colour)).rotated(further)
    assert frame.box_in_original(Box.around(np.argwhere(frame.colour[..., 0])[:, ::-1])) == box
