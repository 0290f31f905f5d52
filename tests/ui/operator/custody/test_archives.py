from threading import Event

from PySide6.QtWidgets import QListWidget

from core.gallery import import_archive, temporary_gallery
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, names
from tests.support.dialogs import open_dialog, press, save_as, type_twice
from tests.support.window import click, question_in, until


def test_an_erased_person_comes_back_from_an_export_only_when_chosen(desk, gallery, tmp_path):
    ada, _ = enrol_noise(gallery, "Ada"), enrol_noise(gallery, "Bo")
    dialog = open_dialog(desk, "Archives")
    press(dialog, "Export…", "passphrase of at least 8")
    type_twice(dialog.new_passphrase, PASSPHRASE)
    save_as(dialog, "Export…", tmp_path / "all", "Exported 2 people")
    gallery.erase(ada.id)
    until(lambda: not dialog.outcome.text())
    dialog.tabs.setCurrentIndex(1)
    dialog.file.setText(str(tmp_path / "all.sidelong"))
    dialog.passphrase.setText("something else")
    press(dialog, "Import", "passphrase is wrong")
    dialog.passphrase.setText(PASSPHRASE)
    press(dialog, "Import", "Left out as erased: 1")
    question = question_in(dialog)
    assert not question.buttons["Bring back"].isEnabled()
    question.findChild(QListWidget).setCurrentRow(0)
    click(question.buttons["Bring back"])
    until(lambda: "Imported: 1" in dialog.outcome.text())
    assert names(gallery) == ["Ada", "Bo"]


def test_one_person_is_exported_alone(desk, gallery, tmp_path):
    for name in "Ada", "Bo":
        enrol_noise(gallery, name)
    dialog = open_dialog(desk, "Archives")
    dialog.who.setCurrentIndex(1)
    type_twice(dialog.new_passphrase, PASSPHRASE)
    press(dialog, "Export…", "Choose the person")
    dialog.picker.search.setText("bo")
    save_as(dialog, "Export…", tmp_path / "bo", "Exported 1 person")
    with temporary_gallery() as other:
        import_archive(other, tmp_path / "bo.sidelong", PASSPHRASE)
        assert names(other) == ["Bo"]


def test_closing_stops_an_export_and_leaves_no_file(desk, gallery, tmp_path, monkeypatch):
    enrol_noise(gallery, "Ada")
    begun, closed, people = Event(), Event(), gallery.people
    monkeypatch.setattr(gallery, "people", lambda: begun.set() or (closed.wait(60) and people()))
    dialog = open_dialog(desk, "Archives")
    type_twice(dialog.new_passphrase, PASSPHRASE)
    save_as(dialog, "Export…", tmp_path / "all", "Exporting")
    until(begun.is_set)
    dialog.reject()
    closed.set()
    desk.jobs.close()
    assert not list(tmp_path.iterdir())
