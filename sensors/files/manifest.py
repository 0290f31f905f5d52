"""Lists who is in which file, from a table, or from a folder of people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from core.evaluation.samples import FIGURES_FILE
from core.matching.registry import METHODS
from core.members.listing import Listed
from core.members.sheet.columns import NAMES, Meaning
from core.members.sheet.people import MemberSheet, tidy
from core.runtime.inputs import FileError
from sensors.files.layout import COLOUR_STEM, folders_in, picture_called, pictures_in

MAX_FOLDER_DEPTH = 32  # far deeper than anyone sorts one person's pictures
# What `evaluate` and `calibrate` write. A folder with these and no pictures is not a person's.
OWN_RESULTS = FIGURES_FILE, *(f"{method}-*.npz" for method in METHODS)


class Row(NamedTuple):
    name: str
    file: Path
    ref: str | None
    extra: Mapping[str, str]  # a table's other cells, by lower-case heading


class Manifest(NamedTuple):
    rows: list[Row]
    faults: list[str]  # one message for each row or folder that had to be left out


def read_sheet(path: Path, statuses: Mapping[str, bool] | None = None) -> MemberSheet:
    return MemberSheet.read(path, picture_called, statuses)


def read_manifest(path: Path) -> Manifest:
    """Lists every picture of a table or of a folder of people, to be evaluated on. The pictures are not opened."""
    if path.is_dir():
        people = people_in_folder(path)
        rows = [Row(each.name, file, None, {}) for each in people for file in each.files]
        return Manifest(rows, [each.fault for each in people if each.fault])
    sheet, rows, faults = read_sheet(path), [], []
    table, own = sheet.table, {*NAMES, Meaning.PHOTO, Meaning.REF}
    sheet = replace(sheet, meanings=[each if each in own else Meaning.UNUSED for each in sheet.meanings])
    for record, row in zip(table.records, sheet.rows(), strict=True):
        if not row.files:
            faults.append(f"{table.place(record.line)}: {row.fault or row.skipped or 'the file cell is empty.'}")
        cells = zip(table.header, sheet.meanings, record.cells, strict=True)
        extra = {heading.casefold(): cell for heading, meaning, cell in cells if heading and meaning not in own}
        rows += [Row(row.name, file, row.ref, extra) for file in row.files]
    return Manifest(rows, faults)


def people_in_folder(folder: Path) -> list[Listed]:
    """A person for each folder inside it and each loose picture. Unusable folders come first, with their fault."""
    files, refused = defaultdict[str, list[Path]](list), []
    for picture in pictures_in(folder):
        files[name_of(picture)].append(picture)
    for person in folders_in(folder):
        try:
            if pictures := list(_pictures_under(person)):
                files[tidy(person.name)] += pictures
            elif not any(any(person.rglob(pattern)) for pattern in OWN_RESULTS):
                raise FileError(person, "there are no pictures in this folder.")
        except FileError as error:
            refused.append(Listed("", fault=str(error)))
    if not files and not refused:
        raise FileError(folder, "there are no pictures in this folder.")
    return refused + [Listed(name, None, pictures) for name, pictures in files.items()]


def name_of(picture: Path) -> str:
    """The person's name that a picture's file name gives, without any _color ending."""
    colour = COLOUR_STEM.fullmatch(picture.stem)
    return tidy(colour[1] if colour else picture.stem)


def _pictures_under(folder: Path, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise FileError(
            folder.parents[depth - 1], f"its folders go deeper than the limit of {MAX_FOLDER_DEPTH} levels."
        )
    yield from pictures_in(folder)
    for inner in folders_in(folder):
        if not inner.is_symlink():
            yield from _pictures_under(inner, depth + 1)
