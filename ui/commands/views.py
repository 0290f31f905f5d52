"""`sidelong views`."""

import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path

import click
import cv2
import numpy as np
from skimage.util import montage

from core.enrolment import capture_from
from core.errors import SidelongError
from core.frame import Array
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.inspection.lineup import audit_export
from core.models.files import model_paths
from core.runtime.outputs import write_output
from core.views.pictures import marked, png_of
from core.views.rendering import VIEW_YAWS_DEG, View
from core.views.whole.head import MEAN_PROFILE, views_of, whole_head
from core.views.whole.mesh import glb_of
from sensors.files import PICTURE_SUFFIXES, read_frame
from ui.commands.console.options import GalleryCommand, chosen_gallery, preset_option, replace_option
from ui.commands.console.prompts import confirm_replacing
from ui.commands.console.terminal import say, warn

SHEET_GRID = 5, 8
LABEL_HEIGHT_PX = 22
FONT = cv2.FONT_HERSHEY_SIMPLEX, 0.5
BACKGROUND = (35, 43, 55)
LABEL_COLOURS = {"real": (120, 220, 140), "rendered": (220, 220, 220), "estimated": (240, 190, 90)}

PARTS: dict[str, Callable[[View], Array]] = {
    "color": lambda view: view.colour,
    "depth": lambda view: np.round(view.depth_mm).astype(np.uint16),
    "mask": lambda view: view.seen.astype(np.uint8) * 255,
}


@click.command(cls=GalleryCommand)
@click.argument("subject", metavar="WHO|FILE")
@click.option(
    "--out", type=Path, required=True, metavar="PNG|GLB|DIR", help="One sheet, a mesh, or a folder for every view."
)
@preset_option
@replace_option
def views(subject: str, out: Path, preset: str | None, yes: bool) -> None:
    """Save the whole head of a person or a capture, as 37 views or as a mesh.

    A PNG gets all the views on one sheet. A folder gets each with its depth in millimetres, and a mask of what was
    seen. A GLB gets the textured mesh. With --preset paper, the views show only the measured surface.
    """
    suffix = "" if out.is_dir() else out.suffix.casefold()
    if suffix not in (".png", ".glb") and any(map(str.isalpha, suffix)):  # views-1.2 may name a new folder
        raise SidelongError(f"{out}: a sheet is saved as PNG and a mesh as GLB. If this is a folder, make it first.")
    if suffix == ".glb" and preset == "paper":
        raise SidelongError("The paper renders views and makes no mesh. Leave out --preset paper.")
    in_folder = [out / f"yaw{yaw_deg:+03d}_{part}.png" for yaw_deg in VIEW_YAWS_DEG for part in PARTS]
    files = [out] if suffix in (".png", ".glb") else in_folder
    confirm_replacing(*files, yes=yes)
    is_file = Path(subject).suffix.casefold() in PICTURE_SUFFIXES
    captures = _captures_in_file(Path(subject)) if is_file else _captures_of_person(subject)
    if suffix == ".glb":
        contents = [glb_of(whole_head(captures))]
    elif suffix == ".png":
        contents = [png_of(_contact_sheet(views_of(captures, preset)))]
    else:
        contents = [png_of(part(view)) for view in views_of(captures, preset) for part in PARTS.values()]
    for file, content in zip(files, contents, strict=True):
        write_output(file, content, replace=True)
    say(f"Saved {'the head' if suffix == '.glb' else f'{len(VIEW_YAWS_DEG)} views'} to {out}")
    if not any(capture.fitted_to_depth for capture in captures):
        warn(f"{MEAN_PROFILE}.")


def _captures_in_file(file: Path) -> list[Face]:
    frame = read_frame(file)
    try:
        return [capture_from(FaceFinder.using(model_paths()), frame)[0]]
    except SidelongError as error:
        raise SidelongError(f"{file}: {error}") from error


def _captures_of_person(who: str) -> list[Face]:
    gallery = chosen_gallery()
    person = gallery.find(who)
    if not person.has_face:
        raise SidelongError(f"{person.label} has no face in the gallery, so there is no head to save.")
    audit_export(gallery, person.id)
    return list(gallery.captures(person).values())


def _contact_sheet(rendered: Sequence[View]) -> Array:
    cells = []
    for view in rendered:
        picture = marked(view, BACKGROUND)
        cell = cv2.copyMakeBorder(picture, 0, LABEL_HEIGHT_PX, 0, 0, cv2.BORDER_CONSTANT, value=BACKGROUND)
        label, corner = f"{round(view.yaw_deg):+d}  {view.origin}", (8, len(cell) - 7)
        cv2.putText(cell, label, corner, *FONT, LABEL_COLOURS[view.origin], 1, cv2.LINE_AA)
        cells.append(cell)
    if any(view.origin == "estimated" for view in rendered):
        cells.append(np.full_like(cell, BACKGROUND))
        for number, line in enumerate(textwrap.wrap(MEAN_PROFILE, 18), 4):
            cv2.putText(cells[-1], line, (8, 20 * number), *FONT, LABEL_COLOURS["estimated"], 1, cv2.LINE_AA)
    sheet: Array = montage(cells, fill=BACKGROUND, grid_shape=SHEET_GRID, channel_axis=-1)
    return sheet
