"""The recogniser joins the stages. The window, the kiosk and the commands all call it."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

from core.frame import Frame
from core.gallery import Gallery, TemplateKind
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.calibration_files import calibration_file
from core.matching.protocol import Template
from core.matching.registry import METHODS, Variant
from core.models.files import model_fault, model_paths
from core.recognition.index import GalleryIndex, IndexedPeople
from core.recognition.judgement import judge_face
from core.recognition.verdict import Candidate, Outcome, Verdict
from core.runtime.priority import give_way
from core.runtime.quitting import finish_in_time
from core.settings import AUTOMATIC

RANKING_LENGTH = 5
POLL_GAP_S = 0.4
LOADING_HINT = "Getting ready. One moment."
OUT_OF_DATE_HINT = "The gallery has been out of reach for too long to name anyone."
UNCALIBRATED_HINT = "Nobody can be named until the network is calibrated. See `sidelong calibrate --help`."

log = logging.getLogger(__name__)


class Status(NamedTuple):
    """`method` is the one that decides. Of `to_build` templates for `upcoming_method`, `built` are done."""

    method: str
    preset: str
    threshold: float
    people: int
    has_models: bool
    ready: bool
    upcoming_method: str
    built: int
    to_build: int
    problem: str


class _Choice(NamedTuple):
    variant: Variant
    calibrated_ns: int | None  # when its calibration was written, so that a new one is taken up


@dataclass(frozen=True)
class _Engine:
    choice: _Choice
    index: GalleryIndex


class Recogniser:
    """Finds faces and says who they are, on any thread.

    `method` and `preset` override the gallery's settings, which are otherwise followed.

    When the method changes, as it does when the model files arrive, the old one decides until the new one knows
    everyone. Changes made through the same gallery object count at once; others after `refresh`, or within a second
    once `start` has been called.
    """

    def __init__(self, gallery: Gallery, *, method: str | None = None, preset: str | None = None) -> None:
        self.gallery = gallery
        self._method, self._preset = method, preset
        self._models = model_paths()
        self._engines: tuple[_Engine, ...] = ()  # the one that decides, then its successor if there is one
        self._switching = threading.Lock()
        self._fault = ""
        self._finder = lru_cache(maxsize=1)(FaceFinder.using)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow_gallery, name="recogniser", daemon=True)
        self._unsubscribe = gallery.subscribe(self._take_local_change)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Follow the gallery, its settings and the model files on a thread of its own, until `close`."""
        self._thread.start()

    def close(self) -> None:
        if not self._stop.is_set():
            self._stop.set()
            self._unsubscribe()
        if self._thread.is_alive():
            finish_in_time(self._thread.join, "the recogniser")

    def refresh(self, progress: Callable[[int, int], None] | None = None) -> None:
        """Catch up on this thread. `progress` hears how many templates are built, and of how many."""
        while self._step():
            if progress is not None and (status := self.status).to_build:
                progress(status.built, status.to_build)

    @property
    def status(self) -> Status:
        engines = self._engines
        threshold, has_models = threshold_for(self.gallery.settings.false_match_rate), self._models is not None
        if not engines:
            variant = self._choose().variant
            method, preset = variant.method.name, variant.preset
            return Status(method, preset, threshold, 0, has_models, False, method, 0, 0, self._fault)
        variant, index, building = engines[0].choice.variant, engines[0].index, engines[-1].index
        return Status(
            method=variant.method.name,
            preset=variant.preset,
            threshold=threshold,
            people=len(index.indexed.joined),
            has_models=has_models,
            ready=index.is_loaded and not index.waiting,
            upcoming_method=engines[-1].choice.variant.method.name,
            built=building.built,
            to_build=building.built + building.waiting if building.is_loaded else 0,
            problem=self._fault or self._problem(index),
        )

    @property
    def indexed(self) -> IndexedPeople:
        return self._index.indexed

    @property
    def finder(self) -> FaceFinder:
        return self._finder(self._models)

    def upright_turn(self, frame: Frame) -> int | None:
        return self.finder.upright_turn(frame)

    def find(self, frame: Frame, known: Sequence[Face] = ()) -> list[Face]:
        """The most prominent first, without the heads in `known`."""
        return self.finder.find(frame, known)

    def follow(self, frame: Frame, previous: Face) -> Face | None:
        return self.finder.follow(frame, previous)

    def rank(self, face: Face, *, limit: int = RANKING_LENGTH, without: str = "") -> list[Candidate]:
        return self._index.rank(face, limit=limit, threshold=self.status.threshold, without=without)

    def rank_together(self, faces: Sequence[Face]) -> list[Candidate]:
        """One ranking from several frames of one face. Empty if the method cannot combine them."""
        return self._index.rank_together(faces, limit=RANKING_LENGTH, threshold=self.status.threshold)

    def judge(self, face: Face, *, threshold: float | None = None, expected: str = "", quick: bool = False) -> Verdict:
        """The verdict on one observation of a face. Nobody is called a stranger while someone's template is missing.

        A track that asks only whether this is still the `expected` person gives a `threshold` of its own.
        One without a name asks for a `quick` verdict, as it ranks its doubtful frames together.
        """
        index, status = self._index, self.status
        if self.gallery.out_of_date or not index.is_loaded:
            return judge_face(face, [], threshold=0, doubt=OUT_OF_DATE_HINT if index.is_loaded else LOADING_HINT)
        threshold = status.threshold if threshold is None else threshold
        ranking = index.rank(face, limit=RANKING_LENGTH, threshold=threshold, expected=expected, quick=quick)
        doubt = "" if index.is_calibrated else UNCALIBRATED_HINT
        verdict = judge_face(face, ranking, threshold=threshold, doubt=doubt)
        if verdict.outcome is Outcome.UNKNOWN and not status.ready:
            return Verdict(Outcome.UNDECIDED, None, verdict.candidates, verdict.live, LOADING_HINT)
        return verdict

    def identify(self, frame: Frame) -> tuple[Face | None, Verdict]:
        """The most prominent face in a single picture, and the verdict on it."""
        face = self.finder.find_main(frame)
        return face, Verdict(Outcome.NO_FACE) if face is None else self.judge(face)

    def is_indistinct(self, face: Face) -> bool:
        return self._index.is_indistinct(face)

    def describe(self, captures: Sequence[Face]) -> Mapping[TemplateKind, Template]:
        """Stored with a new person, this makes them matchable at once."""
        index = self._index
        return {index.kind: index.describe(captures)}

    def rebuild(self, person_id: str) -> None:
        """Bring one person's template up to date on this thread, ahead of any others that wait."""
        self._index.pull()
        self._index.build(person_id)

    @property
    def _index(self) -> GalleryIndex:
        return self._current_engines()[0].index

    def _current_engines(self) -> tuple[_Engine, ...]:
        return self._engines or self._switch()

    def _choose(self) -> _Choice:
        settings = self.gallery.settings
        name = self._method or (None if self._unmet(settings.method) else settings.method)
        variant = Variant.named(None if name == AUTOMATIC else name, self._preset or settings.preset)
        file = calibration_file(variant.key)
        return _Choice(variant, None if file is None else file.stat().st_mtime_ns)

    def _unmet(self, method: str) -> str:
        """Why the gallery's method cannot run here. Kiosks share settings, but not their files or their version."""
        if method != AUTOMATIC and method not in METHODS:
            return f"This version of Sidelong has no method called {method}, and uses its own best."
        if method in METHODS and METHODS[method].needs_network and self._models is None:
            return f"The {method} method needs the model files. {model_fault()}"
        return ""

    def _switch(self) -> tuple[_Engine, ...]:
        """Start on a successor if another method is wanted, and hand over to one that is complete."""
        with self._switching:
            choice, engines = self._choose(), self._engines
            wanted = next((engine for engine in engines if engine.choice == choice), None)
            if wanted is None:
                scorer = choice.variant.scorer()
                kind = TemplateKind(choice.variant.label, scorer.matcher.stamp)
                wanted = _Engine(choice, GalleryIndex(self.gallery, scorer, kind))
            complete = wanted.index.is_loaded and not wanted.index.waiting
            alone = complete or not engines or wanted is engines[0]
            self._engines = (wanted,) if alone else (engines[0], wanted)
            return self._engines

    def _step(self) -> bool:
        """A little catching up. True if there may be more to do."""
        self._models = model_paths()
        self.gallery.refresh()
        engines = self._switch()
        for engine in engines:
            engine.index.pull(refresh=False)
        worked = [engine.index.build() for engine in engines]
        self._switch()
        return any(worked)

    def _follow_gallery(self) -> None:
        give_way()
        while not self._stop.is_set():
            try:
                busy, self._fault = self._step(), ""
            except Exception as error:  # the thread must outlive any fault, or erasures would stop arriving
                if str(error) != self._fault:
                    log.exception("Following the gallery failed.")
                busy, self._fault = False, str(error)
            self._stop.wait(0 if busy else POLL_GAP_S)

    def _take_local_change(self) -> None:
        for engine in self._engines:
            engine.index.pull()

    def _problem(self, index: GalleryIndex) -> str:
        if self.gallery.out_of_date:
            return OUT_OF_DATE_HINT
        if damaged := index.unusable + len(self.gallery.damaged_ids):
            return f"Damaged records keep {damaged} of the people from being recognised. Import a backup."
        if not index.is_calibrated:
            return UNCALIBRATED_HINT
        return "" if self._method else self._unmet(self.gallery.settings.method)
