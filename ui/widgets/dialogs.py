"""Questions and file choosers. None runs an event loop of its own, so the feed goes on and closing is always safe."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QPushButton, QWidget

from ui.widgets.layout import STRETCH, button, column, row
from ui.widgets.text import PlainLabel

MIN_WIDTH_PX = 440
FOLDER = "folder"  # in place of the kinds of file, to choose a folder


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


def choose_path(parent: QWidget, title: str, chosen: Callable[[Path], object], kinds: str = "") -> None:
    """Ask for one file of the `kinds` that `file_kinds` gives, or for a `FOLDER`."""
    choose_paths(parent, title, lambda paths: chosen(paths[0]), kinds, several=False)


def choose_paths(
    parent: QWidget, title: str, chosen: Callable[[list[Path]], object], kinds: str, *, several: bool = True
) -> None:
    """Ask for any number of files, or for a `FOLDER`."""
    dialog = QFileDialog(parent, title, filter="" if kinds == FOLDER else kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    files = QFileDialog.FileMode.ExistingFiles if several else QFileDialog.FileMode.ExistingFile
    dialog.setFileMode(QFileDialog.FileMode.Directory if kinds == FOLDER else files)
    dialog.filesSelected.connect(lambda names: chosen([Path(name) for name in names]))
    dialog.open()


def choose_new_file(parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]) -> None:
    """Ask where to write a file, offering `name`. Its suffix is added if none is typed. Overwriting is confirmed."""
    suffix = Path(name).suffix
    dialog = QFileDialog(parent, title, str(Path.home()), f"*{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda path: chosen(Path(path)))
    dialog.open()
