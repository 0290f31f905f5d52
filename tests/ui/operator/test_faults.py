from core.frame import Frame
from sensors.catalogue import SourceChoice
from sensors.simulator import CAST
from sensors.source import SourceError
from tests.support.live import enrol_portrait
from tests.support.window import SteeredCamera, all_text, click, frame_of, until
from ui.operator.actions import sources
from ui.operator.session import operator_desk


def test_an_unplugged_camera_clears_the_verdict_and_comes_back_by_itself(gui, gallery, monkeypatch):
    camera, wishes = SteeredCamera(frame_of(CAST[0])), []
    cameras = {"realsense": camera, "webcam:0": SteeredCamera(frame_of())}
    monkeypatch.setattr(sources, "source_named", lambda spec, *_, **__: cameras[spec])
    monkeypatch.setattr(sources, "available_sources", lambda: [SourceChoice("webcam:0", "Built-in", False)])
    with operator_desk(gallery, None, lambda: wishes.append("demo")) as desk:
        window, outage = desk.window, desk.window.live.outage
        window.show()
        enrol_portrait(desk.recogniser, CAST[0], "Ada")
        window.enrol.name.setText("Bo")
        window.enrol.consent.setChecked(True)
        until(lambda: window.matches.verdict.text() == "Ada" and window.enrol.capture.isEnabled())

        camera.fault = SourceError("It is unplugged.")
        until(outage.isVisible)
        assert (outage.text.text(), window.matches.verdict.text()) == ("It is unplugged.", "No verdict")
        assert not window.enrol.capture.isEnabled()
        assert list(outage.buttons) == ["Try the demo", "Use the webcam", "Open a recording…"]
        click(outage.buttons["Try the demo"])
        assert wishes == ["demo"]
        camera.fault = None
        until(lambda: window.matches.verdict.text() == "Ada" and not outage.isVisible())

        camera.fault = SourceError("It is unplugged.")
        click(outage.buttons["Use the webcam"])
        until(lambda: window.matches.verdict.text() == "No face in view" and not camera.is_open)
        window.resize(window.width(), 700)
    with operator_desk(gallery, None, list) as desk:
        assert desk.window.height() == 700
        until(lambda: desk.feed.source not in (None, camera))


def test_an_exception_in_the_pipeline_is_logged_shown_and_recovered_from(desk, camera, monkeypatch, caplog):
    until(lambda: desk.feed.scene)
    with monkeypatch.context() as broken:
        broken.setattr(desk.feed.tracker, "process", lambda _: 1 / 0)
        until(lambda: "ZeroDivisionError" in all_text(desk.window))
        assert desk.window.matches.verdict.text() == "No verdict"
        shown = desk.window.live.frame
        until(lambda: desk.window.live.frame is not shown)
    until(lambda: "ZeroDivisionError" not in all_text(desk.window) and desk.feed.scene)
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


def test_without_depth_the_window_says_what_is_missing(desk):
    desk.feed.play(SteeredCamera(Frame.photograph(frame_of().colour)))
    until(lambda: desk.window.status.liveness.text() == "Liveness unchecked: no depth")
    until(lambda: "needs the model files" in desk.window.matches.detail.text())
    assert desk.window.live.depth_view.isHidden()
    until(lambda: desk.window.live.colour_view.width() == desk.window.live.width())
    assert "Download" in desk.notices.shown["models"].buttons
