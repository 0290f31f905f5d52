"""Measure how whole, and how true, the rebuilt heads are.

DATA holds `head-scan` ("Infinite" by Lee Perry-Smith, CC BY 3.0), `london` (DeBruine and Jones, CC BY 4.0), `rap3df`
(Piemontez et al.) and `mannequin` (Standard Cyborg). It needs the model files.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image
from scipy.spatial import KDTree
from skimage.measure import label
from skimage.transform import EuclideanTransform

from core.frame import Array
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.head.geometry import HeadPose, turn
from core.views.pictures import marked
from core.views.raster import draw_triangles
from core.views.rendering import VIEW_DISTANCE_MM, VIEW_YAWS_DEG
from core.views.whole.blank import blank
from core.views.whole.head import BUST, PIVOT_MM, WholeHead, whole_head
from sensors.files import read_frame
from sensors.simulator import CAST, Lighting, SimulatedPerson, still
from sensors.simulator.figure import figure_of
from sensors.simulator.mesh import Mesh
from sensors.simulator.room import empty_room
from sensors.simulator.stereo import capture
from tests.figures.head_scan_yaw import read_scan
from tests.figures.liveness import finders

FINE = BUST.finer(3)
PROFILE = turn(90)
PROFILE_LEVELS_MM = (-60.0, 75.0)  # y, from above the brows to the chin
DISTANCES_MM = (500, 700, 900)
STUDIO_TOLERANCE = 22  # levels by which a pixel differs from London's backdrop


def points_of(canvas, depth_mm: Array, rotation: Array) -> Array:
    """A whole head's view back to points in head coordinates."""
    x, y = (np.indices(depth_mm.shape)[::-1] - canvas.centre_px[:, None, None]) * canvas.mm_per_px
    return np.dstack([x, y, depth_mm - VIEW_DISTANCE_MM]) @ rotation + PIVOT_MM


def wholeness(head: WholeHead) -> tuple[int, float]:
    """How many of the 37 views have a hole or a loose piece, and the smaller profile's area over the front's."""
    masks = [head.view(turn(yaw_deg)).depth_mm > 0 for yaw_deg in VIEW_YAWS_DEG]
    faulty = sum(label(mask).max() != 1 or label(np.pad(~mask, 1, constant_values=True)).max() != 1 for mask in masks)
    return faulty, min(masks[0].sum(), masks[-1].sum()) / masks[len(masks) // 2].sum()


def profile_line(mask: Array, margin_mm: float = 0.0) -> Array:
    """Points (n, 2) in millimetres, on the front edge of a profile that is drawn on `FINE`."""
    levels = np.array([[0, PROFILE_LEVELS_MM[0] - margin_mm, 0], [0, PROFILE_LEVELS_MM[1] + margin_mm, 0]])
    top, bottom = FINE.project(levels, PROFILE)[:, 1]
    edge = max(cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0], key=len)[:, 0]
    ahead = FINE.project(np.array([[0, 0, 55.0]]), PROFILE)[0, 0]
    return edge[(edge[:, 1] > top) & (edge[:, 1] < bottom) & (edge[:, 0] > ahead)] * FINE.mm_per_px


def rebuilt_lines(face: Face) -> list[Array]:
    """The whole head's profile, and for comparison the mean head's."""
    head = whole_head([face])
    heads = head, replace(head, points_mm=blank().points_mm)
    return [profile_line(each.view(PROFILE, FINE).depth_mm > 0, margin_mm=15) for each in heads]


def profile_errors_mm(face: Face, meshes: Sequence[Mesh], true_pose: HeadPose) -> list[float]:
    """The mean distance from the true profile line to each rebuilt one, where they stand: nothing is aligned."""
    depth_mm, colour = np.zeros((FINE.height, FINE.width), np.float32), np.zeros((FINE.height, FINE.width, 3), np.uint8)
    for mesh in meshes:
        vertices = FINE.project(face.pose.to_head(true_pose.to_camera(mesh.points_mm)).astype(np.float32), PROFILE)
        draw_triangles(vertices, mesh.triangles, mesh.uv, np.zeros_like(mesh.uv), mesh.texture, depth_mm, colour)
    truth = profile_line(depth_mm > 0)
    return [face.pose.scale * KDTree(line).query(truth)[0].mean() for line in rebuilt_lines(face)]


def scan_errors_mm(finder: FaceFinder, scan: Mesh, distance_mm: float, seed: int) -> list[float]:
    """From one frame with a D435's noise, within 5° of frontal."""
    angles_deg = np.random.default_rng(seed).uniform(-5, 5, 3)
    frame, pose = empty_room(Lighting.NATURAL), HeadPose.from_angles(np.array([0.0, 0, distance_mm]), *angles_deg)
    scan.draw(frame, pose, Lighting.NATURAL.lamp)
    return profile_errors_mm(finder.find(capture(frame, seed=seed, noise=1))[0].head_region(), [scan], pose)


def simulated_errors_mm(finder: FaceFinder, person: SimulatedPerson) -> list[float]:
    frame, pose = still(person)
    return profile_errors_mm(finder.find(frame)[0].head_region(), figure_of(person).head[:1], pose)


def photograph_errors_mm(front: Face, side: Face) -> list[float]:
    """Against a real profile before a plain backdrop. Its pose is only estimated, so the lines are aligned rigidly."""
    colour = side.frame.colour.astype(int)
    backdrop = np.median(colour[: len(colour) // 4, [0, -1]].reshape(-1, 3), axis=0)
    person = (np.abs(colour - backdrop).max(axis=-1) > STUDIO_TOLERANCE).astype(np.float32)
    mid_plane_mm = points_of(FINE, np.full((FINE.height, FINE.width), 600.0), PROFILE)
    truth = profile_line(
        cv2.remap(person, side.to_pixels(mid_plane_mm).astype(np.float32), None, cv2.INTER_LINEAR) > 0.5
    )
    errors_mm = []
    for line in rebuilt_lines(front):
        tree, moved = KDTree(line), truth
        for _ in range(30):
            moved = EuclideanTransform.from_estimate(truth, line[tree.query(moved)[1]])(truth)
        errors_mm.append(tree.query(moved)[0].mean())
    return errors_mm


def cast_sheet(finder: FaceFinder) -> Array:
    """The README's picture: each of the demo's people, rebuilt from one frontal capture as the demo takes it."""
    cells = []
    for number, person in enumerate(CAST):
        head = whole_head(finder.find(still(person, distance_mm=600, noise=0.5)[0]))
        yaws_deg = (0, 45, 90) if number < len(CAST) / 2 else (-90, -45, 0)
        cells.append(np.hstack([marked(head.view(turn(yaw_deg)), (25, 31, 40))[12:, 12:-12] for yaw_deg in yaws_deg]))
    return np.vstack([np.hstack(cells[: len(CAST) // 2]), np.hstack(cells[len(CAST) // 2 :])])


def _report(title: str, errors_mm: Iterable[list[float]]) -> None:
    rebuilt, mean = np.array(list(errors_mm)).T
    click.echo(f"| {title} | {len(mean)} | {rebuilt.mean():.1f} mm | {rebuilt.max():.1f} mm | {mean.mean():.1f} mm |")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sheet", type=Path, help="Only save the picture of the demo's cast.")
def main(data: Path, sheet: Path | None) -> None:
    finder, scan = finders()["With the model files"], read_scan(data / "head-scan")
    if sheet:
        Image.fromarray(cv2.resize(cast_sheet(finder), None, fx=0.8, fy=0.8, interpolation=cv2.INTER_AREA)).save(
            sheet, quality=88
        )
        return

    def faces(pattern: str) -> list[Face]:
        return [finder.find(read_frame(file))[0].head_region() for file in sorted(data.glob(pattern))]

    fronts = faces("london/*_03.jpg")
    sets = {
        "The demo's cast": [finder.find(still(person)[0])[0].head_region() for person in CAST],
        "Mannequin": faces("mannequin/frame-052_color.png"),
        "London": fronts,
        "RAP3DF": faces("rap3df/*_front_color.png"),
    }
    click.echo(f"| | heads | views with a hole or a loose piece | least profile area |\n{'|---' * 4}|")
    for title, captures in sets.items():
        faulty, areas = np.array([wholeness(whole_head([face])) for face in captures]).T
        click.echo(f"| {title} | {len(captures)} | {faulty.sum():.0f} | {areas.min():.0%} |")
    click.echo(f"\n| Profile line | heads | mean error | worst head | the mean head's error |\n{'|---' * 5}|")
    _report("Head scan", (scan_errors_mm(finder, scan, *each) for each in product(DISTANCES_MM, range(4))))
    _report("Simulated", (simulated_errors_mm(finder, SimulatedPerson(seed)) for seed in range(100, 120)))

    _report("London", map(photograph_errors_mm, fronts, faces("london/*_05.jpg")))


if __name__ == "__main__":
    main()
