"""Reviews an enrolment for poor captures, and for a face that matches or resembles someone else's.

A review is made when captures are stored and is kept as a template is, so listing the weak and the likely duplicates
compares no faces. Like a template, it goes when the person's captures change.
"""

import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, Self

import msgspec
import numpy as np

from core.enrolment.same_person import CLEAR_VIEW
from core.gallery import DamagedError, NoSuchPersonError, Person, TemplateKind
from core.head.checks.quality import TO_ENROL_SIDE, Quality
from core.head.face import Face, most_frontal
from core.matching.protocol import Template
from core.recognition.recogniser import RANKING_LENGTH, Recogniser
from core.recognition.verdict import Candidate

REVIEW = TemplateKind("review", "2")
GOOD_ENOUGH = TO_ENROL_SIDE._replace(yaw_deg=CLEAR_VIEW.yaw_deg)  # what enrolment passes without a note
LOOKALIKE_SCORE = 1.5  # one member in 30 reaches it by chance
INDISTINCT = "hard to tell from others"
INDISTINCT_ADVICE = "They will seldom be named. Capture them again in a sharp picture, without a cap or sunglasses."

CaptureIds = Mapping[str, tuple[str, ...]]  # by person


class Review(NamedTuple):
    """The best capture's `flaws`, who would be named for this face (`duplicates`), and who nearly (`lookalikes`).

    Both are best first, each with the captures that they had when they were compared.
    """

    flaws: tuple[str, ...]
    duplicates: CaptureIds
    lookalikes: CaptureIds

    @classmethod
    def of(cls, recogniser: Recogniser, captures: Sequence[Face], own_id: str = "") -> Self:
        def flaws_of(face: Face) -> list[str]:
            flaws = [flaw.description for flaw in Quality.of(face).flaws(GOOD_ENOUGH)]
            return flaws or [INDISTINCT] * recogniser.is_indistinct(face)

        duplicates, lookalikes = {}, {}
        for each in _ranking(recogniser, most_frontal(captures), own_id):
            if other := recogniser.gallery.person(each.id):
                if each.score >= recogniser.status.threshold:
                    duplicates[other.id] = other.capture_ids
                elif each.score >= LOOKALIKE_SCORE:
                    lookalikes[other.id] = other.capture_ids
        fewest = min(map(flaws_of, captures), key=len)
        return cls(tuple(fewest), duplicates, lookalikes)

    def holds_for(self, capture_ids: CaptureIds) -> bool:
        """True while everyone whom the review mentions is still enrolled with the same captures."""
        return all(capture_ids.get(each) == ids for each, ids in {**self.duplicates, **self.lookalikes}.items())

    @property
    def template(self) -> Template:
        return {"json": np.frombuffer(msgspec.json.encode(self), np.uint8)}


def _ranking(recogniser: Recogniser, face: Face, own_id: str) -> list[Candidate]:
    """Ranks the gallery for a face, and in a small gallery tries again without the best match.

    There, two records of one person are in each other's cohort, which can keep both scores below the threshold.
    """
    ranking = recogniser.rank(face, without=own_id)
    if own_id or not 1 < len(ranking) < RANKING_LENGTH or ranking[0].score >= recogniser.status.threshold:
        return ranking
    others = recogniser.rank(face, without=ranking[0].id)
    return others if others and others[0].score >= recogniser.status.threshold else ranking


class Reviews:
    """Everyone's review in memory, on any thread. Those whose consent has expired have none."""

    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser, self._gallery = recogniser, recogniser.gallery
        self._held: dict[str, tuple[tuple[str, ...], Review | None]] = {}  # by id: capture ids, and their review
        self._lock = threading.Lock()

    def load(self, everyone: Sequence[Person]) -> tuple[dict[str, Review], list[Person]]:
        """The reviews that still hold, by id, and the people who need `make`, as after an upgrade or an import."""
        capture_ids = {person.id: person.capture_ids for person in everyone}
        people = [person for person in everyone if person.has_face and not person.expired]
        with self._lock:
            unread = [person for person in people if self._held.get(person.id, [None])[0] != person.capture_ids]
            self._held |= {person.id: (person.capture_ids, None) for person in unread}
            for person, template in self._gallery.templates.load(REVIEW, unread):
                review = msgspec.json.decode(template["json"].tobytes(), type=Review)
                self._held[person.id] = person.capture_ids, review
            self._held = held = {person.id: self._held[person.id] for person in people}
        current = {
            person_id: review
            for person_id, (_, review) in held.items()
            if review is not None and review.holds_for(capture_ids)
        }
        return current, [person for person in people if person.id not in current]

    def make(self, people: Sequence[Person]) -> None:
        """Makes and stores reviews. It does nothing until the recogniser is ready, or it could miss a duplicate."""
        made = []
        for person in people if self._recogniser.status.ready else ():
            with suppress(NoSuchPersonError):
                try:
                    review = Review.of(self._recogniser, list(self._gallery.captures(person).values()), person.id)
                except DamagedError:
                    review = Review(("damaged",), {}, {})
                made.append((person, review))
        if made:
            self._gallery.templates.save(REVIEW, [(person, review.template) for person, review in made])
            with self._lock:
                self._held |= {person.id: (person.capture_ids, review) for person, review in made}
