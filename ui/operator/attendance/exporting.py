"""The button that writes what a page shows to a spreadsheet."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton

from core.gallery.access import Permission, require
from ui.operator.wording import counted
from ui.widgets.dialogs import choose_new_file
from ui.widgets.task_dialog import TaskDialog

FORMATS = {"Excel workbook (.xlsx)…": ".xlsx", "CSV…": ".csv"}


def export_button(dialog: TaskDialog, what: str, prepare: Callable[[Path], Callable[[], int]]) -> QPushButton:
    """A button with a menu of formats. `prepare` returns the work that writes the file and counts its rows."""

    def export(path: Path) -> None:
        def confirm(rows: int) -> None:
            dialog.say(f"Wrote {counted(rows, 'row')} to {path}. The file is not encrypted.", "good")

        write = prepare(path)
        dialog.change(lambda _: write(), confirm, "Writing…")

    def offer_formats() -> None:
        require(Permission.EXPORT)
        menu.popup(made.mapToGlobal(made.rect().bottomLeft()))

    made = dialog.add_button("Export", offer_formats, picture="archive")
    menu = QMenu(made)
    for text, suffix in FORMATS.items():
        name = f"{what}-{date.today()}{suffix}"
        menu.addAction(text, partial(choose_new_file, dialog, f"Export the {what}", name, export))
    return made
