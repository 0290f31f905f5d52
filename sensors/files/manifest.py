"""Who is in which file: from a table, or from a folder of people."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.members.listing import Listed, MemberList
from core.members.sheet.columns import NAMES, Meaning
from core.members.sheet.people import MemberSheet, tidy
from core.runtime.inputs import FileError
from sensors.files.layout import COLOUR_STEM, folders_in, picture_called, pictures_in

MAX_FOLDER_DEPTH = 32  # far deeper than anyone sorts one person's pictures


@dataclass(frozen=True)
class Row:
    name: str
    file: Path
    ref: str | None = None
    extra: Mapping[str, str] = field(default_factory=dict)
    """A CSV's other cells, by lower-case heading."""

    @property
    def person(self) -> tuple[str, str | None]:
        """Equal for the rows of one person."""
        return self.name, self.ref


@dataclass(frozen=True)
class Manifest:
    rows: list[Row]
    faults: list[str]
    """One message for each row or folder that had to be left out."""

    def people(self) -> list[Listed]:
        """Rows with one ref, or without a ref and with one name, are views of one person."""
        files = defaultdict[tuple[str, str | None], list[Path]](list)
        for row in self.rows:
            files[row.person].append(row.file)
        return [Listed(name, ref, list(dict.fromkeys(paths))) for (name, ref), paths in files.items()]

    def listing(self) -> MemberList:
        """To be imported, with what was left out."""
        return MemberList([*(Listed("", fault=fault) for fault in self.faults), *self.people()])


def read_manifest(path: Path) -> Manifest:
    """Read a table with `name`, `file` and perhaps `ref`, or a folder with a folder or a picture for each person.

    The pictures are not opened. Raises `FileError` if the whole is unreadable or lists nobody.
    """
    manifest = _read_folder(path) if path.is_dir() else _manifest_of(read_sheet(path))
    if not manifest.rows and not manifest.faults:
        raise FileError(path, "there are no pictures in this folder." if path.is_dir() else "the table has no rows.")
    return manifest


def read_sheet(path: Path, statuses: Mapping[str, bool] | None = None) -> MemberSheet:
    return MemberSheet.read(path, picture_called, statuses)


def _manifest_of(sheet: MemberSheet) -> Manifest:
    table, rows, faults = sheet.table, [], []
    own = {*NAMES, Meaning.PHOTO, Meaning.REF}
    sheet = replace(sheet, meanings=[each if each in own else Meaning.UNUSED for each in sheet.meanings])
    others = {
        heading.casefold(): place
        for place, heading in enumerate(table.header)
        if heading and sheet.meanings[place] not in own
    }
    for record, row in zip(table.records, sheet.rows(), strict=True):
        if not row.files:
            faults.append(f"{table.place(record.line)}: {row.fault or row.skipped or 'the file cell is empty.'}")
        extra = {heading: record.cells[place] for heading, place in others.items()}
        rows += [Row(row.name, file, row.ref, extra) for file in row.files]
    return Manifest(rows, faults)


def _read_folder(folder: Path) -> Manifest:
    rows, faults = [], []
    for picture in pictures_in(folder):
        colour = COLOUR_STEM.fullmatch(picture.stem)
        rows.append(Row(tidy(colour[1] if colour else picture.stem), picture))
    for person in folders_in(folder):
        try:
            if not (pictures := list(_pictures_under(person))):
                raise FileError(person, "there are no pictures in this folder.")
            rows += [Row(tidy(person.name), picture) for picture in pictures]
        except FileError as error:
            faults.append(str(error))
    return Manifest(rows, faults)


def _pictures_under(folder: Path, depth: int = 0) -> Iterator[Path]:
    if depth > MAX_FOLDER_DEPTH:
        raise FileError(
            folder.parents[depth - 1], f"its folders go deeper than the limit of {MAX_FOLDER_DEPTH} levels."
        )
    yield from pictures_in(folder)
    for inner in folders_in(folder):
        if not inner.is_symlink():
            yield from _pictures_under(inner, depth + 1)
