"""The scene in front of the simulated camera, and rendering one frame of it."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from core.frame import Frame
from core.head.geometry import HeadPose, line_of_sight, turn
from sensors.simulator import props
from sensors.simulator.figure import NECK_MM, figure_of
from sensors.simulator.lighting import Lamp, Lighting
from sensors.simulator.mesh import Mesh
from sensors.simulator.person import SimulatedPerson
from sensors.simulator.room import LENS, empty_room
from sensors.simulator.stereo import capture

_NECK_SHARE_OF_TURN = 0.4
_PORTRAIT_DISTANCE_MM = 600.0
_PORTRAIT_WIDTH_MM = 210.0  # the width that a portrait shows, at the depth of the face


class Attack(Enum):
    FLAT_PRINT = "flat print"
    CURVED_PRINT = "curved print"
    PHONE = "phone"
    TABLET = "tablet"


class _Medium(NamedTuple):
    width_mm: float
    aspect: float
    distance_share: float = 1.0  # a small screen is held nearer, to make its face look large
    bend_radius_mm: float = np.inf
    is_screen: bool = False


_MEDIA = {
    Attack.FLAT_PRINT: _Medium(210, 297 / 210),
    Attack.CURVED_PRINT: _Medium(210, 297 / 210, bend_radius_mm=100),
    Attack.PHONE: _Medium(74, 2.0, distance_share=0.5, is_screen=True),
    Attack.TABLET: _Medium(175, 1.42, distance_share=0.85, is_screen=True),
}


@dataclass(frozen=True)
class Actor:
    """A person whose skull's centre is at (`x_mm`, `y_mm`, `distance_mm`), or with `attack`, their portrait there."""

    person: SimulatedPerson
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0
    distance_mm: float = 700.0
    x_mm: float = 0.0
    y_mm: float = 0.0
    attack: Attack | None = None

    @property
    def pose(self) -> HeadPose:
        """The ground truth for a head that is there in person."""
        centre_mm = np.array([self.x_mm, self.y_mm, self.distance_mm], float)
        return HeadPose.from_angles(centre_mm, self.yaw_deg, self.pitch_deg, self.roll_deg, self.person.traits.scale)

    def draw(self, frame: Frame, lamp: Lamp) -> None:
        if self.attack is not None:
            self._draw_portrait(frame, lamp, _MEDIA[self.attack])
            return
        figure, pose = figure_of(self.person), self.pose
        for mesh in figure.head:
            mesh.draw(frame, pose, lamp)
        body_yaw_deg = self.yaw_deg - _NECK_SHARE_OF_TURN * np.clip(self.yaw_deg, -90, 90)
        upright = line_of_sight(pose.skull_centre_mm) @ turn(body_yaw_deg, 0, 0.3 * self.roll_deg)
        body = HeadPose(upright, pose.to_camera(NECK_MM) - pose.scale * upright @ NECK_MM, pose.scale)
        figure.body.draw(frame, body, lamp, texel_mm=2)

    def _draw_portrait(self, frame: Frame, lamp: Lamp, medium: _Medium) -> None:
        place_mm = medium.distance_share * np.array([self.x_mm, self.y_mm, self.distance_mm - 80])
        pose = HeadPose(self.pose.rotation, place_mm)
        _portrait(self.person, medium).draw(frame, pose, lamp, texel_mm=medium.width_mm / 240)
        grip = HeadPose(pose.rotation, pose.to_camera(np.array([0, medium.width_mm * medium.aspect / 2 + 15, 40])), 0.8)
        for mesh in props.hand():
            mesh.draw(frame, grip, lamp)


@dataclass(frozen=True)
class SimulatedScene:
    """Who is in view, and how they are lit. `noise` is in multiples of a D435's; 0 gives perfect depth."""

    subjects: tuple[Actor, ...] = ()
    lighting: Lighting = Lighting.NATURAL
    noise: float = 1.0


def render(scene: SimulatedScene, *, seed: int = 0, time_s: float = 0.0) -> Frame:
    """One 640x480 frame. `seed` picks the noise."""
    frame = empty_room(scene.lighting)
    for subject in scene.subjects:
        subject.draw(frame, scene.lighting.lamp)
    return capture(frame, seed=seed, noise=scene.noise, time_s=time_s)


def still(
    person: SimulatedPerson | int,
    yaw_deg: float = 0.0,
    pitch_deg: float = 0.0,
    roll_deg: float = 0.0,
    *,
    distance_mm: float = 700.0,
    lighting: Lighting = Lighting.NATURAL,
    attack: Attack | None = None,
    noise: float = 1.0,
    seed: int = 0,
) -> tuple[Frame, HeadPose]:
    """A frame of one person, who may be given by their seed, and the true pose of their head."""
    person = person if isinstance(person, SimulatedPerson) else SimulatedPerson(person)
    actor = Actor(person, yaw_deg, pitch_deg, roll_deg, distance_mm, attack=attack)
    return render(SimulatedScene((actor,), lighting, noise), seed=seed), actor.pose


@lru_cache(maxsize=8)
def _portrait(person: SimulatedPerson, medium: _Medium) -> Mesh:
    frame, pose = still(person, distance_mm=_PORTRAIT_DISTANCE_MM, noise=0)
    width_px = round(_PORTRAIT_WIDTH_MM * LENS.fx / (pose.translation_mm[2] + 50))
    picture = cv2.getRectSubPix(frame.colour, (width_px, round(width_px * medium.aspect)), (LENS.cx, LENS.cy))
    border = (18, 18, 20) if medium.is_screen else (246, 246, 242)
    cv2.rectangle(picture, (0, 0), (picture.shape[1] - 1, picture.shape[0] - 1), border, thickness=16)
    return props.sheet(picture, medium.width_mm, bend_radius_mm=medium.bend_radius_mm, luminous=medium.is_screen)
