"""The full-screen window, which nothing but its owner closes."""

import time

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeySequence, QResizeEvent, QScreen, QShortcut
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from core.frame import Frame
from core.kiosk import Display
from ui.kiosk.board import Board
from ui.kiosk.messages import Message
from ui.kiosk.mirror import Mirror
from ui.kiosk.pin_pad import PinPad
from ui.widgets.layout import button, column, holding, row
from ui.widgets.text import ElidedLabel, PlainLabel
from ui.widgets.video import VideoView

MIRROR_SHARE = 0.55
WAYS_OUT = "Esc", "Ctrl+Q", "Ctrl+W", "Alt+F4"
HOLD_MS = 500
FOOTER_STYLE = "QLabel {{ font-size: {}px; }}"


class KioskScreen(QMainWindow):
    """The mirror is beside the words on a wide screen and above them on a tall one."""

    exit_wanted = Signal()

    def __init__(self, screen: QScreen) -> None:
        super().__init__(flags=Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Sidelong kiosk")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.mirror, self.board, self.pad = VideoView(Mirror()), Board(), PinPad()
        self.mirror.setCursor(Qt.CursorShape.BlankCursor)  # the pointer starts in the middle, on the face
        self.clock, self.note = PlainLabel(role="muted"), ElidedLabel(role="muted")
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.lock = button("", self.exit_wanted.emit, role="quiet", picture="lock")
        self.lock.setAccessibleName("Leave the kiosk screen")
        self.lock.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.board)
        self._pages.addWidget(self.pad)
        self._footer = holding(row(self.clock, self.note, self.lock, grow=self.note))
        self._panel = holding(column(self._pages, self._footer, grow=self._pages, gap=0))
        self.mirror.setParent(self)
        self.mirror.hide()
        self._panel.setParent(self)
        self.pad.dismissed.connect(self.put_pad_away)
        for keys in WAYS_OUT:
            QShortcut(QKeySequence(keys), self).activated.connect(self._answer_key)
        timer = QTimer(self, interval=HOLD_MS)
        timer.timeout.connect(self._hold_screen)
        timer.start()
        self._show_time()
        self.setScreen(screen)
        self.setGeometry(screen.geometry())  # without a window manager, nobody else would
        self.setWindowState(Qt.WindowState.WindowFullScreen)

    def present(self, message: Message, frame: Frame | None, display: Display) -> None:
        """Without a frame, the words take the whole screen."""
        self.board.show_message(message)
        self.mirror.video.show_display(frame, display, message.colour)
        self.mirror.update()
        if self.mirror.isHidden() != (frame is None):
            self.mirror.setHidden(frame is None)
            self._arrange()

    def ask_for_pin(self) -> None:
        if self._pages.currentWidget() is not self.pad:
            self._pages.setCurrentWidget(self.pad)
            self.pad.ask()

    def put_pad_away(self) -> None:
        self.pad.put_away()
        self._pages.setCurrentWidget(self.board)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.exit_wanted.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        width, height = self.width(), self.height()
        if self.mirror.isHidden():
            self._panel.setGeometry(self.rect())
        elif width > height:
            split = round(MIRROR_SHARE * width)
            self.mirror.setGeometry(0, 0, split, height)
            self._panel.setGeometry(split, 0, width - split, height)
        else:
            split = min(round(MIRROR_SHARE * height), width)
            self.mirror.setGeometry(0, 0, width, split)
            self._panel.setGeometry(0, split, width, height - split)
        text_px = max(min(width, height) // 48, 11)
        self._footer.setStyleSheet(FOOTER_STYLE.format(text_px))
        self._footer.setContentsMargins(text_px * 3 // 2, 0, text_px // 2, text_px // 2)
        self.lock.setIconSize(QSize(text_px, text_px) * 1.5)
        self.lock.setFixedSize(3 * text_px, 3 * text_px)

    def _answer_key(self) -> None:
        if self._pages.currentWidget() is self.pad:
            self.put_pad_away()
        else:
            self.exit_wanted.emit()

    def _hold_screen(self) -> None:
        """Undo a minimising. On X11, also keep the keyboard from the desktop's shortcuts, such as Alt+Tab."""
        self._show_time()
        if not self.isVisible():
            return
        if self.isMinimized() or not self.isFullScreen():
            self.showFullScreen()
        if QGuiApplication.platformName() == "xcb":
            self.windowHandle().setKeyboardGrabEnabled(True)
            if not (self.isActiveWindow() and self.windowHandle().isExposed()):
                self.activateWindow()

    def _show_time(self) -> None:
        self.clock.setText(time.strftime("%H:%M"))
