from dataclasses import replace
from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from core.gallery import MAX_NAME_CHARACTERS, Consent, open_gallery
from sensors.simulator import CAST
from tests.support.dialogs import shown
from tests.support.live import enrol_portrait, portrait
from tests.support.window import all_text, click, frame_of, question_in, until
from ui.operator.members.record import DetailsDialog
from ui.operator.panels.roster.people import PeoplePanel
from ui.operator.panels.roster.people_table import Entry
from ui.widgets.application import dispose

MARKUP = "<b>O'Neil</b> & 李雷"


def listed(window):
    return [entry.person.name for entry in window.people.table.found]


def pick(window, name):
    until(lambda: name in listed(window))
    table = window.people.table
    place = table.visualRect(table.model().index(listed(window).index(name))).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_an_erased_person_is_gone_from_every_widget_and_cache(desk, camera, gallery):
    window, views = desk.window, desk.window.person.views
    person_id = enrol_portrait(desk.recogniser, CAST[0], MARKUP)
    camera.frame = frame_of(CAST[0])
    until(lambda: window.matches.verdict.text() == MARKUP and views.strip.tiles and desk.directory.portraits)
    QTest.keyClicks(window.people.search, "o'neil")
    click(window.person.renew)
    until(lambda: "now runs until" in all_text(window))
    click(window.person.erase)
    question = question_in(window)
    assert question.title.text() == f"Erase {MARKUP}?"
    holders = [label for label in window.findChildren(QLabel) if MARKUP in label.text()]
    assert len(holders) == 4
    assert {label.textFormat() for label in holders} == {Qt.TextFormat.PlainText}
    assert "&lt;b&gt;" in window.people.table.model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    click(question.buttons["Erase"])

    until(lambda: "neil" not in all_text(window).casefold() and not listed(window))
    assert gallery.people() == []
    assert person_id not in desk.directory.portraits
    assert not views.strip.tiles
    assert views.current.tile is None
    assert window.person.captures.list.count() == 0
    assert not window.matches.ranking.candidates
    assert MARKUP not in [track.verdict.name for track in window.live.colour_view.video.tracks]


def test_what_another_process_changes_is_seen(desk):
    window = desk.window
    with open_gallery() as other:
        ada = other.enrol("Ada", [portrait(CAST[0])], Consent.given(other.settings))
        pick(window, "Ada")
        other.rename(ada.id, "Grace")
        until(lambda: window.person.name.text() == "Grace" and listed(window) == ["Grace"])
        click(window.person.edit)
        shown(window, DetailsDialog)
        other.erase(ada.id)
    until(lambda: "Grace" not in all_text(window) and not listed(window))


def test_search_rename_renew_and_remove_a_capture(desk, gallery):
    window, consent = desk.window, Consent.given(gallery.settings)
    lapsed = replace(consent, expires_at=consent.given_at - timedelta(days=1))
    ada = gallery.enrol("Ada", [portrait(CAST[0])] * 2, lapsed, ref="E-17")
    gallery.enrol("Bo", [portrait(CAST[1])], consent)
    until(lambda: listed(window) == ["Ada", "Bo"])
    QTest.keyClicks(window.people.search, "e-17")
    assert listed(window) == ["Ada"]
    pick(window, "Ada")
    assert "expired" in window.person.consent.text()
    window.person.tabs.setCurrentWidget(window.person.captures)
    click(window.person.captures.capture)
    assert "Renew it before you add a capture" in all_text(window)
    click(window.person.renew)
    until(lambda: "until" in window.person.consent.text())
    assert not gallery.person(ada.id).expired
    click(window.person.record)
    assert all(words in all_text(question_in(window)) for words in ("E-17", "Renewed", consent.notice))
    question_in(window).reject()

    click(window.person.edit)
    field = shown(window, DetailsDialog).name
    QTest.keyClicks(field, "=1+1")
    QTest.keyClick(field, Qt.Key.Key_Return)
    until(lambda: listed(window) == ["=1+1"])

    captures = window.person.captures
    window.person.tabs.setCurrentWidget(captures)
    until(lambda: captures.list.count() == 2)
    captures.list.setCurrentRow(0)
    click(captures.remove)
    click(question_in(window).buttons["Remove"])
    until(lambda: captures.list.count() == 1)
    assert gallery.person(ada.id).capture_ids == ada.capture_ids[1:]


def test_the_longest_name_widens_neither_the_window_nor_a_question(desk, gallery):
    window, name = desk.window, "n" * MAX_NAME_CHARACTERS
    gallery.enrol(name, [portrait(CAST[0])], Consent.given(gallery.settings))
    pick(window, name)
    click(window.person.renew)
    until(lambda: "now runs until" in all_text(window))
    click(window.person.erase)
    title = question_in(window).title
    assert title.minimumSizeHint().width() <= title.width()
    assert window.minimumSizeHint().width() <= 1366


def test_a_list_of_ten_thousand_touches_only_the_rows_in_sight(gui, gallery):
    model = gallery.enrol("Model", [portrait(CAST[0])], Consent.given(gallery.settings))
    entries = [Entry.of(replace(model, id=str(number))) for number in range(10_000)]
    asked = set()
    panel = PeoplePanel(asked.add)
    panel.resize(230, 700)
    panel.show()
    panel.table.show_people(entries)
    panel.table.scrollToBottom()
    panel.table.show_people(entries)
    panel.grab()
    dispose(panel)
    assert "9999" in asked
    assert len(asked) < 20


def ask_consent_of_faceless_ada(desk, camera, gallery):
    ada, camera.frame = gallery.enrol("Ada"), frame_of(CAST[0])
    pick(desk.window, "Ada")
    until(lambda: desk.feed.scene and desk.feed.scene.guidance.ok)
    click(desk.window.person.captures.capture)
    return ada, question_in(desk.window).buttons["They read it and agree"]


def test_a_face_that_came_from_elsewhere_during_the_consent_is_not_joined_unchecked(desk, camera, gallery):
    ada, agree = ask_consent_of_faceless_ada(desk, camera, gallery)
    ada = gallery.add_captures(ada.id, [portrait(CAST[1])], Consent.given(gallery.settings))
    click(agree)
    until(lambda: "has just been given a face" in all_text(desk.window))
    assert gallery.person(ada.id) == ada


def test_someone_who_stepped_in_during_the_consent_is_shown_first(desk, camera, gallery):
    ada, agree = ask_consent_of_faceless_ada(desk, camera, gallery)
    first, camera.frame = desk.feed.scene.subject.id, frame_of(CAST[1])
    until(lambda: desk.feed.scene.guidance.ok and desk.feed.scene.subject.id != first)
    click(agree)
    assert question_in(desk.window).title.text() == "Is this Ada?"
    assert not gallery.person(ada.id).has_face
