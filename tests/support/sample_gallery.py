"""Write a small gallery of simulated people in today's format, with its key, its archive and what they hold.

Run it once for each new format version. The tests open every sample, so an earlier one is never made again.
"""

import json
import os
import shutil
import tempfile
import zlib
from dataclasses import asdict, replace
from datetime import date
from pathlib import Path
from typing import Any
from unittest.mock import patch

import click
import numpy as np

from core.frame import Frame
from core.gallery import Consent, Gallery, Membership, Newcomer, TemplateKind, export_archive, open_gallery
from core.gallery.logs import Direction, Means
from core.head.face import Face
from sensors.simulator import still

PASSPHRASE = "simulated people only"
PIN = "4711"
TEMPLATE_KIND = TemplateKind("sample", "1")


def contents(gallery: Gallery) -> dict[str, Any]:
    """What an archive must carry too, as plain values."""
    people, visits = gallery.people(), gallery.visits.read()
    return {
        "people": [json.loads(json.dumps(person.to_record())) for person in people],
        "captures": {key: _digest(face) for person in people for key, face in gallery.captures(person).items()},
        "visits": [[each.at.isoformat(), each.person and each.person.id, each.kiosk, each.by_hand] for each in visits],
        "visit_details": [[each.name, each.direction, each.means] for each in visits],
        "settings": asdict(gallery.settings),
    }


def _digest(face: Face) -> list[Any]:
    frame, pose = face.frame, face.pose
    arrays = [frame.colour, frame.depth_mm, pose.rotation, pose.translation_mm, face.keypoints_px]
    checksums = [None if array is None else zlib.crc32(array.tobytes()) for array in arrays]
    return [*checksums, asdict(frame.intrinsics), pose.scale, face.fitted_to_depth, face.confidence]


def _fill(gallery: Gallery) -> None:
    gallery.change_settings(consent_term_days=3650, visit_retention_days=400)
    gallery.pin.set(PIN)
    consent = Consent.given(gallery.settings)
    faces = [Face(*still(seed, yaw_deg, distance_mm=1200), True) for seed, yaw_deg in [(0, 0), (0, 45), (1, 0), (2, 0)]]
    templates = {TEMPLATE_KIND: {"values": np.arange(6, dtype=np.float32).reshape(2, 3)}}
    (first,) = gallery.enrol_many([Newcomer("Simulated Zoë", faces[:2], consent, "007", templates)])
    scene = faces[2].frame
    photograph = Face(Frame(scene.colour, None, scene.intrinsics), faces[2].pose, False, faces[2].landmarks_px[:5], 0.9)
    expired = replace(consent, notice="Signed on paper", attested=True, expires_at=consent.given_at)
    gallery.visits.record(first)
    gallery.visits.record(gallery.enrol("Simulated 李雷", [photograph], expired), means=Means.HAND)
    membership = Membership(("Staff", "Yoga"), date(2031, 5, 1), suspended=True)
    faceless = gallery.enrol("Simulated without a face", ref="M-8", membership=membership)
    gallery.visits.record(faceless, direction=Direction.OUT, means=Means.BADGE, kiosk="back door")
    gallery.visits.record("Simulated guest", means=Means.GUEST)
    gallery.erase(gallery.enrol("Simulated and erased", faces[3:], consent).id)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    with (
        tempfile.TemporaryDirectory() as home,
        patch("socket.gethostname", return_value="desk"),
        patch("psutil.Process.username", return_value="operator"),
    ):
        os.environ["SIDELONG_HOME"] = home
        with open_gallery(folder) as gallery:
            _fill(gallery)
            export_archive(gallery, folder / "archive.sidelong", PASSPHRASE)
            (folder / "contents.json").write_text(json.dumps(contents(gallery), indent=1) + "\n")
            shutil.copy(gallery.key_file, folder)


if __name__ == "__main__":
    main()
