"""The inspector's pictures: a head in one of several styles, the marks on it, and a probe to lay beside it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps

from core.frame import Array, Box, Frame
from core.head.face import Face
from core.head.geometry import SKULL_CENTRE_MM
from core.head.model import LANDMARKS_MM, mean_head
from core.head.pose.placement import Placement, facing
from core.views.alignment import selected_patches
from core.views.pictures import blended, marked, on_background
from core.views.rendering import HEAD_CENTRE_MM, Canvas
from core.views.whole.head import Bust, HeadView

PORTRAIT_CANVAS = Bust(112, 112, 2.5)
FACE_DEPTH_MM = 100  # from the tip of the nose to the back of the cheeks, which is the relief worth colouring
FILLED_COLOUR = (240, 150, 60)
LANDMARK_COLOUR, CENTRE_COLOUR, PATCH_COLOUR = (255, 255, 255), (244, 90, 90), (98, 182, 240)
PROBE_REACH_MM = 260.0  # as far as the corners of the largest canvas
HIDDEN_MM = 12.0  # a landmark this far behind the surface is on the other side of the head


def colour_scale(colour_map: int) -> Array:
    """One of OpenCV's colour maps as a column of 256 RGB pixels, from bright to dark."""
    return cv2.applyColorMap(np.arange(255, -1, -1, dtype=np.uint8)[:, None], colour_map)[..., ::-1].copy()


DEPTH_SCALE = colour_scale(cv2.COLORMAP_VIRIDIS)


def depth_span_mm(view: HeadView) -> tuple[float, float]:
    """The depths over which a view's colours run, from its nearest point."""
    near_mm = float(view.depth_mm[view.depth_mm > 0].min())
    return near_mm, near_mm + FACE_DEPTH_MM


def live_span_mm(face: Face, shown_mm: tuple[float, float]) -> tuple[float, float]:
    """The depth range to colour for a live face. Keeps `shown_mm` while it nearly fits, to avoid flicker."""
    head, span_mm = mean_head(), FACE_DEPTH_MM + 20
    near_mm = float(face.pose.to_camera(head.points_mm[head.is_face][::16])[:, 2].min()) - 10
    if abs(near_mm - shown_mm[0]) < 10 and shown_mm[1] - shown_mm[0] == span_mm:
        return shown_mm
    return round(near_mm, -1), round(near_mm, -1) + span_mm


def _depth(view: HeadView, background: Sequence[int]) -> Array:
    near_mm, far_mm = depth_span_mm(view)
    levels = np.clip((view.depth_mm - near_mm) * (255 / (far_mm - near_mm)), 0, 255).astype(np.uint8)
    return on_background(cv2.applyColorMap(levels, DEPTH_SCALE), view, background)


def _seen(view: HeadView, background: Sequence[int]) -> Array:
    shares = (255 - view.seen_share) * np.float32(0.55 / 255)
    return on_background(blended(view.colour, FILLED_COLOUR, shares), view, background)


class Style(NamedTuple):
    """A way to display a head. `key` is its legend, and `clay` leaves out the texture."""

    paint: Callable[[HeadView, Sequence[int]], Array]
    key: str
    clay: bool = False
    has_scale: bool = False


STYLES = {
    "Colour": Style(marked, "Hatched: filled in"),
    "Shape": Style(marked, "Hatched: filled in", clay=True),
    "Depth": Style(_depth, "Distance from the viewer", has_scale=True),
    "Seen": Style(_seen, "Orange: filled in"),
}


def _mark_landmarks(picture: Array, view: HeadView, rotation: Array) -> None:
    for x, y, depth_mm in view.canvas.project(LANDMARKS_MM, rotation):
        if not 0 < view.depth_mm[round(y), round(x)] < depth_mm - HIDDEN_MM:
            for radius_px, colour in (4, (20, 20, 20)), (3, LANDMARK_COLOUR):
                cv2.circle(picture, (round(x), round(y)), radius_px, colour, cv2.FILLED, cv2.LINE_AA)


def _mark_centre(picture: Array, view: HeadView, rotation: Array) -> None:
    """The head's centre of Eq. 1, and the vertical axis of Eq. 2 through it."""
    axis_mm = HEAD_CENTRE_MM + np.array([[0, -60, 0], [0, 0, 0], [0, 60, 0]])
    top, centre, bottom = np.rint(view.canvas.project(axis_mm, rotation)[:, :2]).astype(int).tolist()
    cv2.line(picture, top, bottom, CENTRE_COLOUR, 1, cv2.LINE_AA)
    cv2.circle(picture, centre, 6, CENTRE_COLOUR, 2, cv2.LINE_AA)


def _mark_patches(picture: Array, view: HeadView, rotation: Array) -> None:
    for box in selected_patches(view, view.canvas.project(HEAD_CENTRE_MM, rotation)[:2]):
        cv2.rectangle(picture, box[:2], box[2:], PATCH_COLOUR)


OVERLAYS = {"Landmarks": _mark_landmarks, "Head centre": _mark_centre, "Patches": _mark_patches}


def upright_rotation(face: Face) -> Array:
    """The face's rotation as the camera saw it, without its lean in the picture."""
    placement = Placement.of(face)
    return facing(placement.yaw_deg, placement.tilt_deg)


def probe_picture(face: Face, canvas: Canvas, background: Sequence[int]) -> Array:
    """The camera's own picture, moved and scaled so that a head drawn at `upright_rotation` would lie over it."""
    rotation = upright_rotation(face)
    plane_mm = LANDMARKS_MM.mean(axis=0) + 60 * np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]]) @ rotation
    around = Box.about(face.to_pixels(SKULL_CENTRE_MM), PROBE_REACH_MM * face.px_per_mm)
    frame = face.frame.cropped(around).shrunk(1.5 / canvas.mm_per_px / face.px_per_mm)
    corners = frame.intrinsics.project(face.pose.to_camera(plane_mm)), canvas.project(plane_mm, rotation)[:, :2]
    warp = cv2.getAffineTransform(corners[0].astype(np.float32), corners[1].astype(np.float32))
    return cv2.warpAffine(frame.colour, warp, (canvas.width, canvas.height), borderValue=tuple(background))


def whole_picture(frame: Frame, canvas: Canvas, background: Sequence[int]) -> Array:
    """All of a picture in which no face was found, fitted to the canvas."""
    picture = Image.fromarray(frame.colour)
    return np.asarray(ImageOps.pad(picture, (canvas.width, canvas.height), color=tuple(background)))
