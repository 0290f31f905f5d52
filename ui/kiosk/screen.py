"""The kiosk's full-screen window, which the user cannot close."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent, QScreen
from PySide6.QtWidgets import QAbstractButton, QApplication, QMainWindow, QSizePolicy, QStackedWidget, QToolButton

from core.frame import Frame
from core.gallery.logs import Direction
from core.kiosk.reception import Display, Stage
from core.settings import KIOSK_LANGUAGES, Settings
from ui.kiosk.appearance.banner import Banner
from ui.kiosk.appearance.board import Board
from ui.kiosk.appearance.language import QT_TR_NOOP, speak, tr
from ui.kiosk.appearance.mirror import Mirror
from ui.kiosk.appearance.palette import Palette
from ui.kiosk.input.badge_reader import BadgeReader
from ui.kiosk.input.pads import GUEST, NUMBER, PIN, Pad
from ui.kiosk.messages import STARTING, Caption
from ui.widgets.layout import as_widget, button, column, row
from ui.widgets.text import CENTRE, ElidedLabel, PlainLabel
from ui.widgets.theme import Colour, icon
from ui.widgets.timers import delayed, every
from ui.widgets.video import VideoView

MIRROR_WIDTH, MIRROR_HEIGHT = 0.5, 0.37  # as shares of a wide screen and of a tall one
TEXT_WIDTH, TEXT_HEIGHT = 1 / 32, 1 / 38  # the largest font, as shares of the panel's width and the screen's height
MIN_TEXT_PX = 10  # a choice: the smallest font that is still legible
MIN_PANEL_PX = round(MIN_TEXT_PX / TEXT_WIDTH)  # the width that the buttons need in that font
WAYS_OUT = "Esc", "Ctrl+Q", "Ctrl+W", "Alt+F4"
KEEP_IN_FRONT_MS = 500
LANGUAGE_KEPT_MS = 60_000
CHOICES = {
    "badge": QT_TR_NOOP("Use my number"),
    "guest": QT_TR_NOOP("I’m a guest"),
    "bell": QT_TR_NOOP("Call for help"),
}
DIRECTIONS = {Direction.IN: QT_TR_NOOP("I’m arriving"), Direction.OUT: QT_TR_NOOP("I’m leaving")}
NOTICE = QT_TR_NOOP(
    "This kiosk uses face recognition and keeps pictures only of those who have agreed to it. "
    "To do without, use your number or badge, or go to the desk."
)
BEFORE_ANY_COMPARISON = Stage.WAITING, Stage.TOO_FAR, Stage.ASIDE


class KioskScreen(QMainWindow):
    """The kiosk's window: the mirror beside the words, or above them on a tall screen. A pad covers both.

    With `shares_keyboard`, another window of this program is in use on another screen, and keeps the keyboard.
    """

    exit_wanted = Signal()
    help_wanted = Signal()
    page_changed = Signal()
    direction_chosen = Signal(object)

    def __init__(self, screen: QScreen, *, shares_keyboard: bool = False) -> None:
        super().__init__(flags=Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle("Sidelong kiosk")
        # Or a visitor's touch would send the rest of the operator's typing to this screen.
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus, shares_keyboard)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._shares_keyboard, self._message, self._palette = shares_keyboard, STARTING, Palette()
        self._settings: Settings | None = None
        self._language = self._site_language = Settings.kiosk_language
        self.mirror, self.board, self.banner = VideoView(Mirror()), Board(), Banner()
        self.mirror.setCursor(Qt.CursorShape.BlankCursor)  # the pointer starts in the middle, on the face
        self.number_pad, self.guest_pad, self.pin_pad = self._pads = Pad(NUMBER), Pad(GUEST), Pad(PIN)
        self._build_panel()
        for part in self.mirror, self.banner, self._panel:
            part.setParent(self)
        self.mirror.hide()
        self._language_timer = delayed(self, LANGUAGE_KEPT_MS, self._return_to_site_language)
        every(self, KEEP_IN_FRONT_MS, self._keep_in_front)
        self.destroyed.connect(partial(speak, Settings.kiosk_language))
        self._retranslate()
        self.setScreen(screen)
        self.setGeometry(screen.geometry())  # needed where there is no window manager
        self.setWindowState(Qt.WindowState.WindowFullScreen)
        self.create()
        self.reader = BadgeReader(self.windowHandle(), self)
        self.reader.unfinished.connect(self._confirm_scan)
        self.reader.misread.connect(self._ask_to_scan_again)
        self.number_pad.confirmed.connect(self.reader.scanned)
        self.show_board()

    def _build_panel(self) -> None:
        self.notice = PlainLabel(role="small", wrap=True, align=CENTRE)
        self.note = ElidedLabel(role="small", align=CENTRE)
        actions = partial(self.show_pad, self.number_pad), partial(self.show_pad, self.guest_pad), self.help_wanted.emit
        self.choices = {picture: QToolButton() for picture in CHOICES}
        for choice, action in zip(self.choices.values(), actions, strict=True):
            choice.setProperty("role", "choice")
            choice.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            choice.clicked.connect(lambda _=False, action=action: action())
        self._choices = row(*self.choices.values())
        self.directions = {
            way: button("", partial(self.direction_chosen.emit, way), role="plain") for way in DIRECTIONS
        }
        for way in self.directions.values():
            way.hide()
        self._direction_row = row(*self.directions.values())
        self._front = as_widget(column(self.board, self.notice, self._direction_row, self._choices, grow=self.board))
        self._pages = QStackedWidget()
        self._pages.addWidget(self._front)
        for pad in self._pads:
            self._pages.addWidget(pad)
            pad.dismissed.connect(self.show_board)
        self.language = button("", self._speak_next_language, role="quiet")
        self.lock = button("", self.exit_wanted.emit, role="quiet")
        self.lock.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a badge reader's Tab must not reach it; Esc does the same
        footer = row(self.language, self.note, self.lock, grow=self.note)
        self._panel = as_widget(column(self._pages, footer, grow=self._pages))

    @property
    def pad(self) -> Pad | None:
        """The keypad that is open, if any."""
        page = self._pages.currentWidget()
        return page if isinstance(page, Pad) else None

    def follow_settings(self, settings: Settings) -> None:
        if settings == self._settings:
            return
        self._settings, self._site_language = settings, settings.kiosk_language
        self._palette = Palette(settings.kiosk_theme, settings.kiosk_colour)
        self.board.colours = self.mirror.video.colours = self._palette
        self.banner.show_site(settings.site_name, settings.kiosk_logo)
        self._speak(self._site_language)
        self._restyle()

    def present(
        self, message: Caption, frame: Frame | None, display: Display, offered: Collection[Direction] = ()
    ) -> None:
        """Shows a message, the mirror and any direction buttons. Without a frame, the words fill the screen."""
        self._message = message
        self.board.show_message(message.translated())
        self.notice.setVisible(frame is not None and display.stage in BEFORE_ANY_COMPARISON and not offered)
        for direction, way in self.directions.items():
            if way.hasFocus() and direction not in offered:
                self.board.setFocus()
            way.setVisible(direction in offered)
        self.mirror.video.show_display(frame, display, message.colour)
        self.mirror.update()
        if self.mirror.isHidden() != (frame is None or self.pad is not None):
            self._arrange()

    def hide_choices(self) -> None:
        """Hides the buttons, for a screen that has no gallery to answer them."""
        for choice in self.choices.values():
            choice.hide()

    def show_pad(self, pad: Pad) -> None:
        if self.pad is not pad:
            self._show_page(pad)
            pad.ask()

    def show_board(self) -> None:
        self._show_page(None)
        self.board.setFocus()  # where a stray Enter or space does nothing

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.exit_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handles the exit keys and typing. A QShortcut would fire before the badge reader saw the key."""
        focused = QApplication.focusWidget()
        if QKeySequence(event.keyCombination()).toString() in WAYS_OUT:
            self.exit_wanted.emit() if self.pad is None else self.show_board()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(focused, QAbstractButton):
            focused.click()
        elif self.pad is None and event.text().isalnum() and self.choices["badge"].isVisible():
            self.show_pad(self.number_pad)
            self.number_pad.field.setText(event.text())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._restyle()

    def _show_page(self, pad: Pad | None) -> None:
        for each in self._pads:
            each.put_away()
        self._pages.setCurrentWidget(pad or self._front)
        self._arrange()
        self.page_changed.emit()

    def _confirm_scan(self, text: str) -> None:
        self.show_pad(self.number_pad)
        self.number_pad.suggest(text)

    def _ask_to_scan_again(self) -> None:
        """A guest's name or a PIN that is being typed stays as it is."""
        if self.pad is self.number_pad or (self.pad is None and self.choices["badge"].isVisible()):
            self.show_pad(self.number_pad)
            self.number_pad.ask(tr("Your badge was not read. Please try again."), "warning")

    @property
    def _panel_px(self) -> int:
        """The panel's width while the mirror shows. On a small screen, the mirror gives way to the buttons."""
        if self.width() <= self.height():
            return self.width()
        return max(round((1 - MIRROR_WIDTH) * self.width()), MIN_PANEL_PX)

    @property
    def _text_px(self) -> int:
        return max(round(min(TEXT_WIDTH * self._panel_px, TEXT_HEIGHT * self.height())), MIN_TEXT_PX)

    def _restyle(self) -> None:
        text_px = self._text_px
        self.setStyleSheet(self._palette.style_sheet(text_px))
        for picture, choice in self.choices.items():
            choice.setIcon(icon(picture, self._palette[Colour.ACCENT].name()))
            choice.setIconSize(QSize(text_px, text_px) * 2)
            choice.setFixedHeight(5 * text_px)
        for way in self.directions.values():
            way.setFixedHeight(3 * text_px)
        for picture, quiet in ("globe", self.language), ("lock", self.lock):
            quiet.setIcon(icon(picture, self._palette[Colour.MUTED].name()))
            quiet.setIconSize(QSize(text_px, text_px) * 1.3)
        self._panel.setContentsMargins(text_px, 0, text_px, text_px // 2)
        for layout in self._front.layout(), self._panel.layout(), self._direction_row, self._choices:
            assert layout is not None
            layout.setSpacing(text_px * 2 // 3)
        self._arrange()
        self.update()

    def _arrange(self) -> None:
        self.mirror.setHidden(self.mirror.video.frame is None or self.pad is not None)
        words, banner_px = self.rect(), 4 * self._text_px
        if not self.mirror.isHidden() and self.width() > self.height():
            words.setLeft(max(self.width() - self._panel_px, 0))
            self.mirror.setGeometry(0, 0, words.left(), self.height())
        self.banner.setGeometry(words.left(), 0, words.width(), banner_px)
        words.setTop(banner_px)
        if not self.mirror.isHidden() and self.width() <= self.height():
            self.mirror.setGeometry(QRect(0, banner_px, self.width(), round(MIRROR_HEIGHT * self.height())))
            words.setTop(self.mirror.geometry().bottom() + 1)
        self._panel.setGeometry(words)

    def _speak(self, language: str) -> None:
        self._language = language
        speak(language)
        self._retranslate()

    def _speak_next_language(self) -> None:
        codes = list(KIOSK_LANGUAGES)
        self._speak(codes[(codes.index(self._language) + 1) % len(codes)])
        self._language_timer.start()

    def _return_to_site_language(self) -> None:
        if self.pad is None:
            self._speak(self._site_language)
        else:
            self._language_timer.start()

    def _retranslate(self) -> None:
        self.board.show_message(self._message.translated())
        self.notice.setText(tr(NOTICE))
        for picture, choice in self.choices.items():
            choice.setText(tr(CHOICES[picture]))
        for direction, way in self.directions.items():
            way.setText(tr(DIRECTIONS[direction]))
        self.language.setText(f" {KIOSK_LANGUAGES[self._language]}")
        self.language.setAccessibleName(tr("Change the language"))
        self.lock.setAccessibleName(tr("Leave the kiosk screen"))
        self.mirror.setAccessibleName(tr("Camera picture"))
        self.banner.logo.setAccessibleName(tr("Logo"))
        for pad in self._pads:
            pad.retranslate()

    def _keep_in_front(self) -> None:
        """Restore the window if it was minimised. On X11, also grab the keyboard, which disables Alt+Tab."""
        self.banner.show_time()
        if not self.isVisible():
            return
        if self.isMinimized() or not self.isFullScreen():
            self.showFullScreen()
        if QGuiApplication.platformName() == "xcb" and not self._shares_keyboard:
            self.windowHandle().setKeyboardGrabEnabled(True)
            if not (self.isActiveWindow() and self.windowHandle().isExposed()):
                self.activateWindow()
