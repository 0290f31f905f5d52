"""Measure the liveness check, with and without the model files.

DATA holds `rap3df`, `infrared` and `mannequin`. Their frames should be live. The photographs of `rap3df`, put on sheets
before the simulated camera, should not be.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import cv2
import numpy as np

from core.frame import Frame
from core.head.checks.liveness import Liveness, check_liveness
from core.head.finding.detector import FaceDetector
from core.head.finding.finder import FaceFinder
from core.head.geometry import HeadPose
from core.models.files import model_paths
from sensors.files import read_frame
from sensors.simulator import Actor, Lighting, SimulatedPerson
from sensors.simulator.props import sheet
from sensors.simulator.room import empty_room
from sensors.simulator.stereo import capture

NO_FACE = "NO_FACE"
COLUMNS = [*(liveness.name for liveness in Liveness if liveness is not Liveness.UNCHECKED), NO_FACE]
YAW_BAND_DEG = 30
NOISES = (1, 3)


class Medium(NamedTuple):
    """Sizes are shares of life size. A sheet with no bend axis is flat."""

    sizes: tuple[float, float]
    bend_axis_deg: tuple[float, float] | None = None
    is_screen: bool = False
    is_cut_out: bool = False


MEDIA = {
    "flat print": Medium((0.7, 1.3)),
    "phone or tablet": Medium((0.3, 0.9), is_screen=True),
    "flat cut-out": Medium((0.9, 1.2), is_cut_out=True),
    "print bent about the vertical": Medium((0.7, 1.3), (0, 0)),
    "print bent about the horizontal": Medium((0.7, 1.3), (90, 90)),
    "print bent about a diagonal": Medium((0.7, 1.3), (15, 165)),
    "bent cut-out": Medium((0.9, 1.2), (-10, 10), is_cut_out=True),
}


def attack(real: Frame, medium: Medium, noise: float, rng: np.random.Generator) -> Frame:
    """The photograph of a real capture on a sheet, at a random size, bend, tilt and distance."""
    assert real.depth_mm is not None
    middle = real.depth_mm[real.intrinsics.height // 3 : -real.intrinsics.height // 3]
    face_mm = float(np.quantile(middle[middle > 0], 0.15))
    outline = None
    if medium.is_cut_out:
        near = (real.depth_mm > 0) & (real.depth_mm < face_mm + 120)
        outline = cv2.morphologyEx(near.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((7, 7))) > 0
    mesh = sheet(
        cv2.resize(real.colour, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC),
        rng.uniform(*medium.sizes) * real.intrinsics.width * face_mm / real.intrinsics.fx,
        bend_radius_mm=np.inf if medium.bend_axis_deg is None else 1 / rng.uniform(1 / 250, 1 / 70),
        bend_axis_deg=rng.uniform(*medium.bend_axis_deg or (0, 0)),
        luminous=medium.is_screen,
        outline=outline,
    )
    place_mm = np.array([rng.uniform(-60, 60), rng.uniform(-30, 30), rng.uniform(400, 1200)])
    rotation = HeadPose.from_angles(place_mm, rng.uniform(-35, 35), rng.uniform(-20, 20), rng.uniform(-10, 10)).rotation
    frame, lamp = empty_room(Lighting.NATURAL), Lighting.NATURAL.lamp
    mesh.draw(frame, HeadPose(rotation, place_mm), lamp)
    if medium.is_cut_out:
        # Someone's head is close behind it. They face away, so that any face found is the cut-out's.
        x_mm, y_mm, distance_mm = place_mm * (1 + 170 / place_mm[2])
        Actor(SimulatedPerson(0), 180, distance_mm=distance_mm, x_mm=x_mm, y_mm=y_mm).draw(frame, lamp)
    return capture(frame, seed=int(rng.integers(2**31)), noise=noise)


def attacks(files: list[Path], trials: int, seed: int) -> Iterator[tuple[str, Frame]]:
    rng = np.random.default_rng(seed)
    for noise in NOISES:
        for name, medium in MEDIA.items():
            for index in rng.integers(len(files), size=trials):
                yield f"{name}, noise x{noise}", attack(read_frame(files[index]), medium, noise, rng)


def tally_real(finder: FaceFinder, files: list[Path]) -> dict[str, Counter[str]]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        if faces := finder.find(read_frame(file)):
            band = min(int(abs(faces[0].pose.yaw_deg) // YAW_BAND_DEG), 2) * YAW_BAND_DEG
            rows[f"{file.parent.name}, yaw {band}-{band + YAW_BAND_DEG}°"][check_liveness(faces[0]).name] += 1
        else:
            rows[f"{file.parent.name}, yaw unknown"][NO_FACE] += 1
    return dict(sorted(rows.items()))


def tally_attacks(finder: FaceFinder, frames: Iterator[tuple[str, Frame]]) -> dict[str, Counter[str]]:
    """An attack passes if any face in its frame is live."""
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for name, frame in frames:
        outcomes = [check_liveness(face).name for face in finder.find(frame)]
        rows[name][min(outcomes, key=COLUMNS.index, default=NO_FACE)] += 1
    return rows


def finders() -> dict[str, FaceFinder]:
    by_title = {"Without the model files": FaceFinder(None)}
    if models := model_paths():
        by_title["With the model files"] = FaceFinder(FaceDetector(models.detector))
    return by_title


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--trials", default=100, show_default=True, help="Attacks of each kind at each level of noise.")
@click.option("--seed", default=0, show_default=True)
def main(data: Path, trials: int, seed: int) -> None:
    rap3df, *others = (sorted((data / name).glob("*_color.png")) for name in ("rap3df", "infrared", "mannequin"))
    for title, finder in finders().items():
        click.echo(f"\n| {title} | frames | {' | '.join(COLUMNS).lower().replace('_', ' ')} |")
        click.echo("|---" * (len(COLUMNS) + 2) + "|")
        rows = tally_real(finder, sum(others, rap3df)) | tally_attacks(finder, attacks(rap3df, trials, seed))
        for name, counts in rows.items():
            click.echo(f"| {name} | {counts.total()} | {' | '.join(str(counts[column]) for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
