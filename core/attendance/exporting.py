"""Writing the visit log and the reports on it to spreadsheets."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path

from core.gallery import Gallery, Visit
from core.gallery.access import Permission, require
from core.runtime.outputs import write_output
from core.runtime.tables import Cell, table_bytes

VISIT_HEADINGS = ["time", "utc_offset", "name", "ref", "id", "kiosk", "checked_in", "direction"]


def export_table(
    gallery: Gallery,
    what: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[Cell]],
    path: Path,
    **further: Iterable[Sequence[Cell]],
) -> int:
    """Writes a spreadsheet over any file at `path`, and returns the number of rows. Audited, as it is not encrypted."""
    require(Permission.EXPORT)
    write_output(path, table_bytes(headings, rows, path.suffix, **further), replace=True)
    gallery.record_act(f"export {what}", detail=f"{what}: {len(rows)}")
    return len(rows)


def export_visits(gallery: Gallery, visits: Iterable[Visit], path: Path) -> int:
    return export_table(gallery, "visits", VISIT_HEADINGS, [_cells(visit) for visit in visits], path)


def visits_csv(visits: Iterable[Visit]) -> bytes:
    return table_bytes(VISIT_HEADINGS, map(_cells, visits), ".csv")


def local_cell(time_s: float | None) -> datetime | None:
    """The local time to the second, which a workbook holds as a real date and time."""
    return None if time_s is None else datetime.fromtimestamp(int(time_s))


def _cells(visit: Visit) -> list[Cell]:
    at, person = visit.at.astimezone(), visit.person
    who = [visit.name, person.ref or "", person.id] if person else [visit.name, "", ""]
    return [local_cell(at.timestamp()), f"{at:UTC%z}", *who, visit.kiosk, visit.means.words, visit.direction.value]
