"""Starting Qt and running a window. Call `ui.qt_libraries.require_qt` before importing this."""

import gc
import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from concurrent_log_handler import ConcurrentRotatingFileHandler
from PySide6.QtCore import QEvent, QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication, QWidget

from core.errors import SidelongError
from core.runtime import home
from ui.widgets.dialogs import Question
from ui.widgets.theme import apply_theme
from ui.widgets.timers import every
from ui.workers.jobs import explain

# Painting goes in and out of Python many times, and each time waits this long for a busy thread's interpreter lock.
SWITCH_INTERVAL_S = 0.0001
STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
SIGNAL_CHECK_MS = 200
LOG_BYTES = 1_000_000
SWITCH_WINDOW = 100  # the event loop's exit code when the user switches between the window and the demo


def start_application(platform: str | None = None) -> QApplication:
    """Create or return the QApplication, with the theme. `platform` names a Qt plug-in, such as offscreen."""
    if sys.platform == "win32":  # Offscreen, Qt does not look for the system's fonts, and draws each letter as a box.
        os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
    application = QApplication.instance()
    if not isinstance(application, QApplication):
        application = QApplication(["sidelong", *(["-platform", platform] if platform else [])])
        if platform == "offscreen":
            qInstallMessageHandler(_log_qt_message)
    if not application.styleSheet():
        application.setApplicationName("Sidelong")
        apply_theme(application)
    return application


def show_failure(error: Exception) -> None:
    """Say why the program cannot go on, in a dialog, and wait until it is closed."""
    start_application()
    Question(None, "Sidelong cannot go on", explain(error)).exec()


def _log_qt_message(_kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    """Log Qt's messages, except the harmless one that it gives offscreen when a window's size limits change."""
    if "propagateSizeHints" not in message:
        logging.getLogger("qt").warning("%s", message)


@contextmanager
def logging_to_file() -> Iterator[None]:
    """Log warnings and tracebacks to `sidelong.log` in the state folder, since a window may have no terminal."""
    folder = home.state_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (path := folder / "sidelong.log").touch()
        # The window and a kiosk share the log, and Windows cannot rename a file that another program holds open.
        handler = ConcurrentRotatingFileHandler(path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    except OSError as error:
        raise SidelongError(f"Cannot write the log in {folder} ({error.strerror}). Check SIDELONG_HOME.") from error
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)
        handler.close()


def run_window(window: QWidget, show_fault: Callable[[str], object]) -> int:
    """Show the window until it is closed, or until a signal stops it. Either way the caller gets to tidy up."""
    with ExitStack() as stack:
        for number in STOP_SIGNALS:
            stack.callback(
                signal.signal, number, signal.signal(number, lambda *_: QTimer.singleShot(0, QApplication.exit))
            )
        # Python handles signals only while Python code runs, so wake it now and then.
        stack.callback(every(window, SIGNAL_CHECK_MS, lambda: None).stop)
        stack.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.excepthook = lambda _kind, error, _traceback: show_fault(explain(error))
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(SWITCH_INTERVAL_S)
        # A full garbage collection over the libraries' objects would stop every thread for 0.1 s.
        gc.freeze()
        stack.callback(gc.unfreeze)
        window.setVisible(True)
        return QApplication.exec()


def dispose(window: QWidget) -> None:
    """Destroy a window now, on this thread, with all that it owns."""
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
