"""The strip across the top of the window while someone at a kiosk needs help."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog

from core.attendance.help_calls import HelpCall, Reason
from ui.widgets.layout import Card, button, icon_label, row
from ui.widgets.text import ElidedLabel
from ui.widgets.theme import Colour

ANSWER_KEY = "F8"
REASONS = {
    Reason.ASKED: "{who} asked for help",
    Reason.NOT_RECOGNISED: "{who} was not recognised",
    Reason.UNKNOWN_NUMBER: "A number or badge was used that nobody has",
    Reason.MEMBERSHIP: "{who} was sent to the desk about their membership",
    **{why: f"{{who}} was sent to the desk: {why.words}" for why in (Reason.NO_RULE, Reason.HOURS, Reason.CLOSED)},
    Reason.LOCKED_OUT: "Someone was stopped for too many tries",
}


class HelpStrip(Card):
    """Shows the call that has waited longest. It takes no focus, so it interrupts no typing."""

    answered = Signal(object)  # the call

    def __init__(self) -> None:
        super().__init__("alert")
        self._calls: Sequence[HelpCall] = ()
        mark = icon_label("warning", Colour.INK, 20)
        self.label = ElidedLabel(role="title")
        self.answer = button(f"I’ll see to it ({ANSWER_KEY})", self._answer)
        self.answer.setShortcut(QKeySequence(ANSWER_KEY))
        self.setLayout(row(mark, self.label, self.answer, grow=self.label, margin=(16, 4, 12, 4)))
        self.setAccessibleName("Call for help")
        self.hide()

    def show_calls(self, calls: Sequence[HelpCall]) -> None:
        """Show the waiting calls. Call it several times a second, as it also moves dialogs out of the way."""
        if self.isVisible():
            self._move_dialogs_below()
        if calls == self._calls:
            return
        known, self._calls = {call.id for call in self._calls}, calls
        more = f" {len(calls) - 1} more waiting." if len(calls) > 1 else ""
        self.label.setText(_in_words(calls[0]) + more if calls else "")
        self.setVisible(bool(calls))
        if new := [call for call in calls if call.id not in known]:
            QApplication.alert(self.window())
            QApplication.beep()
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, _in_words(new[-1])))

    def _move_dialogs_below(self) -> None:
        """Move the dialogs that cover the strip below it, shortening any that would then leave the screen."""
        strip = QRect(self.mapToGlobal(self.rect().topLeft()), self.size())
        for dialog in self.window().findChildren(QDialog):
            frame = dialog.frameGeometry()
            if dialog.isVisible() and frame.intersects(strip) and not (dialog.isMaximized() or dialog.isFullScreen()):
                excess_px = strip.bottom() + frame.height() - self.screen().availableGeometry().bottom()
                dialog.resize(dialog.width(), dialog.height() - max(excess_px, 0))
                dialog.move(frame.left(), strip.bottom() + 1)

    def _answer(self) -> None:
        if self._calls:
            self.answered.emit(self._calls[0])


def _in_words(call: HelpCall) -> str:
    what = REASONS[call.reason].format(who=call.person.name if call.person else "Someone")
    return f"Help needed at {call.kiosk}, {call.at.astimezone():%H:%M}. {what}."
