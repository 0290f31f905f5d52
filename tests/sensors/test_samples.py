import numpy as np
import pytest

from core.evaluation.samples import Role
from sensors.samples import listed_samples, simulated_samples


def test_roles_and_angles_are_read_as_people_type_them(tmp_path):
    rows = ["File;Name;ROLE;Yaw", "a.png;Ada;Enroll;NA", "b.png;Ada; probe ;−22,5°", "c.png;Ada;;+45"]
    (tmp_path / "set.csv").write_text("\n".join(rows), encoding="utf-8")
    found = listed_samples(tmp_path / "set.csv")
    expected = [("a.png", Role.ENROL, None), ("b.png", Role.PROBE, -22.5), ("c.png", Role.EITHER, 45)]
    assert [(sample.label, sample.role, sample.yaw_deg) for sample in found.samples] == expected
    assert not found.faults


def test_a_name_in_another_letter_case_is_the_same_person(tmp_path):
    (tmp_path / "set.csv").write_text("file,name,role\na.png,Ada,enrol\nb.png,ADA,probe", encoding="utf-8")
    assert [sample.person for sample in listed_samples(tmp_path / "set.csv").samples] == ["Ada", "Ada"]


def test_a_bad_row_is_named_and_no_picture_is_its_own_probe(tmp_path):
    rows = [
        "file,name,role,yaw",
        "a.png,A,enrol,",
        "a.png,A,probe,",
        "b.png,A,tset,",
        "c.png,A,probe,left",
        "d.png,A,,nan",
    ]
    (tmp_path / "set.csv").write_text("\n".join(rows), encoding="utf-8")
    found = listed_samples(tmp_path / "set.csv")
    assert [sample.role for sample in found.samples] == [Role.ENROL]
    for fault, cause in zip(found.faults, ("more than once", '"tset"', '"left"', '"nan"'), strict=True):
        assert cause in fault


def test_a_copy_of_a_picture_is_noted(tmp_path):
    for name, content in {"a": b"one", "b": b"two", "c": b"one"}.items():
        (tmp_path / f"{name}.png").write_bytes(content)
    (tmp_path / "set.csv").write_text("file,name\na.png,Ada\nb.png,Ada\nc.png,Ada\ngone.png,Ada\n", encoding="utf-8")
    (note,) = listed_samples(tmp_path / "set.csv").notes
    assert note.endswith("There are 1, such as c.png of a.png.")


def test_namesakes_with_their_own_refs_are_two_people(tmp_path):
    (tmp_path / "set.csv").write_text("file,name,ref\na.png,Ada,1\nb.png,Ada,2\nc.png,Ada,1\n", encoding="utf-8")
    assert [sample.person for sample in listed_samples(tmp_path / "set.csv").samples] == [
        "Ada (1)",
        "Ada (2)",
        "Ada (1)",
    ]


def test_the_simulator_gives_the_papers_27_probes_and_the_same_frames_each_time():
    found = simulated_samples([3], five_views=True)
    enrolled, probes = found.samples[:5], found.samples[5:]
    assert found.simulated
    assert sorted(sample.yaw_deg for sample in enrolled if sample.role is Role.ENROL) == [-90, -45, 0, 45, 90]
    assert len({(sample.yaw_deg, sample.lighting) for sample in probes if sample.role is Role.PROBE}) == 27
    frontal = next(sample for sample in probes if sample.yaw_deg == 0)
    assert np.array_equal(frontal.load().colour, frontal.load().colour)
    assert not np.array_equal(frontal.load().colour, enrolled[0].load().colour)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("file,name,ref,role\na.png,Ada,1,enrol\nb.png,Ada,,probe", "No enrol row has the name and ref of Ada,"),
        ("file,name,split\na.png,Ada,gallery\nb.png,Ada,probe", 'The column "split" is not read.'),
        ("file,name\na.png,Ada\nother/../a.png,Ada", "listed more than once"),
    ],
)
def test_a_slip_that_would_change_the_figures_is_told(tmp_path, text, said):
    (tmp_path / "set.csv").write_text(text, encoding="utf-8")
    found = listed_samples(tmp_path / "set.csv")
    (message,) = found.notes + found.faults
    assert said in message
