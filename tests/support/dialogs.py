"""Working the operator's dialogs as a user does."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from tests.support.window import click, until
from ui.widgets.task_dialog import TaskDialog


def shown(parent, kind):
    return until(lambda: next((each for each in parent.findChildren(kind) if each.isVisible()), None))


def open_dialog(desk, title):
    until(lambda: len(desk.window.people.table.found) == len(desk.gallery.everyone))
    click(desk.window.header.screens[title])
    return shown(desk.window, TaskDialog)


def press(dialog, text, outcome):
    click(dialog.buttons[text])
    until(lambda: outcome in dialog.outcome.text())


def save_as(dialog, text, path, outcome):
    click(dialog.buttons[text])
    chooser = shown(dialog, QFileDialog)
    chooser.focusWidget().setText(str(path))
    chooser.accept()
    until(lambda: outcome in dialog.outcome.text())


def type_twice(secret, text):
    secret.first.setText(text)
    secret.again.setText(text)


def column_of(table, number):
    return [table.model().index(row, number).data() for row in range(table.model().rowCount())]


def tick(table, row, column):
    cell = table.visualRect(table.model().index(row, column))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(cell.left() + 10, cell.center().y()))
