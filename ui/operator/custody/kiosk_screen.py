"""The page of the settings that says how a kiosk looks."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QComboBox, QFileDialog, QLineEdit, QWidget

from core.settings import KIOSK_LANGUAGES, KIOSK_THEMES, MAX_SITE_NAME_CHARACTERS, Settings
from ui.widgets.dialogs import choose_paths
from ui.widgets.layout import button, row
from ui.widgets.task_dialog import form


class KioskScreenPage:
    """`readers` give each setting's value as it stands in the page."""

    def __init__(self, dialog: QWidget, settings: Settings) -> None:
        self._dialog = dialog
        self.name = QLineEdit(settings.site_name, maxLength=MAX_SITE_NAME_CHARACTERS)
        self.logo = QLineEdit(settings.kiosk_logo, placeholderText="None", clearButtonEnabled=True)
        self.colour, self._swatch = QLineEdit(), button("Choose…", self._choose_colour)
        self.colour.textChanged.connect(self._show_colour)
        self.colour.setText(settings.kiosk_colour)
        self.logo.setAccessibleName("Logo")
        self.colour.setAccessibleName("Colour")
        self.theme = choice_of(KIOSK_THEMES, settings.kiosk_theme)
        self.language = choice_of(KIOSK_LANGUAGES, settings.kiosk_language)
        self.readers: dict[str, Callable[[], str]] = {
            "site_name": lambda: self.name.text().strip(),
            "kiosk_logo": lambda: self.logo.text().strip(),
            "kiosk_colour": lambda: self.colour.text().strip(),
            "kiosk_theme": self.theme.currentData,
            "kiosk_language": self.language.currentData,
        }
        self.layout = form(
            ("Site’s name", self.name),
            ("Logo", row(self.logo, button("Choose…", self._choose_logo))),
            "A PNG, JPEG or SVG file, at this path on each kiosk’s computer.",
            ("Colour", row(self.colour, self._swatch)),
            "It is made lighter or darker if it would be hard to read.",
            ("Theme", self.theme),
            ("Language", self.language),
        )

    def _choose_logo(self) -> None:
        def take(paths: list[Path]) -> None:
            self.logo.setText(str(paths[0]))

        kinds = "Pictures (*.png *.jpg *.jpeg *.svg)"
        choose_paths(self._dialog, "Logo", take, mode=QFileDialog.FileMode.ExistingFile, kinds=kinds)

    def _choose_colour(self) -> None:
        picker = QColorDialog(QColor(self.colour.text()), self._dialog)
        picker.colorSelected.connect(lambda colour: self.colour.setText(colour.name()))
        picker.finished.connect(picker.deleteLater)
        picker.open()

    def _show_colour(self, text: str) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(text))
        self._swatch.setIcon(QIcon(swatch))


def choice_of(names: Mapping[str, str], chosen: str) -> QComboBox:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
    box.setCurrentIndex(box.findData(chosen))
    return box
