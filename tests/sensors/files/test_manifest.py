import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import SidelongError
from sensors.files import read_manifest, read_sheet
from tests.support.files import save_capture, wall

CLEAN = "name,file,ref\nZoë Müller,a.jpg,007\nAda,photos/b.jpg,\n"


def people_in(manifest):
    files = {}
    for row in manifest.rows:
        files.setdefault((row.name, row.ref), {})[row.file] = None
    return [(*person, list(paths)) for person, paths in files.items()]


def manifest_of(folder, text, encoding="utf-8"):
    (folder / "people.csv").write_bytes(text.encode(encoding))
    return read_manifest(folder / "people.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", ";"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8"),
        ("Staff; spring, 2nd floor,,\n,,\n" + CLEAN + ",,\n\n", "utf-8"),
        (CLEAN.replace("name,file,ref", " Name ,FILE,Ref,,"), "utf-8"),
        (CLEAN.replace("name,file,ref", "Name:,File*,Ref."), "utf-8"),
        (CLEAN.replace("name,file,ref", "Full Name,file_name,Reference No."), "utf-8"),
        (CLEAN.replace("name,file,ref", "NAME,Photo,Réf #"), "utf-8"),
        (CLEAN.replace("name,file,ref", "name,file,ref,Reference,photo"), "utf-8"),
        (CLEAN.replace(",", " , ").replace("Zoë M", "Zoe\u0308\xa0 M"), "utf-8"),
        (CLEAN.replace("photos/b.jpg", "Photos\\B.JPG"), "utf-8"),
        (CLEAN.replace("Zoë Müller", '"Zoë\nMüller"'), "utf-8"),
        (CLEAN.replace("Ada", "name,file,ref\nAda"), "utf-8"),
        (',ref,file,name\n,"007","a.jpg","Zoë Müller"\n,,photos/b.jpg,Ada', "utf-8"),
    ],
)
def test_a_table_as_spreadsheets_save_it_gives_the_same_people(tmp_path, text, encoding):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/b.jpg").touch()
    manifest = manifest_of(tmp_path, text, encoding)
    assert manifest.faults == []
    assert people_in(manifest) == [
        ("Zoë Müller", "007", [tmp_path / "a.jpg"]),
        ("Ada", None, [tmp_path / "photos/b.jpg"]),
    ]


def test_rows_are_grouped_by_ref_and_otherwise_by_name(tmp_path):
    manifest_of(tmp_path, "name,file,ref\nAda,a,1\nAda,b,2\nBo,c,\nADA,d,1\nBo,e,\nBo,e,\n,f,2\n")
    listed = read_sheet(tmp_path / "people.csv").listing().people
    people = [(each.name, each.ref, [file.name for file in each.files]) for each in listed]
    assert people == [("Ada", "1", ["a", "d"]), ("Ada", "2", ["b", "f"]), ("Bo", None, ["c", "e"])]


@pytest.mark.parametrize("heading", ["ID", "Staff No.", "EmployeeID", "badge_number", "Personalnummer", "Our ref", "#"])
def test_namesakes_are_not_merged_across_a_column_that_looks_like_a_ref(tmp_path, heading):
    manifest = manifest_of(tmp_path, f"name,file,{heading}\nAda,a,1\nADA,b,2\nBo,c,3\nBo,d,3\nBo,e,\n")
    assert [(name, len(files)) for name, _, files in people_in(manifest)] == [("Bo", 3)]
    assert ['a column headed "ref"' in fault for fault in manifest.faults] == [True, True]


@pytest.mark.parametrize("heading", ["yaw", "Photo no.", "image_id", "notes", "valid"])
def test_a_column_about_the_picture_splits_nobody(tmp_path, heading):
    assert len(manifest_of(tmp_path, f"name,file,{heading}\nAda,a,1\nAda,b,2\n").rows) == 2


def test_too_many_rows_or_levels_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("core.members.sheet.table.MAX_ROWS", 3)
    assert len(manifest_of(tmp_path, "name,file\n" + "a,b\n,\n" * 3).rows) == 3
    with pytest.raises(SidelongError, match="limit of 3 rows"):
        manifest_of(tmp_path, "name,file\n" + "a,b\n" * 4)
    tmp_path.joinpath("Ada", *"d" * 40).mkdir(parents=True)
    assert read_manifest(tmp_path).faults == [f"{tmp_path / 'Ada'}: its folders go deeper than the limit of 32 levels."]


def test_hidden_and_system_folders_are_nobody(tmp_path):
    system = ["#recycle", "$RECYCLE.BIN", "@Recycle", "System Volume Information", "lost+found", ".Trash-1000"]
    for folder in ["#7 Ada", *system, *(f"#7 Ada/{name}" for name in system)]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.jpg").touch()
    (tmp_path / ".trashed-1-Bob.jpg").touch()
    assert people_in(read_manifest(tmp_path)) == [("#7 Ada", None, [tmp_path / "#7 Ada/a.jpg"])]


def test_other_columns_are_kept(tmp_path):
    [row] = manifest_of(tmp_path, "file,name,Role,yaw\na.jpg,001,probe\n").rows
    assert (row.name, row.extra) == ("001", {"role": "probe", "yaw": ""})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",a.jpg,", "name cell is empty"),
        ("Bo,,", "file cell is empty"),
        ("Byron, Ada,a.jpg,3", "more cells"),
        ("Bo,b.jpg,4\nCy,c.jpg,4", 'ref 4 is given to both "Bo" and "Cy"'),
        ('"Bo,b.jpg,\nCy,c.jpg,\n"Di",d.jpg,', "quotation mark"),
        ('Bo,b.jpg,"5\nCy,c.jpg,6', "quotation mark"),
        ('Bo,"b.jpg,\nCy,c.jpg,', "quotation mark"),
    ],
)
def test_a_bad_row_is_reported_by_line_and_the_rest_are_kept(tmp_path, row, cause):
    manifest = manifest_of(tmp_path, f"name,file,ref\nAda,a.jpg,1\n\n{row}\n")
    assert [row.name for row in manifest.rows] == ["Ada"]
    assert "people.csv, line 4: " in manifest.faults[0]
    assert cause in manifest.faults[0]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("", "utf-8", "empty"),
        ("name,file\n", "utf-8", "no rows"),
        ("Ada,a.jpg\n", "utf-8", 'headings, such as "name" and "file"'),
        ("Ada,a.jpg\nBo,b.jpg\n", "utf-8", "no column is known to hold names"),
        ("name,file,Name\nAda,a.jpg,Bo\n", "utf-8", 'two columns headed "name"'),
        ("name,file\nАда,a.jpg\n", "cp1251", "CSV UTF-8"),  # noqa: RUF001
        ("name,file\nZoë,a.jpg\n", "cp1252", "CSV UTF-8"),
        ("name,file\nŁucja,a.jpg\n", "cp1250", "CSV UTF-8"),
        ("name,file\n李雷,a.jpg\n", "gbk", "CSV UTF-8"),
    ],
)
def test_an_unusable_table_is_refused_with_its_cause(tmp_path, text, encoding, cause):
    with pytest.raises(SidelongError, match=f"people.csv: .*{cause}"):
        manifest_of(tmp_path, text, encoding)


@given(
    names=st.lists(st.text("aZ李é,;|\"'=<>+", min_size=1, max_size=12), min_size=1, max_size=5),
    separator=st.sampled_from(",;\t"),
)
def test_names_come_back_as_the_csv_module_wrote_them(tmp_path_factory, names, separator):
    path = tmp_path_factory.getbasetemp() / "names.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("name", "file"), *((name, "a.jpg") for name in names)])
    assert [row.name for row in read_manifest(path).rows] == names


def test_a_folder_holds_a_folder_or_a_picture_for_each_person(tmp_path):
    for name in ("Ada/10.JPG", "Ada/2.heic", "Ada/old/1.png", "Ada/._2.heic", "Ada/Thumbs.db", "Bo.jpg", "Di/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / ".git").mkdir()
    save_capture(tmp_path / "李雷", "front", wall())
    save_capture(tmp_path, "Cy", wall())
    manifest = read_manifest(tmp_path)
    assert {name: [file.name for file in files] for name, _, files in people_in(manifest)} == {
        "Ada": ["2.heic", "10.JPG", "1.png"],
        "Bo": ["Bo.jpg"],
        "Cy": ["Cy_color.png"],
        "李雷": ["front_color.png"],
    }
    assert manifest.faults == [f"{tmp_path / 'Di'}: there are no pictures in this folder."]


@pytest.mark.parametrize(("name", "faults"), [("fused-tuned-32ec1b62692c.npz", 0), ("p2ca-paper.npz", 0), ("a.npz", 1)])
def test_a_folder_of_calibrations_is_not_a_person_without_pictures(tmp_path, name, faults):
    (tmp_path / "Ada.jpg").touch()
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).touch()
    assert len(read_manifest(tmp_path).faults) == faults
