"""Timers that end with their owner."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def every(owner: QObject, interval_ms: int, action: Callable[[], object]) -> QTimer:
    """Call `action` at this interval, from now on."""
    timer = delayed(owner, interval_ms, action)
    timer.setSingleShot(False)
    timer.start()
    return timer


def delayed(owner: QObject, delay_ms: int, action: Callable[[], object]) -> QTimer:
    """A timer that calls `action` once, `delay_ms` after it was last started. It is not yet running."""
    timer = QTimer(owner, singleShot=True, interval=delay_ms)
    timer.timeout.connect(action)
    return timer
