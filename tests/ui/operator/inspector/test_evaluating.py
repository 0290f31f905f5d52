from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from core.evaluation import study
from sensors.simulator import CAST
from tests.support.files import save_capture
from tests.support.window import click, frame_of, until
from tests.ui.operator.test_accessibility import faults_of
from ui.operator.inspector.dialog import InspectorDialog
from ui.operator.inspector.evaluation_dialog import EvaluationDialog

# Cy is labelled a stranger but has Ada's face, and Bea's probe shows an empty room.
ROWS = [("Ada", "enrol", CAST[0]), ("Bea", "enrol", CAST[1]), ("<b>Cy", "stranger", CAST[0]), ("Bea", "probe", None)]


@pytest.fixture
def dialog(desk, tmp_path):
    files = [save_capture(tmp_path, f"shot{number}", frame_of(row[2])).name for number, row in enumerate(ROWS)]
    lines = [f"{file},{name},{role}" for file, (name, role, _) in zip(files, ROWS, strict=True)]
    (tmp_path / "people.csv").write_text("\n".join(["file,name,role", *lines]))
    click(desk.window.header.evaluate)
    opened = desk.window.findChild(EvaluationDialog)
    opened.manifest.setText(str(tmp_path / "people.csv"))
    return opened


def inspect(dialog, row, file):
    middle = dialog.cases.visualRect(dialog.cases.log.index(row, 0)).center()
    QTest.mouseClick(dialog.cases.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    return until(lambda: [each for each in dialog.findChildren(InspectorDialog) if file in each.probe_caption.text()])[
        0
    ]


def test_a_false_match_and_a_miss_open_in_the_inspector_and_the_report_is_saved(desk, dialog, tmp_path):
    click(dialog.buttons["Run"])
    false, _missed = until(lambda: dialog.cases.log.entries)
    inspector = inspect(dialog, 0, "shot2")
    until(lambda: inspector.methods.columnCount() == 2)
    assert (inspector.name.text(), inspector.ranking.candidates[0].score) == ("Ada", false.mistake.answer.score)
    assert "This is <b>Cy, who is not in this gallery." in inspector.diagnosis.text()
    assert not list(faults_of(dialog))
    inspector = inspect(dialog, 1, "shot3")
    assert (inspector.name.text(), "No face was found" in inspector.diagnosis.text()) == ("Bea", True)
    assert inspector.stage.probe_item.image.std() > 5

    click(dialog.buttons["Save report…"])
    chooser = dialog.findChild(QFileDialog)
    chooser.filesSelected.emit([str(tmp_path)])
    chooser.close()
    until(lambda: "The report is" in dialog.outcome.text())
    assert len(list(tmp_path.glob("evaluation-*/*"))) == 3
    assert not desk.recogniser.status.people


def test_it_shows_progress_stops_when_asked_and_names_a_bad_manifest(desk, dialog, monkeypatch):
    released, taken, capture_from = Event(), [], study.capture_from
    monkeypatch.setattr(study, "capture_from", lambda *it: (taken.append(released.wait(30)), capture_from(*it))[1])
    monkeypatch.setattr(study, "in_parallel", map)  # or the second person is begun before the stop
    click(dialog.buttons["Run"])
    until(lambda: dialog.outcome.text() == "Enrolling: 0 of 2")
    click(dialog.buttons["Stop"])
    released.set()
    until(lambda: desk.jobs.idle)
    assert (dialog.outcome.text(), len(taken), dialog.buttons["Save report…"].isEnabled()) == ("Stopped.", 1, False)
    dialog.manifest.setText("absent.csv")
    click(dialog.buttons["Run"])
    until(lambda: "absent.csv" in dialog.outcome.text() and dialog.buttons["Run"].isEnabled())
