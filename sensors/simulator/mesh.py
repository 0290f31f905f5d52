"""A textured surface, and how it is lit and drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from core.frame import Array, Frame
from core.head.geometry import HeadPose
from core.runtime.jit import compiled
from core.views.raster import draw_triangles, grid_triangles
from sensors.simulator.lighting import Lamp

_TEXTURE_LEVELS = 3
_NEAREST_MM = 60.0


@dataclass(frozen=True, eq=False)
class Mesh:
    """A textured triangle mesh. `gloss` is a highlight's brightness, 0 to 255. A `luminous` one ignores lamps."""

    points_mm: Array
    normals: Array
    triangles: Array
    uv: Array
    texture: Array
    gloss: float = 0.0
    luminous: bool = False

    @cached_property
    def _levels(self) -> list[Array]:
        levels = [self.texture]
        while len(levels) < _TEXTURE_LEVELS and min(levels[-1].shape[:2]) >= 8:
            levels.append(cv2.resize(levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return levels

    @classmethod
    def from_grid(
        cls, points_mm: Array, texture: Array, *, gloss: float = 0.0, luminous: bool = False, keep: Array | None = None
    ) -> Self:
        """Stretch a texture over a grid (rows, columns, 3), seen from where its rows run down and its columns right.

        Only triangles between the vertices in `keep` are kept.
        """
        rows, columns = points_mm.shape[:2]
        normals = np.cross(np.gradient(points_mm, axis=0), np.gradient(points_mm, axis=1))
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-9
        uv: Array = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), axis=-1)
        triangles = grid_triangles(rows, columns)
        if keep is not None:
            triangles = triangles[keep.ravel()[triangles].all(axis=1)]
        points_mm, normals, uv = (
            grid.reshape(rows * columns, -1).astype(np.float32) for grid in (points_mm, normals, uv)
        )
        texture = np.ascontiguousarray(np.clip(texture, 0, 255), np.uint8)
        return cls(points_mm, normals, triangles, uv, texture, gloss, luminous)

    def draw(self, frame: Frame, pose: HeadPose, lamp: Lamp, *, texel_mm: float = 0.6) -> None:
        """Add this surface to a frame. Far away a smaller texture is used, to avoid aliasing."""
        lens = frame.intrinsics
        assert frame.depth_mm is not None
        ambient, strength = (1.0, 0.0) if self.luminous else (lamp.ambient, lamp.strength)
        vertices, light = _project_and_light(
            self.points_mm,
            self.normals,
            np.column_stack([pose.scale * pose.rotation, pose.translation_mm]),
            (lens.fx, lens.fy, lens.cx, lens.cy),
            np.array(lamp.towards) @ pose.rotation,
            -pose.rotation[2],
            (ambient, strength, float(self.gloss)),
        )
        texels_per_px = max(pose.translation_mm[2] / lens.fx / texel_mm, 1)
        texture = self._levels[min(int(np.log2(texels_per_px)), len(self._levels) - 1)]
        draw_triangles(vertices, self.triangles, self.uv, light, texture, frame.depth_mm, frame.colour)


def ellipsoid(centre_mm: Array, radii_mm: Array, *, steps: int = 14) -> Array:
    """The points of an ellipsoid, as a grid for `Mesh.from_grid`."""
    down, round_ = np.meshgrid(np.linspace(0.01, 3.13, steps), np.linspace(-np.pi, np.pi, 2 * steps), indexing="ij")
    unit = np.stack([np.sin(down) * np.sin(round_), -np.cos(down), -np.sin(down) * np.cos(round_)], axis=-1)
    points: Array = centre_mm + radii_mm * unit
    return points


@compiled
def _project_and_light(
    points: Array,
    normals: Array,
    to_camera: Array,
    lens: tuple[float, float, float, float],
    to_lamp: Array,
    to_lens: Array,
    shading: tuple[float, float, float],
) -> tuple[Array, Array]:
    fx, fy, cx, cy = lens
    ambient, strength, gloss = shading
    halfway = (to_lamp + to_lens) / np.sqrt(((to_lamp + to_lens) ** 2).sum())
    vertices, light = np.empty((len(points), 3), np.float32), np.empty((len(points), 2), np.float32)
    for i in range(len(points)):
        lit = shine = facing = 0.0
        x, y, z = to_camera[0, 3], to_camera[1, 3], to_camera[2, 3]
        for axis in range(3):
            x += to_camera[0, axis] * points[i, axis]
            y += to_camera[1, axis] * points[i, axis]
            z += to_camera[2, axis] * points[i, axis]
            lit += normals[i, axis] * to_lamp[axis]
            shine += normals[i, axis] * halfway[axis]
            facing += normals[i, axis] * to_lens[axis]
        vertices[i, 0], vertices[i, 1] = fx * x / max(z, 1.0) + cx, fy * y / max(z, 1.0) + cy
        vertices[i, 2] = z if z > _NEAREST_MM else 0
        # Light scatters under skin, so it wraps a little past the edge of the shadow.
        light[i, 0] = ambient * (0.75 + 0.25 * abs(facing)) + strength * max(lit + 0.15, 0) / 1.15
        light[i, 1] = gloss * strength * max(shine, 0) ** 24
    return vertices, light
