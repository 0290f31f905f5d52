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
from tests.support.receivers import eventually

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

    def repeat_until(event, *keys):
        """Keys that come before a window listens are lost, so they are sent again."""

        def has_happened():
            xdotool(*keys)
            return event in printed.read_text() or kiosk.poll() is not None

        eventually(has_happened)

    run("kiosk", "reset-pin", input="2468\n2468\n")
    command, printed = [sys.executable, APP, "kiosk", "--json", "--source", "simulator"], tmp_path / "events"
    with ExitStack() as stack:
        output = stack.enter_context(printed.open("w"))
        kiosk = stack.enter_context(
            subprocess.Popen(command, env=x_server, stdout=output, stderr=subprocess.PIPE, text=True)
        )
        stack.callback(kiosk.kill)
        xdotool("search", "--sync", "--onlyvisible", "--name", "Start the kiosk", "windowfocus", "--sync")
        repeat_until('"started"', "key", "--delay", "300", "Return")
        eventually(lambda: '"visit"' in printed.read_text() or kiosk.poll() is not None)
        assert "768x1366" in xdotool("search", "--onlyvisible", "--name", "Sidelong kiosk", "getwindowgeometry")
        repeat_until('"unlocked"', "key", "--delay", "300", "alt+F4", *"2468", "Return")  # slower than a reader
        _, warned = kiosk.communicate(timeout=60)
    assert kiosk.returncode == 0, warned
    events = {event["event"]: event for event in map(json.loads, printed.read_text().splitlines())}
    assert (events["visit"]["name"], "unlocked" in events, list(events)[-1]) == ("李雷", True, "stopped")
    assert [line.split(".")[0] for line in warned.splitlines()] == [
        "The model files are missing",
        "Answer the question on the screen",
    ]
