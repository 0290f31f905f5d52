import pytest
from click.testing import CliRunner
from PIL import Image

from app import main
from tests.support.window import until
from ui.demo.controls import ENROLLED
from ui.demo.session import demo_desk


def test_without_a_display_the_demo_plays_its_scene_and_leaves_only_a_picture(gui, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    result = CliRunner().invoke(main, ["demo"])
    assert result.exit_code == 0, result.output
    verdicts = {
        shown: verdict.strip() for shown, _, verdict in (line.partition(":") for line in result.stdout.splitlines())
    }
    assert verdicts["Simulated A, turned 0°"] == verdicts["Simulated A, turned -45°"] == "Simulated A"
    assert verdicts["Simulated A, as a flat print"] in ("Spoof", "No face in view")
    assert verdicts["Simulated E (visitor), turned 0°"] == "Unknown"
    assert verdicts["Simulated E (visitor), turned 30°"] == "Simulated E"
    with Image.open(tmp_path / "sidelong-demo.png") as picture:
        assert picture.size == (1366, 768)
        assert len(picture.crop((1050, 250, 1300, 550)).getcolors(250 * 300)) > 100, "the side panel has no head"
    assert {each.name for each in home.iterdir()} <= {"cache"}


@pytest.mark.parametrize("has_models", [False, True])
def test_the_whole_cast_is_named_in_profile(gui, request, has_models):
    if has_models:
        request.getfixturevalue("models")
    with demo_desk() as (desk, stage):
        desk.window.show()
        stage.yaw.setValue(-85)
        for person in ENROLLED:
            stage.who.setCurrentText("Nobody")
            until(lambda: desk.feed.scene and not desk.feed.scene.tracks)
            stage.who.setCurrentText(person.name)
            until(lambda name=person.name: desk.window.matches.verdict.text() == name)
        assert desk.recogniser.status.has_models == has_models
