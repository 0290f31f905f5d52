from itertools import combinations

import numpy as np
import pytest
import trimesh
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from core.matching.registry import runnable_methods
from sensors.simulator import CAST
from tests.support.files import save_capture
from tests.support.live import enrol_portrait
from tests.support.window import all_text, click, drop, frame_of, until
from ui.operator.inspector.dialog import InspectorDialog
from ui.operator.panels.camera.matches import HEADING_PX, ROW_PX
from ui.operator.wording import angle

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def ada(desk):
    person_id = enrol_portrait(desk.recogniser, CAST[0], "Ada")
    desk.window.people.table.chosen.emit(person_id)
    until(lambda: desk.window.person.views.strip.tiles)
    return person_id


@pytest.fixture
def dialog(desk, ada):
    QTest.mouseDClick(desk.window.person.views.current, LEFT)
    opened = desk.window.findChild(InspectorDialog)
    until(lambda: opened.stage.head_item.image is not None)
    return opened


def drag(widget, start, end, button=LEFT):
    QTest.mousePress(widget, button, pos=start)
    for share in 0.5, 1:
        QTest.qSleep(15)  # pyqtgraph drops moves that come faster than a screen could show them
        QTest.mouseMove(widget, start + (end - start) * share)
    QTest.mouseRelease(widget, button, pos=end)


def roll_wheel(widget):
    at = QPointF(widget.rect().center())
    rest = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(widget, QWheelEvent(at, widget.mapToGlobal(at), QPoint(), QPoint(0, 120), *rest))


def save(dialog, button, path):
    click(button)
    chooser = until(lambda: next((each for each in dialog.findChildren(QFileDialog) if each.isVisible()), None))
    chooser.fileSelected.emit(str(path))
    chooser.close()
    until(lambda: path.name in dialog.news.text())


def test_the_side_panel_follows_the_live_head_until_a_view_is_picked(desk, ada, camera, gallery):
    views = desk.window.person.views
    assert (views.current.tile.yaw_deg, views.strip.x_of(18)) == (0, pytest.approx(views.strip.width() / 2))
    camera.frame = frame_of(CAST[0], 30)
    until(lambda: abs(views.current.tile.yaw_deg - 30) <= 5 and views.current.live is not None)
    QTest.mouseClick(views.strip, LEFT, pos=QPoint(round(views.strip.x_of(6)), 20))
    QTest.keyClick(views.strip, Qt.Key.Key_Left)
    roll_wheel(views)
    roll_wheel(views)
    scene = desk.feed.scene
    until(lambda: desk.feed.scene is not scene)
    assert views.current.tile.yaw_deg == -55
    gallery.change_settings(preset="paper")
    until(lambda: views.current.tile and views.current.tile.image.width() == 176)


def test_the_head_is_turned_zoomed_and_restyled(dialog):
    stage, glass = dialog.stage, dialog.stage.view.viewport()

    def picture():
        stage.draw()
        return stage.head_item.image.copy()

    drag(glass, QPoint(200, 200), QPoint(305, 170))
    assert (stage.yaw_deg, stage.pitch_deg) == pytest.approx((42, 12))
    for key in Qt.Key.Key_Right, Qt.Key.Key_Down:
        QTest.keyClick(stage, key)
    assert (stage.yaw_deg, stage.pitch_deg) == (45, 5)
    whole = stage.box.viewRect()
    roll_wheel(glass)
    zoomed = stage.box.viewRect()
    drag(glass, QPoint(200, 200), QPoint(260, 200), Qt.MouseButton.RightButton)
    assert zoomed.height() < whole.height()
    assert (stage.box.viewRect().left() < zoomed.left(), stage.yaw_deg) == (True, 45)
    QTest.keyClick(stage, Qt.Key.Key_Home)
    assert (stage.box.viewRect().height(), stage.yaw_deg) == (pytest.approx(whole.height()), 0)
    pictures = []
    for control in *dialog.styles.values(), *dialog.overlays.values():
        click(control)
        pictures.append(picture())
    assert not any(np.array_equal(*pair) for pair in combinations(pictures, 2))


def test_live_frozen_and_dropped_faces_are_compared_with_any_candidate(desk, dialog, camera, tmp_path):
    bea = enrol_portrait(desk.recogniser, CAST[1], "Bea")
    stage, reasons = dialog.stage, dialog.reasons
    camera.frame = frame_of(CAST[0], 30)
    until(lambda: dialog.probe_caption.text() == "Live: Ada" and len(dialog.ranking.candidates) == 2)
    click(dialog.freeze)
    camera.frame = frame_of()
    until(lambda: reasons.legend[1].text() == "— Bea" and desk.feed.scene and not desk.feed.scene.tracks)
    assert (dialog.probe_caption.text(), stage.yaw_deg) == ("Frozen: Ada", pytest.approx(30, abs=5))
    assert reasons.heat.image is not None
    assert reasons.texture.matched is not None
    click(dialog.arrangements["Wipe"])
    line = stage.view.mapFromScene(stage.box.mapViewToScene(QPointF(stage.wipe.value(), 300)))
    before = stage.probe_item.image.shape[1]
    drag(stage.view.viewport(), line, line + QPoint(60, 0))
    assert stage.probe_item.image.shape[1] > before + 40

    QTest.mouseClick(dialog.ranking, LEFT, pos=QPoint(50, HEADING_PX + ROW_PX + 10))
    until(lambda: (dialog.name.text(), reasons.legend[0].text()) == ("Bea", "— Bea"))
    (tmp_path / "notes.png").write_text("no picture")
    drop(dialog, tmp_path / "notes.png")
    until(lambda: "notes.png" in dialog.news.text())
    drop(dialog, save_capture(tmp_path, "side", frame_of(CAST[1], -30)))
    until(lambda: dialog.probe_caption.text() == "side_color.png: Bea")
    assert stage.yaw_deg == pytest.approx(-30, abs=5)

    QTest.mouseClick(dialog.ranking, LEFT, pos=QPoint(50, HEADING_PX + ROW_PX + 10))
    until(lambda: reasons.legend[1].text() == "— Bea")
    desk.gallery.erase(bea)
    until(lambda: "Bea" not in all_text(dialog) and not dialog.ranking.candidates)
    assert stage.probe_item.image is reasons.heat.image is None


def test_why_shows_the_windows_own_pose_and_every_methods_ranking_until_someone_is_erased(desk, ada, camera):
    bea = enrol_portrait(desk.recogniser, CAST[1], "Bea")
    camera.frame = frame_of(CAST[4], -35)
    until(lambda: desk.window.matches.verdict.text() == "Unknown" and len(desk.window.matches.ranking.candidates) == 2)
    in_window = desk.window.live.colour_view.video.tracks[0].face.pose
    click(desk.window.matches.why)
    dialog = desk.window.findChild(InspectorDialog)
    until(lambda: "from the nearest capture" in dialog.diagnosis.text() and dialog.stage.head_item.image is not None)
    assert "No name: the leader" in dialog.diagnosis.text()
    assert dialog.stage.view.pose_text.startswith(
        f"yaw {angle(in_window.yaw_deg)}   pitch {angle(in_window.pitch_deg)} "
    )
    near_mm, far_mm = desk.window.live.depth_view.video.range_mm
    assert near_mm < desk.feed.scene.subject.face.nose_tip_mm[2] < near_mm + 40 < far_mm < near_mm + 150

    click(dialog.every_method)
    until(lambda: dialog.methods.columnCount() == len(runnable_methods()))
    for place in range(dialog.methods.columnCount()):
        assert {dialog.methods.item(rank, place).text().split()[1] for rank in (0, 1)} == {"Ada", "Bea"}
    dialog.methods.chosen.emit(ada)
    desk.gallery.erase(bea)
    until(lambda: not dialog.methods.columnCount() and "Bea" not in all_text(dialog))


def test_saving_is_audited_and_guarded(dialog, ada, gallery, tmp_path, home):
    save(dialog, dialog.save_picture, tmp_path / "head.png")
    save(dialog, dialog.save_mesh, tmp_path / "head.glb")
    assert np.array(Image.open(tmp_path / "head.png")).std() > 20
    assert len(trimesh.load_mesh(tmp_path / "head.glb").faces) > 50_000
    save(dialog, dialog.save_mesh, tmp_path / "network.onnx")
    assert "belongs to Sidelong" in dialog.news.text()
    assert [(each.action, each.person_id) for each in gallery.audit(limit=9)].count(("export views", ada)) == 2


@pytest.mark.parametrize("cause", ["erased", "hidden"])
def test_it_closes_when_the_person_is_erased_or_the_kiosk_hides_the_window(desk, dialog, ada, cause):
    if cause == "erased":
        desk.gallery.erase(ada)
    else:
        desk.window.hide()
    until(lambda: desk.window.findChild(InspectorDialog) is None)


def test_an_erasure_while_the_window_is_locked_also_stops_the_inspectors_work(desk, dialog, ada):
    finished = []
    dialog.finished.connect(finished.append)
    desk.withholding.begin("locked")
    desk.gallery.erase(ada)
    until(lambda: desk.window.findChild(InspectorDialog) is None)
    assert len(finished) == 1


def test_a_held_verdict_stays_with_the_method_and_the_threshold_that_gave_it(desk, ada, camera):
    camera.frame = frame_of(CAST[4])
    until(lambda: desk.window.matches.verdict.text() == "Unknown")
    click(desk.window.matches.why)
    dialog = desk.window.findChild(InspectorDialog)
    method = until(dialog.diagnosis.text).partition(".")[0]
    desk.gallery.change_settings(method="p2ca", false_match_rate=1e-5)
    until(lambda: desk.recogniser.status.method == "p2ca")
    desk.gallery.rename(ada, "Ada King")  # which has the sentence written again
    until(lambda: dialog.name.text() == "Ada King")
    assert dialog.diagnosis.text().partition(".")[0] == method
    assert "and 3.0 is needed" in dialog.diagnosis.text()
