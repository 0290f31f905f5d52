from dataclasses import replace

from shiboken6 import isValid

from core.gallery import last_backup_at
from core.settings import Settings
from tests.support.custody import PASSPHRASE
from tests.support.dialogs import open_dialog, press, type_twice
from tests.support.window import click, question_in, until


def save(dialog):
    click(dialog.buttons["Save"])
    until(lambda: not isValid(dialog))


def test_only_what_was_altered_is_saved(desk, gallery):
    before = gallery.change_settings(kiosk_zone_width=0.333)
    dialog = open_dialog(desk, "Settings")
    gallery.change_settings(visit_gap_s=5)  # by another operator
    dialog.numbers["false_match_rate"].setValue(20_000)
    dialog.numbers["kiosk_zone_far_mm"].setValue(900)
    dialog.notice.setPlainText("<b>Ours</b>\n")
    dialog.choices["preset"].setCurrentIndex(1)
    dialog.turn.click()
    type_twice(dialog.pin, "2468")
    save(dialog)
    changes = {"false_match_rate": 5e-5, "kiosk_zone_far_mm": 900, "consent_notice": "<b>Ours</b>", "preset": "paper"}
    assert gallery.settings == replace(before, visit_gap_s=5, kiosk_asks_for_turn=False, **changes)
    assert gallery.pin.unlock("2468")


def test_one_bad_entry_saves_nothing_and_loses_no_typing(desk, gallery, tmp_path):
    dialog = open_dialog(desk, "Settings")
    dialog.numbers["kiosk_zone_width"].setValue(50)
    dialog.pin.first.setText("2468")
    press(dialog, "Save", "differ")
    dialog.pin.again.setText("2468")
    dialog.folder.setText("backups")
    press(dialog, "Save", "full path")
    dialog.folder.setText(str(tmp_path))
    press(dialog, "Save", "passphrase of at least 8")
    assert gallery.settings == Settings()
    assert not gallery.pin.is_set
    type_twice(dialog.passphrase, PASSPHRASE)
    save(dialog)
    assert gallery.settings == Settings(kiosk_zone_width=0.5, backup_folder=str(tmp_path))
    until(lambda: last_backup_at(gallery))
    dialog = open_dialog(desk, "Settings")
    dialog.folder.clear()
    save(dialog)
    assert not gallery.settings.backup_folder


def test_a_shorter_term_that_erases_is_confirmed_first(desk, gallery):
    dialog = open_dialog(desk, "Settings")
    dialog.numbers["visit_retention_days"].setValue(9)
    click(dialog.buttons["Save"])
    question = question_in(dialog)
    assert "every visit older than 9 days" in question.text.text()
    assert gallery.settings == Settings()
    click(question.buttons["Save and erase"])
    until(lambda: gallery.settings.visit_retention_days == 9)


def test_the_kiosks_appearance_is_saved_unless_the_logo_or_colour_is_no_such_thing(desk, gallery, tmp_path):
    dialog = open_dialog(desk, "Settings")
    dialog.site_name.setText(" Example Gym ")
    dialog.choices["kiosk_direction"].setCurrentText("Exit")
    dialog.colour.setText("orange")
    press(dialog, "Save", "a colour like")
    dialog.colour.setText("#E8590C")
    (logo := tmp_path / "logo.png").write_text("no picture")
    dialog.logo.setText(str(logo))
    press(dialog, "Save", "cannot be shown")
    dialog.logo.clear()
    click(dialog.buttons["Save"])
    until(lambda: gallery.settings.site_name == "Example Gym")
    assert (gallery.settings.kiosk_direction, gallery.settings.kiosk_colour) == ("out", "#E8590C")
