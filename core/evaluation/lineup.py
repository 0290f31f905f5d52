"""A finished evaluation's mistakes, each of which can be played again for the inspector."""

import threading
from pathlib import Path
from typing import NamedTuple

from core.errors import SidelongError
from core.evaluation.mistakes import Mistake, mistakes_in
from core.evaluation.run import Run
from core.frame import Frame
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.inspection.lineup import Lineup, Member, Probe, TemplateProgress
from core.models.files import model_paths
from core.recognition.verdict import Outcome, Verdict

_comparing = threading.Lock()  # lineups share a run's matchers, which compare one probe at a time


class Case(NamedTuple):
    """One method's mistake. `kind` is its heading in the report."""

    method: str
    kind: str
    mistake: Mistake


def cases_in(run: Run) -> list[Case]:
    """Each method's worst false matches, and then its worst misses."""
    return [
        Case(method, kind, mistake)
        for method, attempts in run.attempts.items()
        for kind, mistakes in mistakes_in(attempts, faces=False).items()
        for mistake in mistakes.listed
    ]


class CaseLineup(Lineup):
    """The gallery on which a mistake was made, which may be half of the evaluation's people."""

    def __init__(self, run: Run, case: Case) -> None:
        self._run, self._case, self._finder = run, case, FaceFinder.using(model_paths())

    @property
    def method(self) -> str:
        return self._case.method

    @property
    def threshold(self) -> float:
        return self._run.evaluation.methods[self.method].threshold

    def replay(self) -> tuple[Probe, Member]:
        """The probe, and whom to show beside it: whoever was named, or else the right person, or else the leader."""
        mistake = self._case.mistake
        sample, frame = mistake.sample, mistake.sample.load()
        face, verdict = self.identify(frame)
        truth = sample.person, mistake.gallery == "stranger", sample.yaw_deg
        probe = Probe(frame, face, verdict, Path(sample.label).name, self.method, self.threshold, *truth)
        ids = [verdict.person.id] if verdict.person else [sample.person, *(each.id for each in verdict.candidates)]
        if (member := next(filter(None, map(self.member, ids)), None)) is None:
            raise SidelongError(f"No face was found in {sample.label}, and {sample.person} could not be enrolled.")
        return probe, member

    def member(self, person_id: str) -> Member | None:
        return Member(person_id, person_id) if person_id in self._run.study.captures else None

    def captures(self, member: Member) -> list[Face]:
        return self._run.study.captures[member.id]

    def identify(self, frame: Frame) -> tuple[Face | None, Verdict]:
        face = self._finder.find_main(frame)
        return face, Verdict(Outcome.NO_FACE) if face is None else self._verdict(self.method, face)

    def verdicts(self, face: Face, progress: TemplateProgress) -> dict[str, Verdict]:
        return {method: self._verdict(method, face) for method in self._run.trials}

    def _verdict(self, method: str, face: Face) -> Verdict:
        trial, mistake = self._run.trials[method], self._case.mistake
        scorer = trial.galleries_for(mistake.sample.person)[mistake.gallery]
        with _comparing:
            return trial.verdict(scorer, face, scorer.matcher.observe(face))
