"""The speed of the two papers' methods. Their searches use one thread, and are timed by the processor."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import islice

import numpy as np

from core.evaluation.samples import Progress
from core.gallery import temporary_gallery
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.patches import LiteralSearch, parameters_for
from core.matching.protocol import Template
from core.matching.registry import Variant
from core.matching.scorer import Scorer
from core.models.files import model_paths
from core.recognition.judgement import judge_face
from core.recognition.recogniser import RANKING_LENGTH, Recogniser
from core.settings import PRESETS, Settings
from sensors.simulator import Actor
from ui.benchmark.live import Figures, Laps, warmed_up
from ui.benchmark.population import capture_of, enrol_simulated, generated_templates
from ui.benchmark.simulation import CAST_SIZE, draw, person, portrait, stream

PAPER_PEOPLE = 52
PROBES_PER_PERSON = 2
CROWD = 1000
VERDICT_EVERY_FRAMES = 6
THRESHOLD = threshold_for(Settings.false_match_rate)


def papers_methods(progress: Progress, *, visits: int) -> Figures:
    return {
        "literal_search": against_literal_search(progress, visits=visits),
        "verdicts_per_s": {method: verdicts_per_s(method) for method in ("cov+lbp", "p2ca")},
    }


def against_literal_search(progress: Progress, *, visits: int) -> Figures:
    """Times `cov+lbp` against its literal search, for each preset, on simulated people at random yaws."""
    people, random = PAPER_PEOPLE, np.random.default_rng(0)
    with temporary_gallery() as gallery, closing(Recogniser(gallery, method="cov+lbp")) as recogniser:
        recogniser.refresh()
        enrol_simulated(recogniser, people)
        run = warmed_up(recogniser)
        for shot in stream(visits):
            run.show(*shot)
        probes = [
            (person(number).name, face)
            for number in range(people)
            for yaw_deg in random.uniform(-90, 90, PROBES_PER_PERSON)
            for face in recogniser.find(draw(Actor(person(number), yaw_deg), number=1))[:1]
        ]
    describe = Variant.named("cov+lbp").matcher({}).describe
    templates = {person(number).name: describe([capture_of(portrait(number))]) for number in range(people)}
    presets = _searches(templates, probes, progress)
    return {"people": people, "probes": len(probes), "presets": presets, **run.figures()}


def _searches(templates: Mapping[str, Template], probes: Sequence[tuple[str, Face]], progress: Progress) -> Figures:
    """Times each preset's searches. The presets take turns, so that their times can be compared."""
    searches = {}
    for preset in PRESETS:
        fast = Variant.named("cov+lbp", preset).scorer()
        literal = LiteralSearch(templates, parameters_for("cov+lbp", preset))
        searches[preset] = fast, literal
        fast.update(templates)
        _trial(fast, literal, *probes[0])  # everyone's views are described only once
    trials = [
        [_trial(*search, *probe) for search in searches.values()]
        for probe in progress(probes, label="Against the literal search")
    ]
    keys = "search_ms", "literal_search_ms", "same_first_share", "rank1_share"
    means = np.mean(trials, axis=0).tolist()
    return {preset: dict(zip(keys, each, strict=True)) for preset, each in zip(searches, means, strict=True)}


def _trial(fast: Scorer, literal: LiteralSearch, name: str, face: Face) -> tuple[float, ...]:
    """Each search's milliseconds, whether they rank the same person first, and whether that is the right one."""
    with (laps := Laps()):
        first = fast.rank(face, limit=1, threshold=THRESHOLD)[0].person_id
    with laps:
        likeness = literal.compare(face)
    return *laps.each_cpu_ms, first == likeness.people[int(likeness.values.argmax())], first == name


def verdicts_per_s(method: str) -> float:
    """The verdicts a second among `CROWD` people, each including its pose, liveness and quality."""
    scorer, finder = Variant.named(method).scorer(), FaceFinder.using(model_paths())
    visitor, *others = (scorer.matcher.describe([capture_of(portrait(n))]) for n in range(min(CROWD, CAST_SIZE)))
    # Copies of the visitor would tie with them, and every search would be the long one for a face in doubt.
    copies = [visitor, *islice(generated_templates(others), CROWD - 1)]
    # Fresh arrays, or the whole gallery would fit in the processor's cache.
    scorer.update({str(n): {key: each.copy() for key, each in copy.items()} for n, copy in enumerate(copies)})
    face, laps, spent_ms = None, Laps(), []
    for number, (_, frame) in enumerate(stream(1)):
        with laps:
            face = (face and finder.follow(frame, face)) or next(iter(finder.find(frame)), None)
            if face is None or number % VERDICT_EVERY_FRAMES:
                continue
            scorer.rank(face, limit=RANKING_LENGTH, threshold=THRESHOLD)
            judge_face(face, [], threshold=0)
        spent_ms.append(laps.each_cpu_ms[-1])
    return 1000 / float(np.mean(spent_ms[1:]))  # the first has found the face from cold
