"""A camera that tests can steer, and ways to work a window as a user does."""

import time
from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QPlainTextEdit, QWidget

from sensors.simulator import Actor, SimulatedScene, render
from ui.widgets.dialogs import Question

PATIENCE_S = 90  # the first test of a run waits for the compiler
MAX_LEAD = 4


@lru_cache(maxsize=24)
def frame_of(person=None, yaw_deg=0, **placing):
    return render(SimulatedScene(() if person is None else (Actor(person, yaw_deg, **placing),)))


class SteeredCamera:
    """Repeats `frame`, or raises `fault`. Its clock waits for the tracker, however busy the machine is.

    A gap in the frames' times ends a track, and with it a capture or a greeting that a test is waiting for.
    """

    label, is_recording, has_depth, camera_id = "Test camera", False, True, None
    lead = 0  # frames read since the tracker last took one; the `gui` fixture resets it

    def __init__(self, frame=None):
        self.frame, self.fault, self.is_open, self.time_s = frame, None, False, 0.0

    def open(self):
        self.is_open = True

    def read(self):
        time.sleep(0.06)
        if self.fault:
            raise self.fault
        SteeredCamera.lead += 1
        self.time_s += 1 / 30 if self.lead <= MAX_LEAD else 1e-6
        return self.frame and replace(self.frame, time_s=self.time_s)

    def close(self):
        self.is_open = False


def until(condition):
    """Runs the event loop. Unlike `QTest.qWait`, it sleeps without the interpreter lock."""
    deadline = time.monotonic() + PATIENCE_S
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return outcome


def click(button):
    until(lambda: button.isEnabled() and button.isVisible())
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def question_in(window):
    return until(lambda: next((each for each in window.findChildren(Question) if each.isVisible()), None))


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    try:
        entering = QDragEnterEvent(QPointF(window.rect().center()), *rest)
    except TypeError:  # Qt 6.8 takes only a QPoint, which later versions deprecate.
        entering = QDragEnterEvent(window.rect().center(), *rest)
    QApplication.sendEvent(window, entering)
    QApplication.sendEvent(window, QDropEvent(QPointF(window.rect().center()), *rest))


def all_text(window):
    """Of every widget, hidden ones too."""
    widgets = window.findChildren(QWidget)
    texts = [each.text() for each in widgets if isinstance(each, QLabel | QLineEdit | QAbstractButton)]
    texts += [each.toPlainText() for each in widgets if isinstance(each, QPlainTextEdit)]
    return "\n".join(texts + [each.toolTip() for each in widgets])
