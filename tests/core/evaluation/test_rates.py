import numpy as np
import pytest
from scipy.stats import beta

from core.evaluation.rates import rate


@pytest.mark.parametrize("hits", [0, 3, 20, 40])
def test_with_one_picture_each_it_is_jeffreys_interval(hits):
    found = rate((str(person), person < hits) for person in range(40))
    low, high = 100 * beta.ppf([0.025, 0.975], hits + 0.5, 40 - hits + 0.5)
    assert (found.count, found.of, found.percent) == (hits, 40, 2.5 * hits)
    assert (found.low, found.high) == pytest.approx((low, high), abs=1.5)
    assert found.low < found.high


def test_more_frames_of_the_same_people_do_not_narrow_it():
    outcomes = [(str(person), person < 7) for person in range(10)]
    once, often = rate(outcomes), rate(outcomes * 100)
    assert (often.low, often.high, often.people) == (once.low, once.high, 10)


def test_it_covers_the_truth_when_some_people_are_much_harder_than_others():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(100):
        ease = rng.beta(1.2, 0.3, 20)
        found = rate((str(person), rng.random() < ease[person]) for person in range(20) for _ in range(20))
        covered += found.low <= 80 <= found.high
    assert covered >= 90


def test_nothing_measured_is_no_rate():
    assert rate([]) is None
