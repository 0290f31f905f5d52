import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matching.fused.crowding import USUAL, crowding


@pytest.mark.parametrize("spread", [1.2, 1.5])
def test_it_recovers_how_much_wider_than_chance_the_likenesses_spread(spread):
    z_scores = np.random.default_rng(0).normal(0, spread, (200, 500))
    assert crowding(z_scores).mean() == pytest.approx(spread, rel=0.03)  # the prior shrinks it a little


@given(st.lists(st.floats(-20, 20), max_size=40), st.integers(0, 1))
def test_it_is_never_a_credit_and_never_falls_as_likenesses_rise(z_scores, skip):
    assert USUAL <= crowding(np.array(z_scores), skip=skip) <= crowding(np.array(z_scores) + 1, skip=skip) < 4


def test_a_probes_own_person_is_left_out():
    others = np.linspace(-2, 3, 20)
    assert crowding(np.append(others, 3.1), skip=1) == crowding(np.append(others, 9), skip=1) > USUAL
