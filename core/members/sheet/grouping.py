"""Decides which rows of a sheet are one person."""

import re
from collections import defaultdict
from dataclasses import replace

from core.members.changes import Change
from core.members.listing import Listed
from core.members.sheet.table import Table

# Headings that may tell namesakes apart, or may only count the rows.
LIKE_A_REF = re.compile(
    r"#|№|(\b|_)(u?id|n[or°º]|num|code|key)(\b|_)|\br[eé]f(\b|_|[eé]r)|numm?b?[eé]r|identif|badge|card|e-?mail|matric"
    r"|(emp|employee|staff|student|member|person|personnel|user|customer|patient|visitor|subject)(id|no|nr)"
)
ABOUT_THE_PICTURE = re.compile(r"photo|picture|image|file|frame|capture|view|shot|camera|session|\b(row|line)")


def people_of(rows: list[Listed]) -> list[Listed]:
    """Combines rows into people: rows with the same name and ref are one person."""
    rows_of = defaultdict[object, list[Listed]](list)
    for row in rows:
        rows_of[row.lines[0] if row.fault or row.skipped else (row.name, row.ref)].append(row)
    return [_as_one(theirs) for theirs in rows_of.values()]


def possible_namesakes(table: Table, unused: list[int], named: list[tuple[str, str]]) -> dict[str, str]:
    """An error for each lower-case name whose rows have no ref, but differ in a column that may tell people apart.

    In a sheet that is any unused column, such as a date of birth. A manifest's are mostly about its pictures.
    """
    doubts = {}
    for place in unused:
        heading, first = table.header[place].casefold(), dict[str, str]()
        if (table.is_manifest and not LIKE_A_REF.search(heading)) or ABOUT_THE_PICTURE.search(heading):
            continue
        for record, (name, ref) in zip(table.records, named, strict=True):
            value = record.cells[place].casefold()
            if value and not ref and first.setdefault(name.casefold(), value) != value:
                doubts[name.casefold()] = (
                    f'the rows of "{name}" differ under "{heading}", so they may be of different people. Tell people '
                    'apart in a column headed "ref", or else remove that one.'
                )
    return doubts


def _as_one(rows: list[Listed]) -> Listed:
    if len(rows) == 1:
        return rows[0]
    changes, lines = [row.membership for row in rows], [row.lines[0] for row in rows]
    stated = {field: {getattr(each, field) for each in changes} - {None} for field in ("until", "suspended", "badge")}
    if any(len(values) > 1 for values in stated.values()):
        fault = f"rows {', '.join(map(str, lines[:5]))} are of one person and disagree about the membership."
        return replace(rows[0], lines=lines, fault=fault)
    lists = [each.groups for each in changes if each.groups is not None]
    groups = [group for each in lists for group in each] if lists else None
    change = Change(groups=groups, **{field: values.pop() for field, values in stated.items() if values})
    files = list(dict.fromkeys(file for row in rows for file in row.files))
    declined, has_left = max(row.declined for row in rows), any(row.has_left for row in rows)
    return replace(rows[0], files=files, membership=change, lines=lines, declined=declined, has_left=has_left)
