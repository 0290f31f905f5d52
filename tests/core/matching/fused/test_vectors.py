import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matching.fused import vectors
from core.matching.fused.compensation import Compensation
from core.matching.fused.embedding import unit
from core.matching.fused.vectors import CENTRING_PRIOR, FADING, VectorTable
from core.matching.registry import METHODS

LENGTH = 64
FRONTAL = np.zeros(2)
NEUTRAL = Compensation.neutral(LENGTH)


def embedding(seed):
    return unit(np.random.default_rng(seed).normal(0.1, 1, LENGTH))


def template(*embeddings, yaws=(0,), rendered=None):
    rendered = np.zeros(LENGTH) if rendered is None else rendered
    poses = np.array([(yaw, 0.0) for yaw in yaws])
    return {"embeddings": np.array(embeddings), "poses": poses, "rendered": rendered, "poorness": [0]}


def table_of(templates):
    table = VectorTable(NEUTRAL)
    table.update(templates)
    return table


def cosines_of(table, probe, yaw_deg=0):
    near = table.neighbours(probe, np.array([yaw_deg, 0]))
    return dict(zip(near.people, near.cosines, strict=True))


@given(st.integers(1, 12), st.sampled_from([0, 80]))
def test_cosines_are_taken_about_the_mean_of_everyone_else(size, yaw_deg):
    people, probe = np.array([embedding(seed) for seed in range(size)]), embedding(99)
    means = [np.delete(people, row, axis=0).sum(axis=0) / (size - 1 + CENTRING_PRIOR) for row in range(size)]
    kept = 1 - FADING if yaw_deg else 1
    literal = {row: unit(people[row] - mean) @ unit(probe - kept * mean) for row, mean in enumerate(means)}
    table = table_of({row: template(own) for row, own in enumerate(people)})
    assert cosines_of(table, probe, yaw_deg) == pytest.approx(literal, abs=1e-5)


@given(st.lists(st.tuples(st.dictionaries(st.sampled_from("abcdef"), st.integers(0, 50)), st.text("abcdefz"))))
def test_any_history_of_changes_leaves_what_a_fresh_table_holds(changes):
    table, people = VectorTable(NEUTRAL), {}
    for added, removed in changes:
        added = {person: template(embedding(seed)) for person, seed in added.items()}
        table.update(added, removed)
        people = {person: each for person, each in people.items() if person not in removed} | added
        fresh = cosines_of(table_of(people), embedding(99), 80)
        assert cosines_of(table, embedding(99), 80) == pytest.approx(fresh, abs=1e-5)


def test_each_side_leans_on_the_nearest_capture_and_on_rendered_views_only_without_one():
    front, side, rendered = np.eye(LENGTH)[:3]
    alone = table_of({"": template(front, rendered=rendered)})
    both = table_of({"": template(side, front, yaws=(85, 0), rendered=rendered)})

    def cosine(table, probe, yaw_deg):
        return cosines_of(table, probe, yaw_deg)[""]

    assert cosine(alone, front, 0) == pytest.approx(1)
    assert 0 < cosine(alone, rendered, 85) < cosine(alone, front, 85)
    assert cosine(both, side, 85) > cosine(both, front, 85) > cosine(both, rendered, 85) == 0
    assert cosine(both, front, 0) > cosine(both, side, 0)


def test_a_shared_trait_is_no_likeness_in_a_gallery_of_one_and_counts_among_many():
    trait, own, other = np.eye(LENGTH)[:3]
    table, probe = VectorTable(NEUTRAL._replace(traits=trait[None])), unit(trait + other)
    table.update({"": template(unit(trait + own))})
    assert cosines_of(table, probe)[""] == pytest.approx(0, abs=1e-6)
    table.update({seed: template((-1) ** seed * embedding(seed // 2)) for seed in range(100)})
    assert cosines_of(table, probe)[""] == pytest.approx(0.5 * 100 / (100 + CENTRING_PRIOR), abs=1e-3)


def test_the_calibration_is_fitted_on_galleries_that_are_compared_in_full():
    assert METHODS["fused"].trial_gallery <= vectors.SHORTLIST


def test_the_shortlist_changes_nothing_at_the_top(monkeypatch):
    table, probe = table_of({seed: template(embedding(seed)) for seed in range(3000)}), embedding(7) + embedding(8)

    def top():
        near = table.neighbours(unit(probe), FRONTAL)
        rows = np.argsort(-near.cosines)[:30]
        return [near.people[row] for row in rows], near.conditions[rows].round(4).tolist()

    shortlisted = top()
    listed = set(table.neighbours(unit(probe), FRONTAL).people)
    monkeypatch.setattr(vectors, "LONGLIST", 3000)
    assert set(table.neighbours(unit(probe), FRONTAL).people) == listed
    monkeypatch.setattr(vectors, "SHORTLIST", 3000)
    assert shortlisted == top()
    assert set(shortlisted[0][:2]) == {7, 8}
