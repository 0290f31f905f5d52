from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sensors.simulator import CAST, Actor, Attack, SimulatedScene, render
from sensors.source import SourceError
from tests.support.live import enrol_portrait, portrait
from tests.support.window import all_text, click, frame_of, question_in, until
from ui.operator.actions.storing import Storing


def fill_in(form, name):
    form.name.setText(name)
    click(form.consent)


def start_sweep(form, camera):
    camera.frame = frame_of(CAST[0])
    fill_in(form, "Ada")
    click(form.sweep)


def test_a_click_enrols_the_person_in_view_who_is_then_named_from_the_side(desk, camera, gallery):
    window, form = desk.window, desk.window.enrol
    camera.frame = frame_of(CAST[0])
    until(lambda: window.matches.verdict.text() == "Unknown")
    QTest.keyClicks(form.name, "<b>O'Neil</b>")
    QTest.keyClicks(form.ref, " 0042")
    assert not form.capture.isEnabled()
    assert form.notice.toPlainText() == gallery.settings.consent_notice
    click(form.consent)
    click(form.capture)
    until(lambda: window.matches.verdict.text() == "<b>O'Neil</b>")

    (person,) = gallery.people()
    assert (person.consent.notice, person.consent.attested) == (gallery.settings.consent_notice, False)
    assert person.ref == "0042"
    until(lambda: not form.busy)
    assert (form.name.text(), form.ref.text(), form.consent.isChecked()) == ("", "", False)
    views = window.person.views
    until(lambda: len(views.strip.tiles) == 37)
    assert views.legend.text() == "1 real · 36 rendered"
    camera.frame = frame_of(CAST[0], 30)
    until(lambda: views.strip.matched is not None and abs(views.strip.tiles[views.strip.matched].yaw_deg - 30) <= 10)


def test_capture_is_enabled_only_on_a_good_frame_and_the_guidance_says_why(desk, camera):
    form = desk.window.enrol
    fill_in(form, "Ada")
    for frame, advice in (frame_of(CAST[0], 45), "Turned"), (frame_of(), "No face"):
        camera.frame = frame
        until(lambda advice=advice: advice in form.advice.text())
        assert not form.capture.isEnabled()
    camera.frame = frame_of(CAST[0])
    until(lambda: "tick the consent again" in form.advice.text())
    click(form.consent)
    until(form.capture.isEnabled)


def test_one_persons_tick_does_not_pass_to_whoever_takes_their_place(desk, camera):
    form = desk.window.enrol
    fill_in(form, "Ada")
    camera.frame = frame_of(CAST[0])
    until(form.capture.isEnabled)
    camera.frame = frame_of(CAST[1])
    until(lambda: "someone else" in form.advice.text())
    assert (form.consent.isChecked(), form.capture.isEnabled()) == (False, False)
    desk.gallery.change_settings(consent_notice="Another text.")
    until(lambda: form.notice.toPlainText() == "Another text.")
    assert not form.capture.isEnabled()


def test_of_two_faces_the_one_that_is_clicked_is_enrolled(desk, camera, gallery):
    form, view = desk.window.enrol, desk.window.live.colour_view
    camera.frame = render(SimulatedScene((Actor(CAST[0], x_mm=-120), Actor(CAST[1], x_mm=120))))
    form.name.setText("Ada")
    until(lambda: "Click the one to enrol" in form.advice.text())
    _, other = view.video.tracks
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=view.video.to_area(other.face.landmarks_px)[0].toPoint())
    until(lambda: view.video.tracks[0].id == other.id)
    click(form.consent)
    click(form.capture)
    until(lambda: desk.window.matches.verdict.text() == "Ada")
    assert [track.id for track in desk.feed.scene.tracks if track.verdict.person] == [other.id]


def test_a_double_click_on_capture_does_not_land_on_cancel(desk):
    form = desk.window.enrol

    def place_of(button):
        QApplication.processEvents()
        return button.rect().translated(button.mapTo(form, QPoint()))

    form.name.setText("Ada")
    capture = place_of(form.capture)
    form.show_step("Hold still.", 0.2)
    assert not capture.intersects(place_of(form.cancel))


def test_a_print_is_called_a_spoof_and_cannot_be_captured(models, desk, camera):
    fill_in(desk.window.enrol, "Ada")
    camera.frame = frame_of(CAST[0], attack=Attack.FLAT_PRINT)
    until(lambda: desk.window.matches.verdict.text() == "Spoof")
    assert not desk.window.enrol.capture.isEnabled()


def test_the_operator_decides_about_a_familiar_face(desk, camera, gallery):
    form = desk.window.enrol
    enrol_portrait(desk.recogniser, CAST[0], "Ada")
    camera.frame = frame_of(CAST[0])
    for answer, captures in ("Add to that person", [2]), ("A different person", [2, 1]):
        fill_in(form, "Twin")
        until(form.capture.isEnabled)
        QTest.keyClick(form.name, Qt.Key.Key_Return)
        question = question_in(desk.window)
        assert "Ada" in question.text.text()
        click(question.buttons[answer])
        until(lambda: not form.busy)
        assert [len(person.capture_ids) for person in gallery.people()] == captures


def test_a_face_that_is_not_theirs_is_not_added_to_a_person_unasked(desk, camera, gallery):
    window = desk.window
    window.people.table.chosen.emit(enrol_portrait(desk.recogniser, CAST[0], "Ada"))
    camera.frame = frame_of(CAST[3])
    until(lambda: desk.feed.scene and desk.feed.scene.guidance.ok)
    window.person.tabs.setCurrentWidget(window.person.captures)
    click(window.person.captures.capture)
    question = question_in(window)
    assert question.title.text() == "This face is not recognised as Ada"
    QTest.keyClick(question, Qt.Key.Key_Escape)
    until(lambda: not window.enrol.busy)
    assert len(gallery.people()[0].capture_ids) == 1


def test_a_sweep_fills_the_gauge_and_gives_real_side_views(desk, camera, gallery):
    form = desk.window.enrol
    start_sweep(form, camera)
    for yaw_deg in 0, 0, 4, 8, 12, 16, 20:
        camera.frame = frame = frame_of(CAST[0], yaw_deg)
        for _ in range(3):
            last = desk.feed.scene
            until(
                lambda last=last, frame=frame: (
                    (now := desk.feed.scene) not in (None, last) and now.frame.colour is frame.colour
                )
            )
    assert form.gauge.kept[20]
    assert not form.gauge.kept[-20]
    click(form.finish)
    until(lambda: desk.window.person.views.legend.text() == "2 real · 35 rendered")
    assert len(gallery.people()[0].capture_ids) == 2


def test_nothing_is_saved_if_the_camera_fails_during_a_capture(desk, camera, gallery):
    form = desk.window.enrol
    start_sweep(form, camera)
    camera.fault = SourceError("Unplugged.")
    until(lambda: "broke off" in all_text(desk.window))
    assert (form.busy, form.name.text(), gallery.people()) == (False, "Ada", [])


def test_another_face_does_not_ride_along_with_a_persons_own(desk, gallery):
    enrol_portrait(desk.recogniser, CAST[0], "Ada")
    (ada,) = gallery.people()
    storing = desk.window.findChild(Storing)
    storing.run(storing.add_to(ada, [portrait(CAST[0]), portrait(CAST[1])]))
    question = question_in(desk.window)
    assert "This face is not recognised as Ada" in all_text(question)
    click(question.buttons["Add only the other 1 capture"])
    until(lambda: "Added to Ada." in all_text(desk.window))
    assert len(gallery.person(ada.id).capture_ids) == 2


def test_a_name_that_came_with_a_ref_goes_with_it_and_with_an_erasure(desk, gallery):
    ada, form = gallery.enrol("Ada", ref="1040"), desk.window.enrol
    until(lambda: desk.window.people.table.found)
    for ref, name in ("1040", "Ada"), ("2977", ""), ("1040", "Ada"):
        form.ref.selectAll()
        QTest.keyClicks(form.ref, ref)
        QTest.keyClick(form.ref, Qt.Key.Key_Return)
        assert form.name.text() == name
    gallery.erase(ada.id)
    until(lambda: form.name.text() == form.ref.text() == "")
