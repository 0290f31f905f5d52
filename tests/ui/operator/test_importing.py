import pytest
from PIL import Image
from PySide6.QtWidgets import QPlainTextEdit

from core.errors import SidelongError
from sensors.simulator import CAST
from tests.support.files import save_capture
from tests.support.window import click, drop, frame_of, question_in, until
from ui.operator.actions.importing import sort_out


def test_a_dropped_table_is_enrolled_past_its_bad_row(desk, gallery, tmp_path):
    save_capture(tmp_path, "a", frame_of(CAST[0]))
    (tmp_path / "staff.csv").write_text("Name;File\nBo;missing.png\nAda;a_color.png\n")
    drop(desk.window, tmp_path / "staff.csv")
    question = question_in(desk.window)
    assert not question.buttons["Enrol"].isEnabled()
    click(question.attest)
    click(question.buttons["Enrol"])
    report = question_in(desk.window)
    assert report.title.text() == "Enrolled 1 of 2 people"
    assert "missing.png" in report.findChild(QPlainTextEdit).toPlainText()
    assert [(person.name, person.consent.attested) for person in gallery.people()] == [("Ada", True)]


def test_a_dropped_photograph_gets_estimated_views(models, desk, tmp_path):
    Image.fromarray(frame_of(CAST[0]).colour).save(tmp_path / "é.jpg")
    drop(desk.window, tmp_path / "é.jpg")
    question = question_in(desk.window)
    click(question.attest)
    assert not question.buttons["Enrol"].isEnabled()
    question.name.setText("Ada")
    click(question.buttons["Enrol"])
    until(lambda: desk.window.person.views.legend.text() == "1 real · 36 estimated")
    assert desk.window.person.name.text() == "Ada"


@pytest.mark.parametrize(
    ("dropped", "people", "loose"),
    [
        (["all/Ada/a_color.png", "all/Ada/a_depth.png", "all/Ada/intrinsics.json"], ["a"], 1),
        (["all/Bo"], ["1", "2"], 2),
        (["all/Ada", "all/Bo"], ["Ada", "Bo"], 0),
        (["all"], ["Ada", "Bo"], 0),
    ],
)
def test_what_is_dropped_is_sorted_into_people(tmp_path, dropped, people, loose):
    for name in "Ada/a_color.png", "Ada/a_depth.png", "Ada/intrinsics.json", "Bo/1.JPG", "Bo/2.jpg":
        (tmp_path / "all" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "all" / name).touch()
    offered = sort_out([tmp_path / name for name in dropped])
    assert ([person.name for person in offered.people], len(offered.loose), offered.faults) == (people, loose, [])


def test_something_else_is_refused_by_name(tmp_path):
    with pytest.raises(SidelongError, match=r"notes\.pdf: this is no picture"):
        sort_out([tmp_path / "notes.pdf"])
