import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from app import main
from ui.qt_libraries import missing_packages

SCRIPT = Path(__file__).parents[2] / "tests" / "endurance" / "open_and_close.py"


def test_the_window_opens_and_closes_cleanly_on_a_real_x_server():
    if missing := missing_packages("xcb") + [tool for tool in ("xvfb-run", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"needs {' '.join(missing)}")
    command = ["xvfb-run", "-a", sys.executable, SCRIPT, "--cycles", "1", "--longest", "1.5"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, finished.stdout) == (0, "1 of 1 exits were clean.\n"), finished.stderr


def test_without_a_display_the_message_says_what_works(monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    result = CliRunner().invoke(main, [])
    assert result.exit_code == 1
    assert "sidelong demo" in result.stderr


def test_from_an_icon_a_failure_to_start_is_shown_in_a_dialog(gui, tmp_path, monkeypatch):
    from ui.widgets.dialogs import Question

    shown = []
    monkeypatch.setattr("ui.launch.has_display", lambda: True)
    monkeypatch.setattr(Question, "exec", lambda dialog: (shown.append(dialog.text.text()), dialog.deleteLater()))
    (tmp_path / "gallery.db").write_bytes(b"something else" * 100)
    for options in [], ["--from-icon"]:
        assert CliRunner().invoke(main, [*options, "--gallery", str(tmp_path / "gallery.db")]).exit_code == 1
    assert ["not a Sidelong gallery" in text for text in shown] == [True]


def test_opencv_is_told_how_to_open_a_webcam_before_it_is_imported(pytestconfig):
    program = "import app, os, sys; print('cv2' in sys.modules, os.environ['OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS'])"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=pytestconfig.rootpath, text=True)
    assert printed == "False 0\n"
