"""The gallery's settings, its PIN and its daily backup."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QComboBox, QLayout, QLineEdit, QPlainTextEdit, QSpinBox

from core.errors import SidelongError
from core.gallery import clock, go_without_backups, last_backup_at, set_up_backups
from core.runtime.home import full_path
from core.settings import KIOSK_DIRECTIONS, KIOSK_LANGUAGES, KIOSK_THEMES, MAX_SITE_NAME_CHARACTERS, RANGES
from ui.kiosk.appearance.banner import read_logo
from ui.operator.custody.backups import backup_folder_field
from ui.operator.desk import Desk, DeskDialog
from ui.operator.wording import ago
from ui.widgets.fields import NewSecret, PathField, drop_down
from ui.widgets.layout import button, form, row, tabbed
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

PRESET_NAMES = {"tuned": "Tuned", "paper": "As in the method’s paper"}
LOGO_KINDS = "Pictures (*.png *.jpg *.jpeg *.svg)"
FIELD_PX = 220
ABOUT = "They are kept in the gallery, so all its kiosks follow them. Each change is audited."


class ColourField(QLineEdit):
    """A colour that is typed or picked. Put `with_button` in the layout."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.setAccessibleName("Colour")
        self._swatch = button("Choose…", self._choose)
        self.with_button = row(self, self._swatch)
        self.textChanged.connect(self._show_colour)
        self.setText(colour)

    def _choose(self) -> None:
        picker = QColorDialog(QColor(self.text()), self.window())
        picker.colorSelected.connect(lambda colour: self.setText(colour.name()))
        picker.finished.connect(picker.deleteLater)
        picker.open()

    def _show_colour(self, text: str) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor(text))
        self._swatch.setIcon(QIcon(swatch))


class SettingsDialog(DeskDialog):
    """Saves only what was altered here, so it undoes nothing that another operator has changed meanwhile."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Settings", ABOUT)
        self._settings = desk.gallery.settings
        self.numbers: dict[str, QSpinBox] = {}
        self.choices: dict[str, QComboBox] = {}
        self._readers: dict[str, Callable[[], Any]] = {}  # by setting, what reads its value from its field
        self.pin, self.passphrase = NewSecret.pin(), NewSecret.passphrase()
        pages = {
            "Recognition": self._recognition(),
            "Consent": self._consent(),
            "Attendance": self._attendance(),
            "Kiosk": self._kiosk(),
            "Kiosk screen": self._kiosk_screen(),
            "Backups": self._backups(),
        }
        self._shown = {name: read() for name, read in self._readers.items()}
        self.lay_out(tabbed("Settings", pages, gap=16), {"Cancel": self.reject, "Save": self._save}, primary=["Save"])
        self.resize(720, 560)

    def _recognition(self) -> QLayout:
        least, most = RANGES["false_match_rate"]
        rate = self._spin_box("false_match_rate", (1 / most, 1 / least), 1 / self._settings.false_match_rate)
        rate.setPrefix("1 in ")
        self._readers["false_match_rate"] = lambda: 1 / rate.value()
        preset = self._choice("preset", PRESET_NAMES)
        preset.setFixedWidth(FIELD_PX)
        return form(
            ("False matches", rate),
            "How often a stranger’s attempt may get an enrolled person’s name. Rarer is safer, and sends more enrolled "
            "people to the desk. The default of 1 in 1,000 is extrapolated; the evaluate command tests your site.",
            ("Preset", preset),
            "The papers’ own settings are for comparison, and have no effect on Fused. Changing the preset makes "
            "everyone’s templates again, in the background.",
        )

    def _consent(self) -> QLayout:
        self.notice = QPlainTextEdit(self._settings.consent_notice, tabChangesFocus=True)
        self._readers["consent_notice"] = lambda: self.notice.toPlainText().strip()
        return form(
            ("Notice", self.notice),
            "Shown to each person at enrolment. Put your site’s name and contact in it. Those who are enrolled keep "
            "the text and the term that they agreed to.",
            ("Consent lasts", self._number("consent_term_days", " days")),
            ("Purge after expiry", self._number("consent_grace_days", " days")),
            ("Keep visits for", self._number("visit_retention_days", " days")),
            ("Warn of unexported hours", self._number("hours_warning_days", " days ahead")),
        )

    def _attendance(self) -> QLayout:
        zones = sorted({*available_timezones(), self._settings.time_zone})
        return form(
            ("Time zone", self._choice("time_zone", {zone: zone or "Not set" for zone in zones})),
            "For computers that have been left on UTC. The others keep their own.",
            ("A kiosk is an", self._choice("kiosk_direction", KIOSK_DIRECTIONS)),
            "As both, it checks out whoever is here and checks in anyone else. Its --direction option overrules this.",
            ("New visit after", self._number("visit_gap_s", " s away")),
            ("Longest stay", self._number("longest_stay_hours", " hours")),
            "Someone who has not checked out by then no longer counts as here, and their day is flagged.",
        )

    def _kiosk(self) -> QLayout:
        pin = "Leave these empty to keep the present PIN." if self.gallery.pin.is_set else "No PIN is set yet."
        self.turn = QCheckBox("Ask visitors to turn their head")
        self.turn.setChecked(self._settings.kiosk_asks_for_turn)
        self._readers["kiosk_asks_for_turn"] = self.turn.isChecked
        return form(
            ("Zone’s depth", self._number("kiosk_zone_far_mm", " mm")),
            ("Zone’s width", self._number("kiosk_zone_width", " % of the picture", scale=100)),
            "The kiosk attends to the nearest person in the zone. Nobody outside it is compared with the gallery.",
            ("Without depth", self.turn),
            "Switch this off only at an attended desk: a photograph is then greeted.",
            ("Work offline for", self._number("offline_minutes", " minutes")),
            "How long people are still named while a shared gallery’s server is down.",
            *self.pin.lines,
            f"For leaving the kiosk screen. {pin}",
            ("Lock the desk after", self._number("lock_after_minutes", " minutes")),
        )

    def _kiosk_screen(self) -> QLayout:
        self.site_name = QLineEdit(self._settings.site_name, maxLength=MAX_SITE_NAME_CHARACTERS)
        self.logo = PathField("Logo", "Logo", LOGO_KINDS, text=self._settings.kiosk_logo, placeholder="None")
        self.colour = ColourField(self._settings.kiosk_colour)
        self._read_texts(site_name=self.site_name, kiosk_logo=self.logo, kiosk_colour=self.colour)
        return form(
            ("Site’s name", self.site_name),
            ("Logo", self.logo.with_button),
            "A PNG, JPEG or SVG file, at this path on each kiosk’s computer.",
            ("Colour", self.colour.with_button),
            "It is made lighter or darker if it would be hard to read.",
            ("Theme", self._choice("kiosk_theme", KIOSK_THEMES)),
            ("Language", self._choice("kiosk_language", KIOSK_LANGUAGES)),
        )

    def _backups(self) -> QLayout:
        self.folder, last = backup_folder_field(self._settings.backup_folder), last_backup_at(self.gallery)
        self._read_texts(backup_folder=self.folder)
        return form(
            ("Folder", self.folder.with_button),
            "An archive of everyone, with the logs and settings, is written there each day. Prefer another drive.",
            *self.passphrase.lines,
            "Needed with a new folder. It alone restores a backup and cannot be recovered, so keep it elsewhere.",
            ("Keep the newest", self._number("backups_kept", " backups")),
            ("Last backup", PlainLabel("None yet" if last is None else ago(clock.now() - last).capitalize())),
        )

    def _read_texts(self, **fields: QLineEdit) -> None:
        for name, field in fields.items():
            self._readers[name] = partial(lambda field: field.text().strip(), field)

    def _choice(self, name: str, options: Mapping[str, str]) -> QComboBox:
        box = self.choices[name] = drop_down("", options, getattr(self._settings, name))
        self._readers[name] = box.currentData
        return box

    def _number(self, name: str, suffix: str, *, scale: int = 1) -> QSpinBox:
        least, most = RANGES[name]
        box = self._spin_box(name, (scale * least, scale * most), scale * getattr(self._settings, name))
        box.setSuffix(suffix)
        self._readers[name] = box.value if scale == 1 else lambda: box.value() / scale
        return box

    def _spin_box(self, name: str, limits: tuple[float, float], value: float) -> QSpinBox:
        box = self.numbers[name] = QSpinBox(minimum=round(limits[0]), maximum=round(limits[1]))
        box.setValue(round(value))
        box.setGroupSeparatorShown(True)
        box.setStepType(QSpinBox.StepType.AdaptiveDecimalStepType)
        box.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        box.setFixedWidth(FIELD_PX)
        return box

    def _save(self) -> None:
        changes = {name: value for name, read in self._readers.items() if (value := read()) != self._shown[name]}
        folder = self._readers["backup_folder"]()
        sets_up_backups = bool(folder) and (changes.pop("backup_folder", None) is not None or self.passphrase.is_begun)
        if folder:  # a relative path stays relative, so that the next line refuses it
            folder = str(full_path(folder) if folder.startswith("~") else Path(folder))
        replace(replace(self._settings, **changes), backup_folder=folder)  # raises before anything is saved
        if logo := changes.get("kiosk_logo"):
            read_logo(logo)
        pin = self.pin.text() if self.pin.is_begun else ""
        passphrase = self.passphrase.text() if sets_up_backups else ""
        if self.passphrase.is_begun and not folder:
            raise SidelongError("Choose a folder for the backups, or clear their passphrase.")

        def store(_job: Job) -> None:
            if passphrase:
                set_up_backups(self.gallery, Path(folder), passphrase)
            elif changes.get("backup_folder") == "":
                go_without_backups(self.gallery)
            if pin:
                self.gallery.pin.set(pin)
            if changes:
                self.gallery.change_settings(**changes)

        if loss := self._settings.loss_from(changes):
            self.confirm("Shorten the term?", loss, "Save and erase", partial(self.change, store))
        else:
            self.change(store)
