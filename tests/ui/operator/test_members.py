"""Finding members, and working on one or on several, in the window."""

import zipfile

from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit

from core.gallery import Consent, Membership, Newcomer
from sensors.simulator import CAST
from tests.support.captures import noise_capture
from tests.support.dialogs import press, shown
from tests.support.live import enrol_portrait, portrait
from tests.support.window import all_text, click, question_in, until
from ui.operator.actions.storing import Storing
from ui.operator.members.record import DetailsDialog
from ui.widgets.pictures import PictureView


def expect_listed(desk, *names):
    until(lambda: tuple(entry.person.name for entry in desk.window.people.table.found) == names)


def act_on_all(desk, text):
    desk.window.people.table.selectAll()
    next(each for each in desk.window.people.menu.actions() if each.text() == text).trigger()
    return question_in(desk.window)


def test_an_act_on_many_reaches_only_those_whom_the_search_shows(desk, gallery):
    for name in "Ada Müller", "Bo Lind", "Müller, Cy":
        gallery.enrol(name)
    expect_listed(desk, "Ada Müller", "Bo Lind", "Müller, Cy")
    desk.window.people.table.selectAll()
    desk.window.people.search.setText("muller")
    assert desk.window.people.selected.text() == "2 selected"
    question = act_on_all(desk, "Groups…")
    question.findChild(QComboBox).setCurrentText("Choir")
    click(question.buttons["Put in"])
    desk.window.people.search.setText("choir")
    expect_listed(desk, "Ada Müller", "Müller, Cy")
    click(act_on_all(desk, "Suspend or resume…").buttons["Suspend"])
    until(lambda: [person.may_enter for person in gallery.people()] == [False, True, False])
    click(act_on_all(desk, "Erase…").buttons["Erase"])
    expect_listed(desk, "Bo Lind")


def test_a_duplicate_is_filtered_out_of_the_list_and_merged(desk, gallery):
    for person, name in (CAST[0], "Ada"), (CAST[1], "Bo"), (CAST[0], "Aad"):
        enrol_portrait(desk.recogniser, person, name)
    desk.window.people.filter.setCurrentText("Likely duplicates")
    expect_listed(desk, "Aad", "Ada")
    click(act_on_all(desk, "Merge the two…").buttons["Keep the left"])
    click(question_in(desk.window).buttons["Merge"])
    expect_listed(desk)
    assert [person.name for person in gallery.people()] == ["Ada", "Bo"]


def test_a_capture_that_a_merge_would_erase_is_shown_first(desk, gallery):
    consent = Consent.given(gallery.settings)
    gallery.enrol("Ada", [portrait(CAST[0])], consent)
    gallery.enrol("Aad", [portrait(CAST[0]), noise_capture()], consent)
    expect_listed(desk, "Aad", "Ada")
    click(act_on_all(desk, "Merge the two…").buttons["Keep the left"])
    question = question_in(desk.window)
    assert "captures 2 of Aad" in question.text.text()
    assert len(question.findChildren(PictureView)) == 1


def test_erasing_everyone_takes_their_number(desk, gallery):
    gallery.enrol_many([Newcomer("Ada"), Newcomer("Bo")])
    expect_listed(desk, "Ada", "Bo")
    question = act_on_all(desk, "Erase…")
    assert ("There is no backup" in question.text.text(), question.buttons["Erase"].isEnabled()) == (True, False)
    question.findChild(QLineEdit).setText("2")
    click(question.buttons["Erase"])
    expect_listed(desk)


def test_someone_is_added_without_a_face_and_given_their_data(desk, gallery, tmp_path):
    gallery.enrol("Bo", ref="7")
    desk.window.people.add_faceless.trigger()
    dialog = shown(desk.window, DetailsDialog)
    for field, text in (dialog.name, "Ada"), (dialog.ref, "7"), (dialog.groups, "Gym, Choir"):
        field.setText(text)
    press(dialog, "Save", "7")
    dialog.ref.setText("8")
    click(dialog.buttons["Save"])
    until(lambda: desk.window.person.membership.text() == "Ref 8 · Choir, Gym")
    assert gallery.find("8").membership == Membership(("Choir", "Gym"))

    click(desk.window.person.copy)
    saving = shown(desk.window, QFileDialog)
    saving.focusWidget().setText(str(tmp_path / "ada"))
    saving.accept()
    until(lambda: "Wrote ada.zip" in all_text(desk.window))
    with zipfile.ZipFile(tmp_path / "ada.zip") as archive:
        assert "Choir, Gym" in archive.read("index.html").decode()


def test_a_capture_goes_to_the_listed_member_and_never_unasked_to_another(desk, gallery):
    ada, bo, consent = gallery.enrol("Ada", ref="1"), gallery.enrol("Bo", ref="2"), Consent.given(gallery.settings)
    storing = desk.window.findChild(Storing)
    storing.run(storing.enrol(Newcomer("ada", [portrait(CAST[0])], consent, "1")))
    until(lambda: gallery.person(ada.id).has_face)
    assert gallery.person(ada.id).consent.notice == consent.notice

    storing.run(storing.enrol(Newcomer("Cy", [portrait(CAST[1])], consent, "2")))
    question = question_in(desk.window)
    assert question.title.text() == "This ref is taken"
    question.reject()
    assert not gallery.person(bo.id).has_face
    storing.run(storing.enrol(Newcomer("Bo", [portrait(CAST[1])], consent)))
    click(question_in(desk.window).buttons["Add to that person"])
    until(lambda: gallery.person(bo.id).has_face)
    assert len(gallery.people()) == 2
