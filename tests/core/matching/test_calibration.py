import numpy as np
import pytest

from core.matching.calibration import attempt_score, cohort_deviates, threshold_for


@pytest.mark.parametrize("people", [1, 30, 1000])
def test_the_accepted_rate_of_false_matches_holds_at_any_gallery_size(people):
    best = np.random.default_rng(0).standard_normal((8000, people), np.float32).max(axis=1)
    assert np.mean(attempt_score(best, people) >= threshold_for(0.02)) == pytest.approx(0.02, abs=0.006)


def test_a_face_that_resembles_everybody_stands_out_from_nobody():
    crowd = np.random.default_rng(0).normal(0, 0.1, 50)
    plain, alike = (cohort_deviates(np.append(crowd + level, 0.6), mean=0, spread=0.1, weight=4) for level in (0, 0.5))
    assert plain[-1] > 5 > 2 > alike[-1]


def test_twins_both_stand_out():
    assert cohort_deviates(np.array([0.9, 0.9, 0.0]), mean=0, spread=0.1, weight=4)[:2].min() > 4
