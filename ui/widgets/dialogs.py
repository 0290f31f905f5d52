"""Questions in plain text. None runs an event loop of its own, so the feed goes on and closing is always safe."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QWidget

from ui.widgets.layout import STRETCH, button, column, row
from ui.widgets.text import PlainLabel

MIN_WIDTH_PX = 440


class Choice(NamedTuple):
    text: str
    action: Callable[[], object]
    role: str = ""


class Question(QDialog):
    """A question with a button for each choice. Show it with `open`. Enter takes the primary choice only."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        text: str,
        choices: Sequence[Choice] = (),
        *,
        body: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sidelong")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(MIN_WIDTH_PX)
        self.title, self.text = PlainLabel(title, role="title", wrap=True), PlainLabel(text, role="muted", wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        dismiss = button("Cancel" if choices else "Close", self.reject)
        for choice in choices:
            self.buttons[choice.text] = button(choice.text, partial(self._choose, choice), role=choice.role)
            self.buttons[choice.text].setDefault(choice.role == "primary")
        answers = row(STRETCH, dismiss, *self.buttons.values())
        self.setLayout(column(self.title, self.text, *([body] if body else []), answers, gap=14, margin=22))

    def _choose(self, choice: Choice) -> None:
        self.accept()
        choice.action()


def file_kinds(label: str, suffixes: Iterable[str]) -> str:
    return f"{label} ({' '.join(f'*{suffix}' for suffix in sorted(suffixes))});;All files (*)"


def choose_paths(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], object], *, mode: QFileDialog.FileMode, kinds: str = ""
) -> None:
    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()
