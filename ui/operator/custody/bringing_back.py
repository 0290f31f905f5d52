"""Asks which of an archive's erased people to restore."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QListWidget, QWidget

from core.gallery.archives.importing import ErasedPerson
from ui.operator.wording import counted, moment
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import STRETCH, as_widget, button, column, row

ABOUT = (
    "Select only those who were erased by mistake: someone who asked to be erased must stay so. They come back as the "
    "archive has them, and each is audited."
)


def ask_whom_to_bring_back(
    parent: QWidget, erased: Sequence[ErasedPerson], chosen: Callable[[list[str]], None]
) -> None:
    """Ask which to restore, and give `chosen` their ids. Those who were erased together are listed together."""
    ordered = sorted(erased, key=lambda each: each.erased_at, reverse=True)
    lines = QListWidget()
    lines.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    lines.setUniformItemSizes(True)
    lines.setAccessibleName("Erased people")
    lines.addItems([f"{person.label}, erased {moment(erased_at)}" for person, erased_at in ordered])
    choice = Choice("Bring back", lambda: chosen([ordered[each.row()].person.id for each in lines.selectedIndexes()]))
    body = as_widget(column(lines, row(button("Select all", lines.selectAll), STRETCH)))
    title = f"The archive has {counted(len(ordered), 'erased person', 'erased people')}"
    question = Question(parent, title, ABOUT, [choice], body=body)
    question.buttons[choice.text].setEnabled(False)
    lines.itemSelectionChanged.connect(lambda: question.buttons[choice.text].setEnabled(bool(lines.selectedIndexes())))
    question.open()
