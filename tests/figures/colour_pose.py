"""How well a head is posed from colour alone, on heads that the pose network never saw.

python -m tests.figures.colour_pose DATA
"""

from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from core.head.finding.finder import FaceFinder
from core.head.pose.placement import Placement
from core.models.files import model_paths
from sensors.files import pictures_in, read_frame


def print_against_depth(finder, folder):
    gaps = []
    for frame in map(read_frame, pictures_in(folder)):
        measured, seen = finder.find_main(frame), finder.find_main(replace(frame, depth_mm=None))
        if seen and measured and measured.fitted_to_depth:
            gaps.append(np.subtract(Placement.of(seen)[2:], Placement.of(measured)[2:]))
    yaw_deg, tilt_deg = np.sqrt(np.mean(np.square(gaps), axis=0))
    print(f"{folder.name}: {len(gaps)} frames; RMS from the depth fit {yaw_deg:.1f}° in yaw, {tilt_deg:.1f}° in tilt")


def print_by_camera(finder, folder):
    for camera in (f"{height}[+-]{yaw}" for yaw in (0, 45, 90) for height in ("above", "level", "below")):
        faces = [finder.find_main(read_frame(file)) for file in sorted(folder.glob(f"*_{camera}.jpg"))]
        angles = [(abs(placement.yaw_deg), placement.tilt_deg) for placement in map(Placement.of, filter(None, faces))]
        (yaw, tilt), (yaw_spread, tilt_spread) = np.mean(angles, axis=0), np.std(angles, axis=0)
        print(
            f"{folder.name}, {camera}: {len(angles)} of {len(faces)} found; "
            f"yaw {yaw:.0f} ± {yaw_spread:.0f}°, tilt {tilt:.0f} ± {tilt_spread:.0f}°"
        )


@click.command(help=__doc__)
@click.argument("data", type=Path)
def main(data):
    finder = FaceFinder.using(model_paths())
    print_against_depth(finder, data / "mannequin")
    print_by_camera(finder, data / "frmdb")


if __name__ == "__main__":
    main()
