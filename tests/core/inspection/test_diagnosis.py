import pytest

from core.inspection.diagnosis import reason_for, truth_about
from core.inspection.lineup import Probe
from core.recognition.verdict import Candidate, Outcome, Verdict, decide


def ranking(*scores):
    return [Candidate(name, name, score, 0) for name, score in zip(("Ada", "Bea"), scores, strict=False)]


@pytest.mark.parametrize(
    ("verdict", "words"),
    [
        (decide(ranking(5.2, 1), threshold=3), "Named: Ada scores 5.2"),
        (decide(ranking(2.98, 1), threshold=3), "Ada, scores 2.9, and 3.0 is needed"),
        (decide(ranking(4.2, 3.9), threshold=3), "Ada (4.2) is not far enough ahead of Bea (3.9)"),
        (decide(ranking(9), threshold=3, doubt="Too dark."), "whatever the score: Too dark."),
        (decide([], threshold=3), "nobody to compare"),
        (Verdict(Outcome.UNDECIDED, None, tuple(ranking(6))), "a few frames must agree"),
        (Verdict(Outcome.UNKNOWN, None, tuple(ranking(3.2))), "the longer it stays"),
        (Verdict(Outcome.SPOOF), "not that of a head"),
    ],
)
def test_the_sentence_gives_the_rule_that_decided(verdict, words):
    assert words in reason_for(verdict, 3)


@pytest.mark.parametrize(
    ("who", "is_stranger", "is_enrolled", "words"),
    [
        ("Bea", False, True, "in place 2 with −0.5"),
        ("Cy", False, True, "not in the first 2"),
        ("Cy", True, True, "not in this gallery"),
        ("Cy", False, False, "could not be enrolled"),
    ],
)
def test_it_says_where_the_right_person_stands(who, is_stranger, is_enrolled, words):
    verdict = decide(ranking(1, -0.5), threshold=3)
    assert words in truth_about(
        Probe(None, None, verdict, "", "fused", 3.0, who, is_stranger), verdict, is_enrolled=is_enrolled
    )
