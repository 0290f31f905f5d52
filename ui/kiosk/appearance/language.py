"""Translating the kiosk. Its texts use Qt's empty context, so the operator window stays in English."""

from functools import cache

from PySide6.QtCore import QCoreApplication, QTranslator

from core.errors import SidelongError
from resources import RESOURCES

TRANSLATIONS = RESOURCES / "translations"
SOURCE_LANGUAGE = "en"


def tr(text: str) -> str:
    """The text in the present language. `lupdate` collects what is written in this call, or in `QT_TR_NOOP`."""
    return QCoreApplication.translate("", text)


def QT_TR_NOOP(text: str) -> str:  # noqa: N802 - the name that lupdate looks for; PySide's own returns `object`
    return text


def speak(language: str) -> None:
    """Change what `tr` gives from now on."""
    if language == SOURCE_LANGUAGE:
        QCoreApplication.removeTranslator(_translator())
    elif _translator().load(str(TRANSLATIONS / f"kiosk_{language}.qm")):
        QCoreApplication.removeTranslator(_translator())  # or it would be installed twice
        QCoreApplication.installTranslator(_translator())
    else:
        raise SidelongError(f"The translation kiosk_{language}.qm is missing or damaged. Install Sidelong again.")


@cache
def _translator() -> QTranslator:
    return QTranslator()
