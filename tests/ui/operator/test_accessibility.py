from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QWidget

from tests.support.dialogs import open_dialog
from ui.operator.actions.screens import DIALOGS


def controls_of(window):
    """Those on tabs and pages that are not in view as well. Qt's own parts of a control are left out."""
    widgets = [each for each in window.findChildren(QWidget) if each.window() is window]
    return [each for each in widgets if not each.objectName().startswith(("qt_", "Scroll")) and not each.focusProxy()]


def faults_of(window):
    for each in controls_of(window):
        where = f"{window.windowTitle()}: {type(each).__name__} in {type(each.parent()).__name__}"
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus:
            if not QAccessible.queryAccessibleInterface(each).text(QAccessible.Text.Name):
                yield f"{where} has no accessible name"
        elif isinstance(each, QAbstractButton) and each.text():
            yield f"{where} is out of the keyboard's reach"


def test_every_control_of_the_desk_and_its_dialogs_has_a_name_and_takes_the_keyboard(desk):
    assert len(controls_of(desk.window)) > 50
    faults = list(faults_of(desk.window))
    for title in [*DIALOGS, "Kiosk"]:
        dialog = open_dialog(desk, title)
        faults += faults_of(dialog)
        dialog.close()
    assert not faults, "\n".join(faults)
