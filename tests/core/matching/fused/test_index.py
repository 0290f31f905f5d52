import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matching.fused.compensation import FADING, Compensation
from core.matching.fused.embedding import POSES_DEG, Embedding, blend, nearest_pose, unit
from core.matching.fused.index import MEAN_PRIOR_PEOPLE, Index
from core.matching.fused.strangers import crowding

COMPENSATION = Compensation.fitted()
FRONT, PROFILE = POSES_DEG[0], POSES_DEG[2]


def vector(seed):
    return np.random.default_rng(seed).normal(0.3, 1, 128).astype(np.float32)


def template(seed):
    return blend([Embedding(vector(seed), FRONT)], [])


def cosines_of(index, probe):
    return dict(zip(index.people, index.likeness(probe).cosines, strict=True))


@given(st.integers(1, 12), st.sampled_from(list(POSES_DEG)))
def test_the_quick_cosines_are_the_literal_ones(size, pose_deg):
    index, probe = Index(COMPENSATION), Embedding(vector(99), pose_deg)
    index.update({str(seed): template(seed) for seed in range(size)})
    pose = nearest_pose(probe)
    offset, gap = COMPENSATION.offsets[pose], template(0)["gaps"][pose]
    people = COMPENSATION.identities(unit(np.array([vector(seed) for seed in range(size)])), (1 - gap) * offset)
    face = COMPENSATION.identities(unit(probe.vector), offset)
    means = [np.delete(people, row, axis=0).sum(axis=0) / (size - 1 + MEAN_PRIOR_PEOPLE) for row in range(size)]
    literal = [
        unit(own - mean) @ unit(face - (1 - FADING * gap) * mean) for own, mean in zip(people, means, strict=True)
    ]
    assert index.likeness(probe).cosines == pytest.approx(literal, abs=1e-5)


@given(st.lists(st.tuples(st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 50)), st.text("abcdefz"))))
def test_any_history_of_changes_leaves_what_a_fresh_index_holds(changes):
    index, people, probe = Index(COMPENSATION), {}, Embedding(vector(99), PROFILE)
    for added, removed in changes:
        added = {person: template(seed) for person, seed in added.items()}
        index.update(added, removed)
        people = {person: each for person, each in people.items() if person not in removed} | added
        fresh = Index(COMPENSATION)
        fresh.update(people)
        assert index.templates.keys() == people.keys()
        assert cosines_of(index, probe) == pytest.approx(cosines_of(fresh, probe), abs=1e-5)


def test_each_pose_leans_on_the_nearest_real_view_and_on_a_rendered_one_only_without_it():
    front, side, drawn = np.eye(128)[:3]
    rendered = [Embedding(drawn, np.array([65.0, 0]))]
    alone = blend([Embedding(front, FRONT)], rendered)["vectors"]
    both = blend([Embedding(side, PROFILE), Embedding(front, FRONT)], rendered)["vectors"]
    assert alone[0] == pytest.approx(front)
    assert 0 < alone[2] @ drawn < alone[2] @ front
    assert both[2] @ side > both[2] @ front > both[2] @ drawn == 0
    assert both[0] @ front > both[0] @ side


def test_a_crowded_ranking_is_marked_down_but_not_for_one_twin():
    deviates = np.random.default_rng(0).normal(size=10_000)
    assert crowding(deviates) == pytest.approx(1, abs=0.05)
    assert crowding(np.append(deviates, [9, 9])) == pytest.approx(1, abs=0.07)
    assert crowding(np.append(deviates, deviates[:300] + 3)) > 1.4
