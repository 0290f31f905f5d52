import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from PIL import Image

from core.gallery import open_gallery
from sensors.simulator import CAST, still
from tests.support.commands import run
from tests.support.files import save_capture

APP = Path(__file__).parents[3] / "app.py"


@pytest.fixture
def display(gui, monkeypatch):
    """For the refusals, which come before any window."""
    monkeypatch.setattr("ui.kiosk.command.has_display", lambda: True)


def test_reset_pin_is_audited_and_needs_no_display():
    for pin in "1234", "5678":
        run("kiosk", "reset-pin", input=f"{pin}\n{pin}\n")
    with open_gallery() as gallery:
        assert [entry.action for entry in gallery.audit()] == ["reset PIN", "set PIN"]
        assert gallery.pin.unlock("5678")


def test_without_a_display_the_message_says_what_works(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert "sidelong watch" in run("kiosk", exits=1).stderr


def test_unattended_it_still_tells_the_costs_and_does_not_start_without_a_pin(display):
    told = run("kiosk", "--yes", "--source", "simulator", exits=1).stderr
    assert "The model files are missing" in told
    assert "reset-pin" in told


def test_without_depth_it_tells_that_a_video_passes(display, models):
    assert "a video or a mask" in run("kiosk", "--yes", "--source", "webcam", exits=1).stderr


def test_with_neither_depth_nor_model_files_it_is_refused(display, tmp_path):
    Image.fromarray(still(CAST[0])[0].colour).save(tmp_path / "frame.png")
    assert "needs the model files" in run("kiosk", "--source", tmp_path, exits=1).stderr


def test_from_the_first_question_to_the_pin_on_a_real_x_server(x_server, tmp_path):
    picture = save_capture(tmp_path, "one", still(CAST[0])[0])
    run("enrol", "--consent", "Simulated", "--name", "李雷", picture)

    def xdotool(*arguments):
        return subprocess.run(["xdotool", *arguments], env=x_server, capture_output=True, text=True, timeout=120).stdout

    command = [sys.executable, APP, "kiosk", "--json", "--source", "simulator"]
    with ExitStack() as stack:
        kiosk = subprocess.Popen(command, env=x_server, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        stack.enter_context(kiosk)
        stack.callback(kiosk.kill)
        xdotool("search", "--sync", "--onlyvisible", "--name", "Start the kiosk", "windowfocus", "--sync")
        xdotool("sleep", "0.5", "type", "2468\t2468\r")
        events = [json.loads(kiosk.stdout.readline() or pytest.fail(kiosk.stderr.read()))]
        while events[-1]["event"] != "visit":
            events.append(json.loads(kiosk.stdout.readline()))
        assert "768x1366" in xdotool("search", "--onlyvisible", "--name", "Sidelong kiosk", "getwindowgeometry")
        xdotool("sleep", "0.6", "key", "alt+F4", "sleep", "0.3", "type", "--delay", "300", "2468\r")  # as no reader
        printed, warned = kiosk.communicate(timeout=60)
    assert kiosk.returncode == 0
    assert events[-1]["name"] == "李雷"
    rest = [json.loads(line)["event"] for line in printed.splitlines()]
    assert "unlocked" in rest
    assert rest[-1] == "stopped"
    assert [line.split(".")[0] for line in warned.splitlines()] == [
        "The model files are missing",
        "Answer the question on the screen",
    ]
