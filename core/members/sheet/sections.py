"""Finds the rows of a sheet that are not people: hidden rows, totals and the headings of sections."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.gallery.search import folded
from core.members.sheet.table import TableRow

_PEOPLE = "(members(hips)?|staff|employees|students|customers|clients|people|mitglieder|mitarbeiter|membres|socios)"
_FORMER = "(former|ex|past|previous|old|lapsed|expired|cancell?ed|inactive|archived|left|ehemalige|anciens|antiguos)"
# Patterns of a cell's words, in lower case and without numbers.
TOTAL = re.compile(
    rf"((grand |sub ?)?totals?|(head ?)?count|number|sum|average|(gesamt|zwischen)?summe|(ins)?gesamt)"
    rf"( number)?( of)?( active| current| new| {_FORMER})?( {_PEOPLE})?"
)
FORMER_HEADING = re.compile(rf"{_FORMER}( {_PEOPLE}.*)?|{_PEOPLE}( .+)? {_FORMER}|leavers|alumni")
OTHER_HEADING = re.compile(rf"(.+ )?{_PEOPLE}|active|current|new")
PAGE_FOOTER = re.compile(r"page( of)?|(printed|exported|(last )?updated)( .+)?")
WORD = re.compile(r"[^\W\d_]+")


class Placing(NamedTuple):
    """Where a row stands. `skipped` says why it is not a person; `former` is a heading of ex-members above it."""

    skipped: str = ""
    former: str = ""


def placings(header: Sequence[str], records: Sequence[TableRow]) -> Iterator[Placing]:
    """Classifies each record as a total, a heading, a hidden row or a person."""
    former = ""
    for record in records:
        filled = [cell for cell in record.cells if cell]
        texts = [cell for cell in filled if not re.search(r"\d", cell)] or filled[:1]
        text = texts[0][:100] if len(texts) == 1 else ""
        words = " ".join(WORD.findall(folded(text)))
        is_banner = len(record.covered) > 1  # merged across three columns or more
        if TOTAL.fullmatch(words):
            yield Placing(f'"{text}" is taken for a total.')
        elif len(filled) == 1 and PAGE_FOOTER.fullmatch(words):  # the section goes on, on the next page
            yield Placing(f'"{text}" is taken for a heading.')
        elif len(filled) == 1 and (is_banner or FORMER_HEADING.fullmatch(words) or OTHER_HEADING.fullmatch(words)):
            former = text if FORMER_HEADING.fullmatch(words) else ""
            yield Placing(f'"{filled[0][:100]}" is taken for a heading.')
        elif sum(cell == heading != "" for cell, heading in zip(record.cells, header, strict=True)) > 1:
            yield Placing("The row repeats the headings.")
        else:
            yield Placing("The row is hidden. Show it to import it." if record.is_hidden else "", former)
