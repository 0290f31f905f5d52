"""The fields for a new PIN or passphrase."""

from typing import Self

from PySide6.QtWidgets import QLineEdit

from core.errors import SidelongError
from core.gallery.attempts import MIN_PASSPHRASE_CHARACTERS
from core.gallery.pin import PIN_LENGTHS


def hidden_field(placeholder: str = "") -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText=placeholder)


class NewSecret:
    """Two hidden fields for a new secret. It is typed twice, since a typing error could not be found later."""

    def __init__(self, what: str, least: int) -> None:
        self._what, self._least = what, least
        self.first, self.again = hidden_field(f"{least} characters or more"), hidden_field()
        self.lines = (f"New {what}", self.first), ("Once more", self.again)

    @classmethod
    def pin(cls) -> Self:
        return cls("PIN", PIN_LENGTHS[0])

    @classmethod
    def passphrase(cls) -> Self:
        return cls("passphrase", MIN_PASSPHRASE_CHARACTERS)

    @property
    def is_begun(self) -> bool:
        return bool(self.first.text() or self.again.text())

    def text(self) -> str:
        if len(self.first.text()) < self._least:
            raise SidelongError(f"Type a {self._what} of at least {self._least} characters.")
        if self.first.text() != self.again.text():
            raise SidelongError(f"The two entries of the {self._what} differ. Type it again.")
        return self.first.text()

    def clear(self) -> None:
        self.first.clear()
        self.again.clear()
