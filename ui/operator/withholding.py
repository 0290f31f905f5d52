"""Hides the window's dialogs, which may hold names, while it is locked or a kiosk covers it."""

from PySide6.QtCore import QChildEvent, QEvent, QObject, Qt, QTimer
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

UNSEEN = Qt.WidgetAttribute.WA_DontShowOnScreen
SHOWN_WHEN_LOCKED = "shownWhenLocked"  # the property of a dialog that stays visible, such as the roll call


class Withholding(QObject):
    """Hides dialogs without closing them, so that their work goes on. Any that open meanwhile are hidden too."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._reasons: set[str] = set()
        self._dialogs: dict[QDialog, bool] = {}  # parents first, each with whether it is modal

    def begin(self, reason: str) -> None:
        self._reasons.add(reason)
        self._window.installEventFilter(self)
        for dialog in self._window.findChildren(QDialog):
            if dialog.isVisible() and not self._is_exempt(dialog):
                self._hide(dialog)

    def end(self, reason: str) -> None:
        """Removes one reason for hiding the dialogs, and shows them again if it was the last."""
        self._reasons.discard(reason)
        if not self._reasons:
            self._window.removeEventFilter(self)
            for dialog, is_modal in self._take():
                (dialog.open if is_modal else dialog.show)()

    def discard(self) -> None:
        """Closes the hidden dialogs, for when someone else signs in."""
        for dialog, _ in reversed(self._take()):
            dialog.reject()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        dialog = event.child() if isinstance(event, QChildEvent) and event.polished() else None
        if isinstance(dialog, QDialog) and not self._is_exempt(dialog):
            dialog.setAttribute(UNSEEN)
            self._dialogs[dialog] = True
            # A modal dialog blocks the window's input even while it is off screen, so hide it too.
            QTimer.singleShot(0, dialog, lambda: self._hide(dialog) if dialog in self._dialogs else None)
        return False

    def _is_exempt(self, dialog: QDialog) -> bool:
        is_roll_call = isinstance(dialog, QPrintDialog) or bool(dialog.property(SHOWN_WHEN_LOCKED))
        return is_roll_call and self._window.isVisible()

    def _hide(self, dialog: QDialog) -> None:
        self._dialogs[dialog] = dialog.isModal()
        dialog.installEventFilter(self)
        dialog.hide()

    def _take(self) -> list[tuple[QDialog, bool]]:
        dialogs, self._dialogs = [each for each in self._dialogs.items() if isValid(each[0])], {}
        for dialog, _ in dialogs:
            dialog.removeEventFilter(self)
            dialog.hide()
            dialog.setAttribute(UNSEEN, False)
        return dialogs
