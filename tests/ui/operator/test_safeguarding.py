import pytest

from core.gallery import backups_undecided, import_archive, last_backup_at, open_gallery, temporary_gallery
from core.gallery.access import acting
from core.runtime.home import offered_backup_folder
from tests.support.captures import enrol_noise
from tests.support.custody import PASSPHRASE, names


@pytest.fixture
def asks_for_backups(monkeypatch):
    monkeypatch.setattr("core.gallery.archives.container.SCRYPT_COST", 16)


def asked(desk):
    from tests.support.window import until
    from ui.operator.custody.backups import BackupsDialog

    return until(lambda: next((each for each in desk.window.findChildren(BackupsDialog) if each.isVisible()), None))


def test_the_first_enrolment_leads_to_a_backup_that_restores(desk, gallery):
    from tests.support.dialogs import shown, type_twice
    from tests.support.window import click, until
    from ui.operator.staff.dialogs import FirstManagerDialog

    enrol_noise(gallery)
    dialog = asked(desk)
    click(dialog.buttons["Back up daily"])
    assert "at least 8" in dialog.outcome.text()
    for field in (dialog.passphrase.first, dialog.passphrase.again):
        field.setText(PASSPHRASE)
    click(dialog.buttons["Back up daily"])
    until(lambda: last_backup_at(gallery))
    with temporary_gallery() as fresh:
        import_archive(fresh, next(offered_backup_folder().glob("*.sidelong")), PASSPHRASE)
        assert names(fresh) == ["Ada"]

    manager = shown(desk.window, FirstManagerDialog)
    manager.name.setText("Meg")
    type_twice(manager.passphrase, "a long one")
    click(manager.buttons["Make me manager"])
    until(lambda: acting.get() == ("Meg", "manager"))
    assert desk.window.people.isVisible()


def test_closing_decides_nothing_and_going_without_is_confirmed_audited_and_remembered(desk, gallery):
    from tests.support.dialogs import shown
    from tests.support.window import click, question_in, until
    from ui.operator.staff.dialogs import FirstManagerDialog

    enrol_noise(gallery)
    asked(desk).reject()
    until(lambda: "backups" in desk.notices.shown)
    enrol_noise(gallery, "Bob")
    click(asked(desk).buttons["Go without…"])
    assert backups_undecided(gallery)
    click(question_in(desk.window).buttons["Go without"])
    until(lambda: "backups" not in desk.notices.shown)
    with open_gallery() as reopened:
        assert not backups_undecided(reopened)
        assert reopened.audit()[0].action == "go without backups"

    shown(desk.window, FirstManagerDialog).reject()
    click(until(lambda: desk.notices.shown.get("staff")).buttons["Name a manager…"])
    click(shown(desk.window, FirstManagerDialog).buttons["Go without…"])
    click(question_in(desk.window).buttons["Go without"])
    until(lambda: "staff" not in desk.notices.shown)
    assert (gallery.audit()[0].action, gallery.staff.must_sign_in) == ("go without staff", False)
