import shutil
from contextlib import closing

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from sensors.files import pictures_in
from sensors.simulator import CAST
from tests.support.files import save_capture
from tests.support.live import enrol_portrait
from tests.support.streams import PASSWORD, RtspCamera, http_camera
from tests.support.window import all_text, click, frame_of, until
from ui.operator.actions.ip_camera_dialog import IpCameraDialog
from ui.operator.actions.sources import Sources
from ui.operator.panels.camera.transport import Transport
from ui.operator.session import operator_desk


def shows(desk, shape):
    return until(lambda: (frame := desk.window.live.frame) and frame.colour.shape[:2] == shape)


def test_a_sideways_ip_camera_is_turned_with_a_click_and_remembered_with_its_password_sealed(
    gui, gallery, asks_for_backups, shared, models, home, tmp_path
):
    upright = np.asarray(Image.open(shared / "data/nuaa/04/live-3-6/00.jpg"))
    with closing(RtspCamera(tmp_path, np.rot90(upright))) as camera:
        with operator_desk(gallery, None, list) as desk:
            desk.window.show()
            picker = desk.window.header.source
            until(lambda: picker.findText("Use an IP camera…") > 0)
            picker.activated.emit(picker.findText("Use an IP camera…"))
            dialog = until(lambda: desk.window.findChild(IpCameraDialog))
            dialog.address.setText(f"rtsp://admin@127.0.0.1:{camera.port}/door")
            dialog.password.setText(PASSWORD)
            click(dialog.buttons["Connect"])
            click(until(lambda: desk.notices.shown.get("sideways")).buttons["Turn it upright"])
            shows(desk, upright.shape[:2])
            assert "sideways" not in desk.notices.shown
            assert "hunter" not in all_text(desk.window) + picker.currentText()
        assert not [path for path in home.rglob("*") if path.is_file() and b"hunter" in path.read_bytes()]

        with operator_desk(gallery, None, list) as desk:
            desk.window.show()
            shows(desk, upright.shape[:2])
            click(desk.window.header.rotate)
            shows(desk, upright.shape[1::-1])


def test_an_address_that_was_kept_unsealed_moves_into_the_gallery(gui, gallery, asks_for_backups, home):
    (preferences := home / "config/window.ini").parent.mkdir(exist_ok=True)
    with http_camera() as camera:
        preferences.write_text(f"[General]\nsource={camera.address}/hunter2\naddress={camera.address}/hunter2\n")
        with operator_desk(gallery, None, list) as desk:
            desk.window.show()
            shows(desk, (48, 64))
    assert "hunter2" not in preferences.read_text()


def test_cuts_that_clear_the_tick_bring_the_advice_to_pause(gui, gallery, asks_for_backups, shared, models, tmp_path):
    (tmp_path / "cuts").mkdir()
    for number in range(20):
        person = "04" if number < 10 else "07"
        shutil.copy(pictures_in(shared / f"data/nuaa/{person}/live-1-0")[0], tmp_path / f"cuts/{number:02}.jpg")
    with operator_desk(gallery, str(tmp_path / "cuts"), list) as desk:
        desk.window.show()
        form = desk.window.enrol
        form.name.setText("Ada")
        click(form.consent)
        until(lambda: "Pause the recording" in form.advice.text())
        assert not form.consent.isChecked()


def test_a_recording_is_stepped_through_and_no_name_outlasts_a_jump(gui, gallery, asks_for_backups, tmp_path):
    for number, person in enumerate([CAST[0], CAST[0], CAST[1], CAST[1]]):
        save_capture(tmp_path, str(number), frame_of(person))
    with operator_desk(gallery, str(tmp_path), list) as desk:
        enrol_portrait(desk.recogniser, CAST[0], "Ada")
        desk.window.show()
        transport, verdict = desk.window.findChild(Transport), desk.window.matches.verdict
        until(transport.isVisible)
        QTest.keyClick(transport.slider, Qt.Key.Key_Home)
        click(transport.forward)
        until(lambda: (transport.place.text(), verdict.text()) == ("Frame 2 of 4", "Ada"))
        assert transport.pause.isChecked()
        over_stranger, stranger = [], frame_of(CAST[1]).colour
        desk.feed.frame_arrived.connect(
            lambda frame: np.array_equal(frame.colour, stranger) and over_stranger.append(verdict.text())
        )
        click(transport.forward)
        until(lambda: "Unknown" in over_stranger)
        assert "Ada" not in over_stranger

        desk.window.findChild(Sources).choose(str(tmp_path / "0_color.png"))
        until(lambda: verdict.text() == "Ada" and not transport.isVisible())
