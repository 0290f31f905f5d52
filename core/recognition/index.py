"""One method's view of the gallery, held in memory and kept in step with it."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count, islice, takewhile
from typing import NamedTuple

from core.gallery import DamagedError, Gallery, NoSuchPersonError, Person, StorageError, TemplateKind
from core.head.face import Face
from core.matching.protocol import Template, in_brief
from core.matching.scorer import Score, Scorer
from core.recognition.verdict import Candidate
from core.runtime.memory import collector_paused
from core.runtime.parallel import in_parallel

LOAD_BATCH_BYTES, MAX_LOAD_BATCH = 32_000_000, 2000
# 100 MB of `fused` shapes. A larger gallery leaves them in the database, and reads the leaders' when asked.
MAX_PEOPLE_IN_DETAIL = 5000
MAX_BUILD_BATCH = 200
BUILD_BATCH_S = 0.4  # between batches the gallery's changes are taken in

log = logging.getLogger(__name__)
_revisions = count(1)


class IndexedPeople(NamedTuple):
    """`revision` rises with every change. `joined` gives, for everyone in the index, the one that brought them.

    It is the index's own, and changes with it: look people up in it, and do not walk through it.
    """

    revision: int
    joined: Mapping[str, int]


class GalleryIndex:
    """Keeps a scorer in step with the gallery, on any thread.

    Stored templates are loaded by `pull`; missing and stale ones are made by `build`.
    """

    def __init__(self, gallery: Gallery, scorer: Scorer, kind: TemplateKind) -> None:
        self.kind = kind
        self._joined: dict[str, int] = {}
        self.indexed = IndexedPeople(next(_revisions), self._joined)
        self.is_loaded = False
        self.built = 0
        self._gallery, self._scorer, self._matchable = gallery, scorer, gallery.matchable()
        self._matching = threading.Lock()
        self._bookkeeping = threading.Lock()
        self._capture_ids: dict[str, tuple[str, ...]] = {}  # behind each template in the matcher
        self._to_load: dict[str, Person] = {}
        self._to_build: dict[str, Person] = {}
        self._unusable: set[str] = set()
        self._lacking_detail: set[Person] = set()  # noted while matching, for the next pull
        scorer.matcher.fetch_details_from(partial(_detailed_templates, gallery, kind, self._lacking_detail))

    @property
    def waiting(self) -> int:
        """How many people still lack an up-to-date template."""
        return len(self._to_load) + len(self._to_build)

    @property
    def unusable(self) -> int:
        """How many people's captures gave no template."""
        return len(self._unusable)

    def describe(self, captures: Sequence[Face]) -> Template:
        return self._scorer.matcher.describe(captures)

    def is_indistinct(self, face: Face) -> bool:
        return self._scorer.matcher.is_indistinct(face)

    @property
    def is_calibrated(self) -> bool:
        return self._scorer.calibration is not None

    def rank(
        self, face: Face, *, limit: int, threshold: float, without: str = "", expected: str = "", quick: bool = False
    ) -> list[Candidate]:
        with self._matching:
            scores = self._scorer.rank(
                face, limit=limit, threshold=threshold, without=without, expected=expected, quick=quick
            )
        return self._candidates(scores)

    def rank_together(self, faces: Sequence[Face], *, limit: int, threshold: float) -> list[Candidate]:
        with self._matching:
            scores = self._scorer.rank_together(faces, limit=limit, threshold=threshold)
        return self._candidates(scores)

    def _candidates(self, scores: Sequence[Score]) -> list[Candidate]:
        # The gallery hears of an erasure or a withdrawal a moment before the index does.
        people = (self._gallery.person(score.person_id) for score in scores)
        return [
            Candidate(person.id, person.name, score.value, score.view_yaw_deg)
            for person, score in zip(people, scores, strict=True)
            if person is not None and person.has_face
        ]

    def pull(self, *, refresh: bool = True) -> None:
        """Take in the gallery's changes. If the database fails half way, the next call carries on.

        Without `refresh` the database is not polled, for a caller who has just done that.
        """
        with self._bookkeeping:
            if refresh:
                self._gallery.refresh()
            if any(changes := self._matchable.update()):
                self._note(*changes)
            while self._lacking_detail:
                person = self._lacking_detail.pop()
                if self._matchable.people.get(person.id) is person and person.id not in self._unusable:
                    self._to_build.setdefault(person.id, person)
            try:
                self._load()
            except StorageError as error:
                log.debug("Templates could not be read: %s", error)
            self.is_loaded = self.is_loaded or not self._to_load

    def build(self, person_id: str | None = None) -> bool:
        """Make the templates of a few people, newest first, or of the one named. False if none could be tried."""
        with self._bookkeeping:
            newest = islice(reversed(self._to_build), MAX_BUILD_BATCH) if person_id is None else [person_id]
            queue = [self._to_build[each] for each in newest if each in self._to_build]
        described: list[tuple[Person, Template | None]] = []
        deadline = time.monotonic() + BUILD_BATCH_S
        in_time = chain(queue[:1], takewhile(lambda _: time.monotonic() < deadline, queue[1:]))
        try:
            described.extend(in_parallel(lambda person: (person, self._template_of(person)), in_time))
            if usable := [(person, template) for person, template in described if template is not None]:
                self._gallery.templates.save(self.kind, usable)
        except StorageError as error:
            log.debug("Templates could not be made and stored: %s", error)
        with self._bookkeeping:
            self._admit(described)
        return bool(described)

    @property
    def _is_large(self) -> bool:
        return len(self._matchable.people) > MAX_PEOPLE_IN_DETAIL

    def _note(self, changed: Sequence[Person], removed: Sequence[str]) -> None:
        for person_id in (*removed, *(person.id for person in changed)):
            self._to_load.pop(person_id, None)
            self._to_build.pop(person_id, None)
            self._unusable.discard(person_id)
        altered = [person for person in changed if self._capture_ids.get(person.id) != person.capture_ids]
        self._to_load.update({person.id: person for person in altered})
        # An old template serves until the new one is there, unless it holds a capture that has been taken out.
        shrunk = [each.id for each in altered if not set(self._capture_ids.get(each.id, ())) <= set(each.capture_ids)]
        self._update([], [*removed, *shrunk])

    def _load(self) -> None:
        if not self._to_load:
            return
        loaded = self._gallery.templates.load(self.kind, list(self._to_load.values()), brief=self._is_large)
        with collector_paused():
            for batch in _batches(loaded):
                self._update(batch)
        self._to_build.update(self._to_load)
        self._to_load.clear()

    def _template_of(self, person: Person) -> Template | None:
        try:
            return self._scorer.matcher.describe(list(self._gallery.captures(person).values()))
        except NoSuchPersonError:
            pass  # erased meanwhile, as the next pull will find
        except DamagedError as error:
            log.warning("%s", error)
        except StorageError:
            raise
        except Exception:  # one odd capture must not keep everyone else from being recognised
            log.exception("No template could be made for %s.", person.id)
        return None

    def _admit(self, described: Iterable[tuple[Person, Template | None]]) -> None:
        current = [(person, template) for person, template in described if self._to_build.get(person.id) is person]
        if usable := [(person, template) for person, template in current if template is not None]:
            self._update([(person, in_brief(each) if self._is_large else each) for person, each in usable])
        for person, template in current:
            del self._to_build[person.id]
            if template is None:
                self._unusable.add(person.id)
        self.built = self.built + len(current) if self._to_build else 0

    def _update(self, added: Sequence[tuple[Person, Template]], removed: Iterable[str] = ()) -> None:
        revision, joined = next(_revisions), self._joined
        removed = [person_id for person_id in removed if person_id in joined]
        for person_id in removed:
            del joined[person_id], self._capture_ids[person_id]
        with self._matching:
            if added or removed:
                self._scorer.update({person.id: template for person, template in added}, removed)
            for person, _ in added:
                joined[person.id], self._capture_ids[person.id] = revision, person.capture_ids
                self._to_load.pop(person.id, None)
            self.indexed = IndexedPeople(revision, joined)


def _detailed_templates(
    gallery: Gallery, kind: TemplateKind, lacking: set[Person], person_ids: Sequence[str]
) -> dict[str, Template]:
    """None during an outage, so that no face waits while a lost server is tried again.

    Those whose row is damaged or missing are added to `lacking`.
    """
    people = [person for person in map(gallery.person, person_ids) if person and gallery.outage is None]
    try:
        found = {person.id: template for person, template in gallery.templates.load_detailed(kind, people)}
    except StorageError as error:
        log.debug("Templates could not be read: %s", error)
        return {}
    lacking.update(person for person in people if person.id not in found)
    return found


def _batches(loaded: Iterable[tuple[Person, Template]]) -> Iterator[list[tuple[Person, Template]]]:
    """Few enough to hold twice in memory, and many enough that a matcher seldom has to rearrange itself."""
    batch, size_bytes = [], 0
    for person, template in loaded:
        batch.append((person, template))
        size_bytes += sum(array.nbytes for array in template.values())
        if size_bytes > LOAD_BATCH_BYTES or len(batch) == MAX_LOAD_BATCH:
            yield batch
            batch, size_bytes = [], 0
    if batch:
        yield batch
