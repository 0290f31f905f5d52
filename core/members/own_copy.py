"""A person's own data, as a zip file that they can open without Sidelong."""

import io
import json
import zipfile
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import cv2
import jinja2
import numpy as np

from core.attendance.exporting import visits_csv
from core.frame import Array
from core.gallery import Gallery, Person, StorageError, clock
from core.gallery.access import Permission, require
from core.head.face import Face
from core.members.record import iso_day, record_fields
from core.runtime.outputs import write_output

VISITS_ON_THE_PAGE = 50  # the CSV has them all


def write_own_copy(gallery: Gallery, person: Person, path: Path, *, replace: bool = False) -> None:
    """Writes the zip file, which holds nothing about anyone else. It is not encrypted, so it is audited."""
    require(Permission.EXPORT)
    if gallery.outage is not None:
        raise StorageError(gallery.outage)
    captures, visits = list(gallery.captures(person).values()), gallery.visits.read(person=person)
    page = jinja2.Template(files("resources").joinpath("own-copy.html").read_text("utf-8"), autoescape=True).render(
        person=person,
        today=iso_day(clock.now()),
        fields=record_fields(person),
        captures=captures,
        visits=visits[:VISITS_ON_THE_PAGE],
        visit_count=len(visits),
        settings=gallery.settings,
    )
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("index.html", page)
        archive.writestr("visits.csv", visits_csv(visits))
        for number, face in enumerate(captures, 1):
            for name, content in _files_of(face).items():
                archive.writestr(f"pictures/{number}/{name}", content)
    write_output(path, zipped.getvalue(), replace=replace)
    gallery.record_act("give copy", person.id)


def _files_of(face: Face) -> dict[str, bytes]:
    """A capture's files by name, in the layout of an RGB-D capture, so that it can be enrolled again."""
    frame = face.frame
    contents = {"face_color.png": _png(cv2.cvtColor(frame.colour, cv2.COLOR_RGB2BGR))}
    if frame.depth_mm is not None:
        contents["face_depth.png"] = _png(np.clip(frame.depth_mm.round(), 0, 65535).astype(np.uint16))
        contents["intrinsics.json"] = json.dumps(asdict(frame.intrinsics) | {"depth_unit_m": 0.001}).encode()
    return contents


def _png(picture: Array) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()
