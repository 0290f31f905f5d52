import pytest
from PIL import Image

from core.errors import SidelongError
from sensors.simulator import CAST
from tests.support.dialogs import column_of, press, shown, tick
from tests.support.files import save_capture, save_workbook
from tests.support.window import all_text, click, drop, frame_of, question_in, until
from ui.operator.actions.importing import sort_out
from ui.operator.members.import_dialog import ImportDialog
from ui.operator.members.sheet_dialog import SheetDialog


def test_a_sheet_is_previewed_corrected_imported_and_accounted_for(desk, gallery, tmp_path):
    save_capture(tmp_path / "scans", "a", frame_of(CAST[0]))
    rows = [
        ["Members"],
        ["Key", "Name", "Photo", "Locker"],
        [1, "Ada", "a_color.png", 7],
        [2, "Bo", "b.png"],
        [1, "Ada"],
    ]
    drop(desk.window, save_workbook(tmp_path / "members.xlsx", [*rows, [3]]))
    dialog = shown(desk.window, SheetDialog)
    until(lambda: dialog.account.rows)
    assert dialog.unused.text() == "Not used: Key, Locker."
    dialog.meanings[0].activated.emit(dialog.meanings[0].findText("Ref"))
    dialog.use_photo_folder(tmp_path / "scans")
    until(lambda: column_of(dialog.account.table, 3) == ["Added", "Added (!)", "Repeated", "Refused (!)"])
    assert (dialog.unused.text(), dialog.buttons["Import"].isEnabled()) == ("Not used: Locker.", False)
    assert gallery.people() == []

    click(dialog.attest)
    press(dialog, "Import", "Done.")
    assert dialog.account.summary.text() == "Result of 4 rows: 2 added, 1 repeated, 1 refused"
    assert column_of(dialog.account.table, 4)[0] == "b.png: there is no such file. Without a face."
    ada, bo = gallery.people()
    assert (ada.ref, ada.consent.attested, bo.ref, bo.has_face) == ("1", True, "2", False)
    until(lambda: len(desk.window.people.table.found) == 2)
    gallery.erase(bo.id)
    until(lambda: "Bo" not in repr(dialog.account.rows))
    assert not any(name in all_text(dialog) for name in ("Ada", "Bo"))


def test_held_rows_are_answered_by_ticks_and_a_status_is_given_a_meaning(desk, gallery, tmp_path):
    for ref, name in enumerate(["Wang Wei", "Ada Byron", "Cy"]):
        gallery.enrol(name, ref=str(ref))
    rows = ["Ref", "Name", "Status"], [0, "Wang Fang", "Active"], [1, "Ada Lovelace", "Overdue"], [2, "Di"]
    drop(desk.window, save_workbook(tmp_path / "members.xlsx", rows))
    dialog = shown(desk.window, SheetDialog)
    table = dialog.account.table
    until(lambda: column_of(table, 3) == ["Held (!)", "Refused (!)", "Held (!)"])
    dialog.statuses["Overdue"].activated.emit(1)
    until(lambda: column_of(table, 3) == ["Held (!)"] * 3)
    tick(table, 0, 6)
    tick(table, 1, 5)
    until(lambda: column_of(table, 3) == ["Added (!)", "Changed (!)", "Held (!)"])
    press(dialog, "Import", "Some rows were held")
    people = [("Ada Lovelace", "1", False), ("Cy", "2", True), ("Wang Fang", "0", True), ("Wang Wei", None, True)]
    assert [(each.name, each.ref, each.may_enter) for each in gallery.people()] == people


def test_a_folder_of_people_gets_the_same_account(desk, gallery, tmp_path):
    save_capture(tmp_path / "Ada", "a", frame_of(CAST[0]))
    (tmp_path / "Nobody").mkdir()
    drop(desk.window, tmp_path)
    question = question_in(desk.window)
    assert not question.buttons["Enrol"].isEnabled()
    click(question.attest)
    click(question.buttons["Enrol"])
    dialog = shown(desk.window, ImportDialog)
    until(lambda: dialog.account.summary.text() == "Result of 2 rows: 1 added, 1 refused")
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
