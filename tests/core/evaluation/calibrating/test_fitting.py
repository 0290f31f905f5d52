"""A made-up method whose impostors have a known, awkward distribution."""

import numpy as np
import pytest

from core.errors import SidelongError
from core.evaluation.calibrating.fitting import Impostors, fit_calibration
from core.matching.calibration_files import packed_calibration, read_calibration
from core.matching.protocol import Likeness


def attempts(rng, size, count, condition=None):
    """The condition moves and widens the impostors, each probe has a level of its own, and the tail is heavy."""
    for _ in range(count):
        shown = rng.random() if condition is None else condition
        values = 5 + 3 * shown + rng.normal(0, 0.8) + (1 + 0.5 * shown) * rng.logistic(0, 0.55, size)
        yield Likeness(range(size), values, np.full((size, 1), shown), np.ones(size), np.zeros(size))


def fitted(cells, caution=1):
    return fit_calibration(cells, caution=caution, statistics={"own": np.arange(3.0)}, fitted_on="nobody")


@pytest.fixture(scope="module")
def cells():
    rng = np.random.default_rng(0)
    return [
        Impostors(list(attempts(rng, size, count))) for size, count in ((1, 5000), (3, 2500), (30, 1500), (300, 500))
    ]


def share_past(calibration, score, size, condition):
    tries = attempts(np.random.default_rng(1), size, 3000, condition)
    return np.mean([calibration.pair_scores_of(each).max() - np.log10(size) >= score for each in tries])


@pytest.mark.parametrize(("size", "condition"), [(1, 0), (1, 1), (3, 0.5), (30, 0), (300, 1)])
def test_new_strangers_pass_as_often_as_promised_at_any_size_and_condition(cells, size, condition):
    assert 0.005 < share_past(fitted(cells), 2, size, condition) < 0.02


@pytest.mark.parametrize("size", [2, 5, 30])
def test_strangers_gain_nothing_at_a_site_where_all_faces_are_more_alike(cells, size):
    calibration, usual = fitted(cells), next(attempts(np.random.default_rng(2), size, 1))
    alike, very_alike = (calibration.pair_scores_of(usual._replace(values=usual.values + gain)) for gain in (5, 20))
    assert very_alike == pytest.approx(alike)


def test_members_from_other_cameras_give_a_stranger_no_better_chance_at_the_one_from_this_camera(cells):
    calibration, values = fitted(cells), np.append(7, np.linspace(-6, -4, 29))
    among_others = Likeness(range(30), values, np.zeros((30, 1)), np.ones(30), values)
    alone = Likeness([0], *(each[:1] for each in among_others[1:5]))
    assert calibration.pair_scores_of(among_others)[0] - np.log10(30) == pytest.approx(
        calibration.pair_scores_of(alone)[0]
    )


@pytest.mark.parametrize("size", [1, 30])
@pytest.mark.parametrize(("gap_deg", "margin"), [(0, 1.3), (22.5, 0.975), (45, 0), (np.inf, 0)])
def test_a_photograph_in_the_probes_pose_must_match_better_if_the_cohort_is_no_guide(cells, size, gap_deg, margin):
    calibration, values = fitted(cells), np.append(7, np.linspace(-6, -4, size - 1))
    plain = Likeness(range(size), values, np.zeros((size, 1)), np.ones(size), values)
    scores = [calibration.pair_scores_of(each)[0] for each in (plain, plain._replace(pose_gaps_deg=gap_deg))]
    assert scores[0] - scores[1] == pytest.approx(margin)


def test_leaving_someone_out_keeps_the_others_pose_gaps():
    values = np.arange(3.0)
    likeness = Likeness("abc", values, values[:, None], np.ones(3), values, True, 10 * values).without("b")
    assert (likeness.people, likeness.pose_gaps_deg.tolist(), likeness.is_provisional) == (["a", "c"], [0, 20], True)


def test_caution_lowers_the_rate(cells):
    assert share_past(fitted(cells, caution=4), 1, 3, 0.5) == pytest.approx(0.025, rel=0.4)


def test_scores_keep_the_order_of_likenesses_far_past_both_ends(cells):
    values = np.linspace(-100, 100, 500)
    scores = fitted(cells).pair_scores_of(Likeness(range(500), values, np.zeros((500, 1)), np.zeros(500), values))
    assert (np.diff(scores) > 0).all()


def test_a_calibration_comes_back_from_its_file(cells, tmp_path):
    calibration, likeness = fitted(cells), cells[2].likenesses[0]
    (tmp_path / "file").write_bytes(packed_calibration(calibration))
    read = read_calibration(tmp_path / "file")
    assert read.pair_scores_of(likeness).tolist() == calibration.pair_scores_of(likeness).tolist()
    assert (read.fitted_on, read.statistics["own"].tolist()) == ("nobody", [0, 1, 2])


def test_too_few_pairs_are_refused():
    with pytest.raises(SidelongError, match="Only 300 pairs"):
        fitted([Impostors(list(attempts(np.random.default_rng(0), 3, 100)))])
