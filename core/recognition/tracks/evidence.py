"""Deciding a track's verdict from its observations, each of which is the verdict on one frame.

An observation *favours* a person who clearly leads it with a score that an impostor seldom reaches against that one
person. A name is given when three in a row favour someone, and together they match against the whole gallery.
It stands for as long as every later one favours them too, and goes with the first that does not.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from core.head.face import Face
from core.matching.scorer import CHANCE_SCORE
from core.recognition.verdict import Candidate, Outcome, Verdict, decide

AGREEING_OBSERVATIONS = 3  # a tenth of a second, so that one odd frame gives no name
AGREEING_AFTER_A_SPOOF = 9  # a print that is waved about gets many tries at passing for a head
CHANCE_S = 0.6  # a stranger's scores within this time say much the same, so they are one chance of a false match
MAX_OBSERVATION_GAP_S = 0.34  # a wrong name may last 0.5 s at most, which leaves 0.16 s to show the result
# A face whose score is this near to a match is observed more often. One stranger in 30 is, at the default rate.
NEAR_MISS, NEAR_MISS_GAP_S = 1.5, 0.07
BETTER_VIEW_DEG = 4.0  # just above the noise of the yaw


@dataclass(frozen=True)
class Observation:
    """The verdict on one frame. `steady` is false after a sudden change that a turn of the head does not explain."""

    verdict: Verdict
    time_s: float
    yaw_deg: float = 0.0
    steady: bool = True
    face: Face | None = None


@dataclass(frozen=True)
class Standard:
    """What an observation was judged by. `joined` gives, for everyone enrolled, the revision that brought them."""

    threshold: float
    revision: int
    joined: Mapping[str, int]

    def favouring_threshold(self, *, steady: bool) -> float:
        """The score that favours a person: one to one on a steady face, else against the whole gallery.

        After a sudden change it could be anybody's face.
        """
        return self.threshold - steady * math.log10(max(len(self.joined), 1))


class Evidence:
    """One track's verdict, and when it next needs an observation. `rank_together` ranks several frames as one."""

    def __init__(
        self, *, chances_used: int = 0, rank_together: Callable[[Sequence[Face]], Sequence[Candidate]] = lambda _: ()
    ) -> None:
        self._rank_together = rank_together
        self.verdict = Verdict(Outcome.UNDECIDED)
        self.favoured_id: str | None = None  # whom the latest observation favoured, named or not
        self._observations = 0
        self._chances_used = chances_used
        self._unmatched_s: defaultdict[int, float] = defaultdict(float)  # by the gallery's revision
        self._favouring = deque[tuple[Candidate, Face | None]](maxlen=AGREEING_AFTER_A_SPOOF)  # one person, in a row
        self._latest: Outcome | None = None
        self._agreeing = 0
        self._observed_s = -math.inf
        self._gap_s = MAX_OBSERVATION_GAP_S
        self._revision = -1
        self._best_yaw_deg = math.inf

    @property
    def has_used_a_chance(self) -> bool:
        """Whether the track is unnamed after enough observations to have been named."""
        return self.verdict.person is None and self._observations >= AGREEING_OBSERVATIONS

    def wants_observation(self, next_frame_s: float, revision: int, yaw_deg: float = 0.0) -> bool:
        """Whether this frame must be observed, given when the next is expected."""
        unsettled = self._latest is not self.verdict.outcome
        better = self.verdict.outcome is Outcome.UNKNOWN and abs(yaw_deg) <= self._best_yaw_deg - BETTER_VIEW_DEG
        overdue = next_frame_s - self._observed_s > self._gap_s
        return unsettled or better or overdue or revision != self._revision

    def threshold(self, standard: Standard, *, steady: bool) -> float:
        """The score that the next observation must reach. A ranking may stop early once it is clear of that."""
        return standard.favouring_threshold(steady=steady) if self.verdict.person else standard.threshold

    def add(self, observation: Observation, standard: Standard) -> None:
        waited_s, self._gap_s = min(observation.time_s - self._observed_s, MAX_OBSERVATION_GAP_S), MAX_OBSERVATION_GAP_S
        self._observed_s, self._revision = observation.time_s, standard.revision
        self._best_yaw_deg = min(self._best_yaw_deg, abs(observation.yaw_deg))
        seen, threshold = observation.verdict, standard.favouring_threshold(steady=observation.steady)
        named = self.verdict.person
        contenders = [each for each in seen.candidates if not named or each.id == named.id or each.score > CHANCE_SCORE]
        favoured = replace(decide(contenders, threshold=threshold, live=seen.live), candidates=seen.candidates)
        self.favoured_id = None if favoured.person is None else favoured.person.id
        self._observations += 1
        if named is not None:
            if self.favoured_id == named.id:
                self.verdict = favoured
                return
            self.withdraw()
        if self._earns_name(None if seen.hint else favoured.person, observation.face, standard):
            self.verdict, self._latest = favoured, Outcome.MATCH
            self._favouring.clear()
            return
        self._go_unnamed(seen, standard)
        if not seen.hint:
            self._unmatched_s[standard.revision] += waited_s
        if self._favouring and seen.candidates[0].score >= standard.threshold - NEAR_MISS:
            self._gap_s = NEAR_MISS_GAP_S

    def withdraw(self) -> None:
        """Take the verdict back. The chances that have been used stay used."""
        self.verdict, self._latest = Verdict(Outcome.UNDECIDED), None
        self._favouring.clear()

    @property
    def _needed(self) -> int:
        return AGREEING_AFTER_A_SPOOF if self.verdict.outcome is Outcome.SPOOF else AGREEING_OBSERVATIONS

    def _earns_name(self, favoured: Candidate | None, face: Face | None, standard: Standard) -> bool:
        """Whether enough observations in a row favour one person, and match them by their mean score or as one."""
        if favoured is None or any(each.id != favoured.id for each, _ in self._favouring):
            self._favouring.clear()
        if favoured is None:
            return False
        self._favouring.append((favoured, face))
        if len(latest := list(self._favouring)[-self._needed :]) < self._needed:
            return False
        score, needed = fmean(each.score for each, _ in latest), self._naming_threshold(favoured.id, standard)
        if not needed - NEAR_MISS <= score < needed:
            return score >= needed
        together = decide(self._rank_together([face for _, face in latest if face]), threshold=needed).person
        return together is not None and together.id == favoured.id

    def _go_unnamed(self, seen: Verdict, standard: Standard) -> None:
        """Adopts the observation's verdict once enough in a row agree on it."""
        if seen.person is not None and seen.person.score < self._naming_threshold(seen.person.id, standard):
            seen = replace(seen, outcome=Outcome.UNKNOWN, person=None)
        self._agreeing = self._agreeing + 1 if seen.outcome is self._latest else 1
        self._latest = seen.outcome
        if seen.person is None and (self._agreeing >= self._needed or seen.outcome is self.verdict.outcome):
            self.verdict = seen
        else:
            self.verdict = replace(self.verdict, candidates=seen.candidates)

    def _naming_threshold(self, person_id: str, standard: Standard) -> float:
        """The score for a name. The k-th chance gets 1 / (k (k + 1)) of the accepted rate, so they sum to one."""
        since = standard.joined.get(person_id, 0)
        unmatched_s = sum(time_s for revision, time_s in self._unmatched_s.items() if revision >= since)
        chance = 1 + self._chances_used + unmatched_s // CHANCE_S
        return standard.threshold + math.log10(chance * (chance + 1))
