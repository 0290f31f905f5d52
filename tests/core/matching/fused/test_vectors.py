from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matching.fused import similarity, vectors
from core.matching.fused.compensation import Compensation
from core.matching.fused.embedding import unit
from core.matching.fused.similarity import CENTRING_PRIOR, FADING
from core.matching.fused.vectors import VectorTable
from core.matching.registry import METHODS

LENGTH = 64
FRONTAL = np.zeros(2)
NEUTRAL = Compensation.neutral(LENGTH)._replace(lengths=np.array([1, 1, 1, 1, 0]))


def embedding(seed):
    return unit(np.random.default_rng(seed).normal(0.1, 1, LENGTH))


def template(*embeddings, yaws=(0,), rendered=None):
    rendered = np.zeros(LENGTH) if rendered is None else rendered
    poses = np.array([(yaw, 0.0) for yaw in yaws])
    return {"embeddings": np.array(embeddings), "poses": poses, "rendered": np.broadcast_to(rendered, (2, LENGTH))}


def table_of(templates):
    table = VectorTable(NEUTRAL)
    table.update(templates)
    return table


def z_scores_of(table, probe, yaw_deg=0, tilt_deg=0):
    near = table.neighbours(probe, np.array([yaw_deg, tilt_deg]))
    return dict(zip(near.people, near.z_scores, strict=True))


def cosines_of(table, probe, yaw_deg=0, tilt_deg=0):
    with mock.patch.multiple(similarity, CROWDING_POWERS=(0, 0), MAX_SITE_COSINE=0):
        return {person: z * NEUTRAL.spread for person, z in z_scores_of(table, probe, yaw_deg, tilt_deg).items()}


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
        fresh = z_scores_of(table_of(people), embedding(99), 80)
        assert z_scores_of(table, embedding(99), 80) == pytest.approx(fresh, abs=1e-4)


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


@pytest.mark.parametrize("tilt_deg", [-40, 40])
def test_a_steep_probe_meets_the_tilted_renderings_and_a_level_one_the_capture_alone(tilt_deg):
    front, side, tilted = np.eye(LENGTH)[:3]
    table = table_of({"": template(front, rendered=[side, tilted])})
    assert 0 < cosines_of(table, tilted, 0, tilt_deg)[""] < cosines_of(table, front, 0, tilt_deg)[""]
    assert cosines_of(table, side, 0, tilt_deg)[""] == pytest.approx(0, abs=1e-6)
    assert cosines_of(table, tilted, 0, tilt_deg / 4)[""] == pytest.approx(0, abs=1e-6)


def test_a_shared_trait_is_no_likeness_in_a_gallery_of_one_and_counts_among_many():
    trait, own, other = np.eye(LENGTH)[:3]
    table, probe = VectorTable(NEUTRAL._replace(traits=trait[None])), unit(trait + other)
    table.update({"": template(unit(trait + own))})
    assert cosines_of(table, probe)[""] == pytest.approx(0, abs=1e-6)
    table.update({seed: template((-1) ** seed * embedding(seed // 2)) for seed in range(100)})
    assert cosines_of(table, probe)[""] == pytest.approx(0.5 * 100 / (100 + CENTRING_PRIOR), abs=1e-3)


def test_the_calibration_is_fitted_on_galleries_that_are_compared_in_full():
    assert METHODS["fused"].trial_gallery <= vectors.COHORT


def test_the_expected_person_joins_a_shortlist_that_would_leave_them_out():
    table, pose_deg = table_of({seed: template(embedding(seed)) for seed in range(700)}), np.zeros(2)
    shortlist = set(table.neighbours(-embedding(7), pose_deg).people)
    assert set(table.neighbours(-embedding(7), pose_deg, expected_id=7).people) - shortlist == {7}


@pytest.mark.parametrize("size", [700, 3000])
def test_a_shortlist_and_a_sampled_cohort_change_little_at_the_top(monkeypatch, size):
    templates = {seed: template(embedding(seed)) for seed in range(size)}
    probe = unit(embedding(7) + embedding(8))
    sampled = z_scores_of(table_of(templates), probe)
    for module in similarity, vectors:
        monkeypatch.setattr(module, "COHORT", size)
    whole = z_scores_of(table_of(templates), probe)
    top = sorted(whole, key=whole.get)[-10:]
    assert set(top[-2:]) == {7, 8}
    assert [sampled[each] for each in top] == pytest.approx([whole[each] for each in top], rel=0.08)


@pytest.mark.parametrize("alike_of_100", [20, 50])
def test_strangers_of_a_group_that_looks_alike_score_no_higher_than_others(alike_of_100):
    trait = 0.9 * np.eye(LENGTH)[0]
    table = table_of({seed: template(unit(embedding(seed) + trait * (seed < alike_of_100))) for seed in range(100)})

    def highest(scores_of, shared):
        best = [max(scores_of(table, unit(embedding(seed) + shared)).values()) for seed in range(1000, 1300)]
        return np.quantile(best, 0.95)

    assert highest(cosines_of, trait) > 1.03 * highest(cosines_of, 0)
    assert highest(z_scores_of, trait) < 1.03 * highest(z_scores_of, 0)


@pytest.mark.parametrize(
    ("member_length", "probe_length", "cost"), [(0.5, 1, 0), (1, 0.5, -0.24), (1, 1.1, 0.2), (0.5, 0.76, 1.6 - 0.24)]
)
def test_two_short_embeddings_cost_much_and_a_clear_probe_a_little(member_length, probe_length, cost):
    table = table_of({"": template(member_length * embedding(1))})
    assert cosines_of(table, probe_length * embedding(1))[""] == pytest.approx(1 - cost * NEUTRAL.spread, abs=1e-5)


def test_what_a_few_members_share_does_not_count_for_a_stranger_who_shares_it():
    site, *own = np.eye(LENGTH)[:7]
    members, stranger = {at: template(unit(own[at] + 0.4 * site)) for at in range(5)}, unit(own[5] + 0.4 * site)
    assert cosines_of(table_of(members), stranger)[0] / NEUTRAL.spread > 0.7
    assert z_scores_of(table_of(members), stranger)[0] < 0.25


def test_a_handful_of_look_alikes_among_a_thousand_attract_no_stranger_of_their_kind():
    trait = 1.3 * np.eye(LENGTH)[0]
    table = table_of({seed: template(unit(embedding(seed) + trait * (seed < 8))) for seed in range(1000)})
    stranger = unit(embedding(5000) + trait)
    assert max(z_scores_of(table, stranger).values()) < 4.5 < max(cosines_of(table, stranger).values()) / NEUTRAL.spread


def test_the_look_of_drawn_faces_is_no_likeness_in_a_gallery_of_any_size():
    drawn, own, other = np.eye(LENGTH)[:3]
    table = VectorTable(NEUTRAL._replace(drawn=drawn))
    table.update({seed: template((-1) ** seed * embedding(seed // 2)) for seed in range(100)})
    table.update({"": template(unit(drawn + own))})
    assert cosines_of(table, unit(drawn + other))[""] == pytest.approx(0, abs=1e-3)


def test_a_good_capture_outweighs_a_poor_one():
    good, poor = np.eye(LENGTH)[:2]
    table = table_of({"": template(0.5 * poor, good, yaws=(0, 0))})
    assert cosines_of(table, good)[""] == pytest.approx(2 * cosines_of(table, poor)[""])
