import threading

import pytest

from ui.qt_libraries import missing_packages


@pytest.fixture
def gui(request):
    """pytest-qt's `qtbot`, with the theme. Fails a test that leaves a thread, a running timer or a widget behind."""
    if packages := missing_packages():
        pytest.skip(f"Qt needs the system packages {' '.join(packages)}")
    from PySide6.QtCore import QEvent, QThread, QTimer
    from PySide6.QtWidgets import QApplication
    from shiboken6 import Shiboken

    from ui.widgets.application import start_application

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
