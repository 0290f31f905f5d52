"""A worksheet as text, whichever format it came from."""

from bisect import bisect_left
from collections import defaultdict

MAX_ROWS = 200_000  # twice the largest gallery that is measured, and read in seconds
MAX_TITLE_ROWS = 100
MAX_COLUMNS = 200
UNSAVED_FORMULA = "#UNSAVED!"  # stands for a formula that the file holds no result for


class Worksheet:
    """The non-empty cells of a worksheet. Rows count from 1, as a spreadsheet shows them, and columns from 0."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rows: dict[int, list[str]] = {}
        self.hidden: set[int] = set()
        self.covered = defaultdict[int, dict[int, str]](dict)  # the text of a merged cell that starts further left

    @property
    def is_too_long(self) -> bool:
        """True once there are too many rows. Readers stop there, and it is refused if it is the list of people."""
        return len(self.rows) > MAX_ROWS + MAX_TITLE_ROWS

    def put(self, row: int, column: int, text: str) -> None:
        """Stores a cell's text. Columns past the limit all share one extra column, which gets the table refused."""
        if text := text.strip():
            cells, column = self.rows.setdefault(row, []), min(column, MAX_COLUMNS)
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text

    def spread(self, merged: list[tuple[range, range]]) -> None:
        """Gives each merged cell's text to the rest of its rows and columns. Empty rows stay empty."""
        filled = sorted(self.rows)
        for rows, columns in merged:
            text = "".join(self.rows.get(rows.start, [])[columns.start : columns.start + 1])
            for row in filled[bisect_left(filled, rows.start) : bisect_left(filled, rows.stop)] if text else ():
                self.put(row, columns.start, text)
                self.covered[row] |= dict.fromkeys(columns[1:MAX_COLUMNS], text)
