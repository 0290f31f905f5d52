"""The form that a locked window shows."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from ui.widgets.fields import hidden_field
from ui.widgets.layout import STRETCH, Card, button, column, form, row
from ui.widgets.text import PlainLabel

WIDTH_PX = 440
FORGOTTEN = (
    "Forgotten it? A manager can give you a new one under Staff. So can whoever has this computer’s account, with "
    "“sidelong staff passphrase NAME”. Both are audited."
)


class SignInPanel(Card):
    sign_in_wanted = Signal(str, str)  # the name and the passphrase

    def __init__(self) -> None:
        super().__init__()
        self.name, self.passphrase, self.outcome = QComboBox(), hidden_field(), PlainLabel(wrap=True)
        self.enter = button("Sign in", self._sign_in, role="primary")
        self.passphrase.returnPressed.connect(self.enter.click)
        parts = (
            PlainLabel("Sidelong is locked", role="title"),
            PlainLabel("Kiosks go on working, and calls for help show here.", role="muted", wrap=True),
            form(("Name", self.name), ("Passphrase", self.passphrase)),
            row(self.outcome, self.enter, grow=self.outcome),
            PlainLabel(FORGOTTEN, role="small", wrap=True),
        )
        self.setLayout(column(STRETCH, *parts, STRETCH, gap=14, margin=28))
        self.setFixedWidth(WIDTH_PX)

    def show_names(self, names: Sequence[str]) -> None:
        if names != [self.name.itemText(line) for line in range(self.name.count())]:
            chosen = self.name.currentText()
            self.name.clear()
            self.name.addItems(names)
            self.name.setCurrentText(chosen)

    def show_outcome(self, refusal: str) -> None:
        self.enter.setEnabled(True)
        self.outcome.say(refusal, "bad")
        self.passphrase.setFocus()

    def _sign_in(self) -> None:
        passphrase = self.passphrase.text()
        self.passphrase.setText("")  # unlike `clear`, this cannot be undone with Ctrl+Z
        self.enter.setEnabled(False)
        self.sign_in_wanted.emit(self.name.currentText(), passphrase)
