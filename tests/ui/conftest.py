import os
import shutil
import subprocess
import threading

import pytest

from core.gallery import open_gallery
from core.recognition.tracks import Tracker
from ui.qt_libraries import missing_packages


@pytest.fixture
def gui(request, monkeypatch):
    """pytest-qt's `qtbot`, with the theme. Fails a test that leaves a thread, a running timer or a widget behind."""
    if packages := missing_packages():
        pytest.skip(f"Qt needs the system packages {' '.join(packages)}")
    from PySide6.QtCore import QEvent, QThread, QTimer
    from PySide6.QtWidgets import QApplication
    from shiboken6 import Shiboken

    from tests.support.window import SteeredCamera
    from ui.widgets.application import start_application

    def process_in_step(tracker, frame, process=Tracker.process):
        SteeredCamera.lead = 0
        return process(tracker, frame)

    monkeypatch.setattr(Tracker, "process", process_in_step)
    qtbot = request.getfixturevalue("qtbot")
    start_application()
    threads, widgets = set(threading.enumerate()), set(QApplication.topLevelWidgets())
    yield qtbot
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    objects = Shiboken.getAllValidWrappers()
    # Python keeps a dummy for ever for each QThread that has logged anything.
    started = [each for each in set(threading.enumerate()) - threads if not each.name.startswith("Dummy")]
    assert not started
    assert not [
        each for each in objects if isinstance(each, QThread) and each.isRunning() and not each.isCurrentThread()
    ]
    assert not [each for each in objects if isinstance(each, QTimer) and each.isActive()]
    assert not set(QApplication.topLevelWidgets()) - widgets


@pytest.fixture
def gallery(home):
    with open_gallery() as opened:
        yield opened


@pytest.fixture
def asks_for_backups(gui, monkeypatch):
    """Keeps that dialog out of the way of tests about something else."""
    monkeypatch.setattr("ui.operator.staff.safeguarding.Safeguarding._next_step", lambda _: "")


@pytest.fixture
def desk(gui, gallery, asks_for_backups):
    from ui.operator.assembly import open_desk

    with open_desk(gallery) as opened:
        opened.window.resize(1366, 768)
        opened.window.show()
        yield opened


@pytest.fixture
def x_server():
    """The environment for a program that is to use a real X server."""
    if missing := missing_packages("xcb") + [tool for tool in ("Xvfb", "xdotool") if not shutil.which(tool)]:
        pytest.skip(f"needs {' '.join(missing)}")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "768x1366x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()
