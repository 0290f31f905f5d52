from itertools import count

import numpy as np
import pytest

from core.recognition.tracks.evidence import Evidence, Observation, Standard
from core.recognition.verdict import Candidate, Outcome, Verdict, decide

SPOOF = Verdict(Outcome.SPOOF, live=False, hint="A picture.")


class Track:
    def __init__(self, *, threshold=3.0, **options):
        self.evidence, self.standard = (
            Evidence(**options),
            Standard(threshold, 1, dict.fromkeys(["ada", "bo", *range(98)], 1)),
        )
        self._frames = count()

    def see(self, verdict=None, *, times=1, yaw_deg=0, steady=True, doubt="", live=True, **scores):
        ranking = sorted((Candidate(id_, id_, score, 0) for id_, score in scores.items()), key=lambda c: -c.score)
        verdict = verdict or decide(ranking, threshold=self.standard.threshold, doubt=doubt, live=live)
        names = []
        for _ in range(times):
            self.evidence.add(Observation(verdict, next(self._frames) / 30, yaw_deg, steady, object()), self.standard)
            names.append(self.evidence.verdict.name)
        return names


@pytest.fixture
def named():
    track = Track()
    assert track.see(ada=9, times=3) == [None, None, "ada"]
    return track


def test_frames_that_disagree_give_no_name():
    track = Track()
    assert not any(track.see(**{("ada", "bo")[number % 2]: 9})[0] for number in range(20))


def test_a_few_poor_frames_make_one_good_verdict():
    track = Track()
    assert track.see(ada=4.5) + track.see(ada=2.5) + track.see(ada=3.1) == [None, None, "ada"]


@pytest.mark.parametrize("last", [{"ada": 0.9}, {"ada": 2.9, "steady": False}, {"ada": 9, "doubt": "Blurred."}])
def test_two_strong_frames_do_not_carry_one_that_may_be_another_face(last):
    track = Track()
    assert not any(track.see(ada=20, times=2) + track.see(**last))


def test_a_name_stands_on_what_one_impostor_in_a_thousand_scores_against_that_person(named):
    assert set(named.see(ada=1.01, yaw_deg=85, times=300)) == {"ada"}


def test_in_a_large_gallery_only_a_rival_above_chance_takes_a_name_away(named):
    named.standard = Standard(3.0, 1, dict.fromkeys(["ada", "bo", *range(99_998)], 1))
    assert named.see(ada=-1.5, bo=-0.5) == ["ada"]
    assert len(named.evidence.verdict.candidates) == 2
    assert named.see(ada=0.5, bo=0.1) == [None]


def test_a_poor_picture_that_still_matches_leaves_the_name(named):
    assert named.see(ada=5, doubt="Blurred.") == ["ada"]


def test_after_a_sudden_change_a_name_needs_a_match_against_the_whole_gallery(named):
    assert named.see(ada=3, steady=False) + named.see(ada=2.9, steady=False) == ["ada", None]


@pytest.mark.parametrize("yaw_deg", [0, 45, 90])
@pytest.mark.parametrize(
    "observation",
    [
        {"ada": 0.99},
        {"ada": float("nan")},
        {"ada": 0, "doubt": "Blurred."},
        {"bo": 0.5},
        {"bo": 2.5, "ada": 1.2},
        {"ada": 9, "bo": 8.8},
        {"ada": 9, "live": False},
        {"verdict": SPOOF},
        {},
    ],
)
def test_the_first_observation_that_does_not_confirm_a_name_takes_it(named, observation, yaw_deg):
    assert named.see(yaw_deg=yaw_deg, **observation) == [None]


def test_a_name_that_was_lost_is_won_again_only_against_the_whole_gallery(named):
    named.see(ada=0)
    assert named.see(ada=2, times=3) + named.see(ada=9, times=3) == [None] * 3 + ["ada"] * 3


def test_a_spoof_that_passes_now_and_then_is_never_named():
    track = Track()
    for _ in range(10):
        assert not any(track.see(SPOOF, times=3) + track.see(ada=9, times=6))
    assert track.evidence.verdict.outcome is Outcome.SPOOF


def test_a_named_face_is_observed_three_times_a_second(named):
    waits = [frames for frames in range(1, 20) if named.evidence.wants_observation((2 + frames + 1) / 30, revision=1)]
    assert waits[0] == 10
    assert named.evidence.wants_observation(3 / 30, revision=2)


def test_an_unknown_face_gets_an_early_observation_only_when_it_turns_towards_the_camera():
    track = Track()
    track.see(ada=0, yaw_deg=70, times=3)
    assert [track.evidence.wants_observation(4 / 30, 1, yaw_deg) for yaw_deg in (80, 69, 60)] == [False, False, True]


@pytest.mark.parametrize(("steady_frames", "most"), [(1, 1.2), (10, 1.5), (30, 1.2)])
def test_many_frames_of_a_stranger_are_one_chance(steady_frames, most):
    """Scores are drawn anew every few frames, so a rule that judged each frame would name nearly everyone.

    A wholly new face three times a second is the worst case, and more change than a real stranger shows.
    """
    rate, random, named_tracks = 0.05, np.random.default_rng(0), 0
    for _ in range(600):
        track, scores = Track(threshold=-np.log10(rate)), -np.log10(random.uniform(size=200))
        first = random.integers(steady_frames)
        for frame in range(first, first + 150):
            if track.evidence.wants_observation((frame + 1) / 30, revision=1):
                verdict = decide(
                    [Candidate("ada", "ada", scores[frame // steady_frames], 0)], threshold=-np.log10(rate)
                )
                track.evidence.add(Observation(verdict, frame / 30), track.standard)
                if track.evidence.verdict.name:
                    named_tracks += 1
                    break
    assert named_tracks / 600 <= most * rate


def test_someone_who_waited_as_a_stranger_is_named_once_enrolled():
    track = Track()
    track.see(ada=0, times=300)
    assert not any(track.see(ada=4, times=5))
    track.standard = Standard(3.0, 2, {"ada": 1, "new": 2})
    assert track.see(new=4, times=3)[-1] == "new"


@pytest.mark.parametrize(
    ("each", "together", "name"),
    [(2.5, [("ada", 3.4)], "ada"), (2.5, [("ada", 3.2)], None), (2.5, [("bo", 9)], None), (1.5, [("ada", 9)], None)],
)
def test_three_near_misses_give_a_name_if_they_match_that_person_as_one(each, together, name):
    track = Track(
        rank_together=lambda faces: [Candidate(id_, id_, score, 0) for id_, score in together] * (len(faces) == 3)
    )
    assert track.see(ada=each, times=3) == [None, None, name]


def test_frames_ranked_as_one_never_keep_a_name():
    track = Track(rank_together=lambda faces: [Candidate("ada", "ada", 9, 0)])
    assert track.see(ada=9, times=3) + track.see(ada=0.5) + track.see(ada=2.5, times=2) == [
        None,
        None,
        "ada",
        None,
        None,
        None,
    ]


@pytest.mark.parametrize(("score", "frames"), [(0.0, 10), (2.0, 2)])
def test_a_near_miss_is_observed_again_sooner(score, frames):
    track = Track()
    track.see(ada=score, times=3)
    assert next(n for n in range(1, 20) if track.evidence.wants_observation((2 + n + 1) / 30, revision=1)) == frames


def test_a_track_that_keeps_restarting_needs_more():
    assert Track().see(ada=4, times=3)[-1] == "ada"
    assert not any(Track(chances_used=10).see(ada=4, times=3))
