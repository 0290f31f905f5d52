"""The gallery's settings, its PIN and its daily backup."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLayout,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
)

from core.errors import SidelongError
from core.gallery import clock, go_without_backups, last_backup_at, set_up_backups
from core.settings import KIOSK_DIRECTIONS, RANGES
from ui.kiosk.appearance.banner import read_logo
from ui.operator.custody.backups import FolderField
from ui.operator.custody.kiosk_screen import KioskScreenPage, choice_of
from ui.operator.desk import Desk
from ui.operator.wording import ago
from ui.widgets.dialogs import Choice, Question
from ui.widgets.layout import holding
from ui.widgets.secret import NewSecret
from ui.widgets.task_dialog import TaskDialog, form
from ui.widgets.text import PlainLabel
from ui.workers.jobs import Job

PRESET_NAMES = {"tuned": "Tuned", "paper": "As in the method’s paper"}
FIELD_PX = 220
ABOUT = "They are kept in the gallery, so all its kiosks follow them. Each change is audited."


class SettingsDialog(TaskDialog):
    """Saves only what was altered here, so it undoes nothing that another operator has changed meanwhile."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window, desk.jobs, "Settings", ABOUT)
        self._gallery, self._settings = desk.gallery, desk.gallery.settings
        self.numbers: dict[str, QSpinBox] = {}
        self._readers: dict[str, Callable[[], Any]] = {}
        self.preset, self.notice = QComboBox(), QPlainTextEdit(self._settings.consent_notice, tabChangesFocus=True)
        self.folder = FolderField(self._settings.backup_folder)
        self.pin, self.passphrase = NewSecret.pin(), NewSecret.passphrase()
        self.turn = QCheckBox("Ask visitors to turn their head")
        self.direction = choice_of(KIOSK_DIRECTIONS, self._settings.kiosk_direction)
        self.kiosk_screen = KioskScreenPage(self, self._settings)
        self._readers.update(self.kiosk_screen.readers)
        self.tabs = QTabWidget()
        pages = {
            "Recognition": self._recognition,
            "Consent": self._consent,
            "Attendance": self._attendance,
            "Kiosk": self._kiosk,
            "Kiosk screen": lambda: self.kiosk_screen.layout,
            "Backups": self._backups,
        }
        for title, make in pages.items():
            page = make()
            page.setContentsMargins(0, 16, 0, 0)
            self.tabs.addTab(holding(page), title)
        self._shown = {name: read() for name, read in self._readers.items()}
        save = self.add_button("Save", self._save, role="primary")
        self.lay_out(self.tabs, self.add_button("Cancel", self.reject), save)
        save.setDefault(True)
        self.resize(720, 560)

    def _recognition(self) -> QLayout:
        least, most = RANGES["false_match_rate"]
        rate = self._spin_box("false_match_rate", (1 / most, 1 / least), 1 / self._settings.false_match_rate)
        rate.setPrefix("1 in ")
        self._readers["false_match_rate"] = lambda: 1 / rate.value()
        for preset, name in PRESET_NAMES.items():
            self.preset.addItem(name, preset)
        self.preset.setCurrentIndex(self.preset.findData(self._settings.preset))
        self.preset.setFixedWidth(FIELD_PX)
        self._readers["preset"] = self.preset.currentData
        return form(
            ("False matches", rate),
            "How often a stranger’s attempt may get an enrolled person’s name. Rarer is safer, and sends more enrolled "
            "people to the desk. The default of 1 in 1,000 is extrapolated; the evaluate command tests your site.",
            ("Preset", self.preset),
            "The papers’ own settings are for comparison, and have no effect on Fused. Changing the preset makes "
            "everyone’s templates again, in the background.",
        )

    def _consent(self) -> QLayout:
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
        self._readers["kiosk_direction"] = self.direction.currentData
        return form(
            ("A kiosk is an", self.direction),
            "As both, it checks out whoever is here and checks in anyone else. Its --direction option overrules this.",
            ("New visit after", self._number("visit_gap_s", " s away")),
            ("Longest stay", self._number("longest_stay_hours", " hours")),
            "Someone who has not checked out by then no longer counts as here, and their day is flagged.",
        )

    def _kiosk(self) -> QLayout:
        pin = "Leave these empty to keep the present PIN." if self._gallery.pin.is_set else "No PIN is set yet."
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

    def _backups(self) -> QLayout:
        self._readers["backup_folder"] = lambda: self.folder.text().strip()
        last = last_backup_at(self._gallery)
        return form(
            self.folder.line,
            "An archive of everyone, with the logs and settings, is written there each day. Prefer another drive.",
            *self.passphrase.lines,
            "Needed with a new folder. It alone restores a backup and cannot be recovered, so keep it elsewhere.",
            ("Keep the newest", self._number("backups_kept", " backups")),
            ("Last backup", PlainLabel("None yet" if last is None else ago(clock.now() - last).capitalize())),
        )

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
        try:
            folder = folder and str(Path(folder).expanduser())
            replace(replace(self._settings, **changes), backup_folder=folder)  # refuses before anything is saved
            if logo := changes.get("kiosk_logo"):
                read_logo(logo)
            pin = self.pin.text() if self.pin.is_begun else ""
            passphrase = self.passphrase.text() if sets_up_backups else ""
            if self.passphrase.is_begun and not folder:
                raise SidelongError("Choose a folder for the backups, or clear their passphrase.")
        except (SidelongError, RuntimeError) as error:  # the latter for ~name, where there is no such account
            self.say(str(error))
            return

        def store(_job: Job) -> None:
            if passphrase:
                set_up_backups(self._gallery, Path(folder), passphrase)
            elif changes.get("backup_folder") == "":
                go_without_backups(self._gallery)
            if pin:
                self._gallery.pin.set(pin)
            if changes:
                self._gallery.change_settings(**changes)

        save = partial(self.change, store, lambda _: self.accept(), "Saving…")
        if loss := self._settings.loss_from(changes):
            Question(self, "Shorten the term?", loss, [Choice("Save and erase", save, "danger")]).open()
        else:
            save()
