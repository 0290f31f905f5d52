import weakref

import numpy as np
import pytest

from core.errors import SidelongError
from core.evaluation.calibrating import populations
from core.evaluation.samples import Role, Sample
from core.evaluation.study import FoundProbe, Study
from core.frame import Frame
from core.head.face import Face
from core.head.geometry import HeadPose
from core.matching.registry import METHODS


def face_at(yaw_deg):
    return Face(Frame.photograph(np.zeros((2, 2, 3), np.uint8)), HeadPose.from_angles(np.array([0, 0, 700.0]), yaw_deg))


def study_of(title, people):
    names = [f"{title}{number}" for number in range(people)]
    probes = [FoundProbe(Sample("", name, Role.PROBE, None), face_at(yaw)) for name in names for yaw in (30, 80)]
    return Study(title, False, names, {name: [face_at(0)] for name in names}, probes=probes)


def test_earlier_sets_are_let_go_but_for_a_few_people_from_each_in_turn(monkeypatch):
    monkeypatch.setattr(populations, "DERIVED_PEOPLE", 7)
    studies, alive = (study_of(*each) for each in (("a", 40), ("b", 1), ("c", 40))), weakref.WeakSet()
    for population in populations.populations_of(studies, METHODS["fused"]):
        if population.title == "a":
            alive.update(face for _, face in population.probes)
    assert [person[0] for person in population.captures] == list("abcacac")
    assert {round(faces[0].pose.yaw_deg) for faces in population.captures.values()} == {80}
    assert len(alive) == 3 * 2


def test_too_few_faces_are_refused_once_all_sets_have_been_searched():
    with pytest.raises(SidelongError, match="There are 49 and 98"):
        list(populations.populations_of([study_of("a", 40), study_of("b", 9)], METHODS["fused"]))
