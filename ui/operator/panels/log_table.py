"""A table of entries of any type. Only the visible rows are turned into text, so it can be very long."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from core.errors import SidelongError
from ui.operator.panels.roster.people_table import ROOT, Index
from ui.widgets.text import plain_tooltip
from ui.widgets.theme import Colour

Entry = TypeVar("Entry")
ROW_PX, COMPACT_ROW_PX = 30, 24


class LogModel(QAbstractTableModel, Generic[Entry]):
    """A cell has a tick box where `is_ticked` gives True or False for its entry and heading."""

    ticked = Signal(object, str, bool)  # the entry, the heading and the new state

    def __init__(self, parent: QTableView, headings: Sequence[str], cells: Callable[[Entry], Sequence[str]]) -> None:
        super().__init__(parent)
        self.entries: Sequence[Entry] = ()
        self.is_ticked: Callable[[Entry, str], bool | None] = lambda _entry, _heading: None
        self._headings, self._cells = headings, cells

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = orientation is Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self._headings[section] if is_heading else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and (is_ticked := self._tick_at(index)) is not None:
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._cells(self.entries[index.row()])[index.column()]
        return text if role == Qt.ItemDataRole.DisplayRole else plain_tooltip(text)

    def flags(self, index: Index) -> Qt.ItemFlag:
        has_box = index.isValid() and self._tick_at(index) is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsUserCheckable if has_box else Qt.ItemFlag.NoItemFlags)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:  # noqa: N802
        self.dataChanged.emit(self.index(index.row(), 0), self.index(index.row(), len(self._headings) - 1))
        self.ticked.emit(self.entries[index.row()], self._headings[index.column()], not self._tick_at(index))
        return True

    def _tick_at(self, index: Index) -> bool | None:
        return self.is_ticked(self.entries[index.row()], self._headings[index.column()])


class LogTable(QTableView, Generic[Entry]):
    """A read-only table. `widths_px` is by heading, with None to take the spare room. `cells` gives a row's texts."""

    def __init__(self, name: str, widths_px: Mapping[str, int | None], cells: Callable[[Entry], Sequence[str]]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        self.log = LogModel(self, list(widths_px), cells)
        self.placeholder = "Reading…"
        self.setModel(self.log)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_PX)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionsClickable(False)
        header.setHighlightSections(False)
        for place, width_px in enumerate(widths_px.values()):
            if width_px is None:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
            else:
                header.resizeSection(place, width_px)

    @property
    def entry(self) -> Entry | None:
        """The selected entry, if any."""
        selected = self.selectionModel().selectedRows()
        return self.log.entries[selected[0].row()] if selected else None

    def require_entry(self, refusal: str) -> Entry:
        """The selected entry. Raises the refusal if there is none."""
        if self.entry is None:
            raise SidelongError(refusal)
        return self.entry

    def make_compact(self) -> None:
        """Fit the table into a small card: no headings, low rows, and any height."""
        self.horizontalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(COMPACT_ROW_PX)
        self.verticalHeader().setDefaultSectionSize(COMPACT_ROW_PX)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(COMPACT_ROW_PX)

    def show_entries(self, entries: Sequence[Entry], placeholder: str) -> None:
        """Replace the entries, keeping the selection and the scroll position. An empty table shows the placeholder."""
        self.placeholder = placeholder
        self.setAccessibleDescription("" if entries else placeholder)
        if entries != self.log.entries:
            scrolled, selected = self.verticalScrollBar().value(), self.entry
            self.log.beginResetModel()
            self.log.entries = entries
            self.log.endResetModel()
            if selected is not None and selected in entries:
                self.selectRow(entries.index(selected))
            self.verticalScrollBar().setValue(scrolled)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.log.entries:
            with QPainter(self.viewport()) as painter:
                painter.setPen(Colour.MUTED.q())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), flags, self.placeholder)
