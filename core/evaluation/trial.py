"""The protocol: each probe meets a gallery of everyone and, unless the set has strangers, each half of the people."""

from typing import NamedTuple

from core.evaluation.samples import Progress, Sample
from core.evaluation.study import FoundProbe, Study
from core.head.face import Face
from core.matching.registry import Variant
from core.matching.scorer import Scorer
from core.recognition.judgement import judge_face
from core.recognition.verdict import Candidate, Outcome, Verdict

RANKS = 10


class Answer(NamedTuple):
    """One gallery's answer. `rank` and `own_score` are those of the right person, if among the first `RANKS`."""

    outcome: Outcome = Outcome.NO_FACE
    leader: str | None = None
    score: float | None = None
    rank: int | None = None
    own_score: float | None = None

    @property
    def is_right_name(self) -> bool:
        return self.outcome is Outcome.MATCH and self.rank == 1

    @property
    def is_other_name(self) -> bool:
        return self.outcome is Outcome.MATCH and self.rank != 1


class Attempt(NamedTuple):
    """One probe's answers from the whole gallery, the half that holds its person and the half that does not.

    Someone who is in no gallery is a stranger to the whole one. With one person in all, nobody is a stranger.
    """

    sample: Sample
    yaw_deg: float | None
    whole: Answer | None = None
    member: Answer | None = None
    stranger: Answer | None = None


class Trial:
    """One method's galleries for a study. They are in memory only."""

    def __init__(self, study: Study, variant: Variant, threshold: float, progress: Progress) -> None:
        self._threshold, self._whole = threshold, variant.scorer()
        self.calibration = self._whole.calibration
        enrolled = progress(study.captures.items(), label=f"Making templates for {variant.method.name}")
        templates = {person: self._whole.matcher.describe(captures) for person, captures in enrolled}
        self._whole.update(templates)
        self._places = {person: place for place, person in enumerate(study.people)}
        self._halves = [] if study.has_strangers else [variant.scorer(), variant.scorer()]
        for which, half in enumerate(self._halves):
            half.update({person: each for person, each in templates.items() if self._places[person] % 2 == which})

    def galleries_for(self, person: str) -> dict[str, Scorer]:
        """The galleries that this person's probes meet, by the field of `Attempt` that holds each one's answer."""
        if (place := self._places.get(person)) is None:
            return {"stranger": self._whole}
        if not self._halves:
            return {"whole": self._whole, "member": self._whole}
        others = {"stranger": self._halves[1 - place % 2]} if len(self._places) > 1 else {}
        return {"whole": self._whole, "member": self._halves[place % 2], **others}

    def attempt(self, found: FoundProbe) -> Attempt:
        sample, face = found
        galleries, probe = self.galleries_for(sample.person), face and self._whole.matcher.observe(face)
        answers = {
            scorer: Answer() if face is None else _answer(self.verdict(scorer, face, probe), sample.person)
            for scorer in dict.fromkeys(galleries.values())
        }
        return Attempt(sample, found.yaw_deg, **{field: answers[scorer] for field, scorer in galleries.items()})

    def verdict(self, scorer: Scorer, face: Face, probe: object) -> Verdict:
        """One gallery's verdict on a face. `probe` is the method's observation of it."""
        scores = scorer.rank_probe(probe, limit=RANKS, threshold=self._threshold)
        candidates = [Candidate(each.person_id, each.person_id, each.value, each.view_yaw_deg) for each in scores]
        return judge_face(face, candidates, threshold=self._threshold)


def _answer(verdict: Verdict, person: str) -> Answer:
    if not (ranking := verdict.candidates):
        return Answer(verdict.outcome)
    own = ((rank, each.score) for rank, each in enumerate(ranking, 1) if each.id == person)
    return Answer(verdict.outcome, ranking[0].id, ranking[0].score, *next(own, (None, None)))
