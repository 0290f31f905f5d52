"""Galleries of any size: a few simulated people, among generated ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice

import numpy as np

from core.enrolment import capture_from, enrol_person
from core.frame import Frame
from core.gallery import Consent, Gallery, Newcomer, TemplateKind
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.matching.protocol import Template
from core.models.files import model_paths
from core.recognition.recogniser import Recogniser
from ui.benchmark.simulation import CAST_SIZE, person, portrait

MODELS_FOR_GENERATED = 8
PEOPLE_PER_TRANSACTION = 200
GENERATED_NOTE = (
    f"Frames are simulated unless you gave them, as are {CAST_SIZE} of a gallery's people. The rest are generated "
    f"templates: copies of {MODELS_FOR_GENERATED} other simulated people's, with each copy's embeddings shuffled."
)


def capture_of(frame: Frame) -> Face:
    return capture_from(FaceFinder.using(model_paths()), frame)[0]


def enrol(recogniser: Recogniser, name: str, capture: Face) -> str:
    return enrol_person(recogniser, name, [capture], Consent.given(recogniser.gallery.settings, attested=True))


def enrol_simulated(recogniser: Recogniser, people: int) -> None:
    for number in range(people):
        enrol(recogniser, person(number).name, capture_of(portrait(number)))


def generated_templates(models: Sequence[Template]) -> Iterator[Template]:
    """An endless supply of templates. Each costs what a real one does to store and to search."""
    random = np.random.default_rng(0)
    while True:
        for model in models:
            shuffled = {key: model[key] for key in ("embeddings", "rendered") if key in model}
            order = random.permutation(shuffled["rendered"].shape[-1] if shuffled else 0)
            yield {**model, **{key: each[..., order] for key, each in shuffled.items()}}


def fill_gallery(gallery: Gallery, people: int, *, method: str | None = None) -> None:
    """Enrol the cast, then generated people up to this many, with templates for this method or the one in force."""
    with closing(Recogniser(gallery, method=method)) as recogniser:
        enrol_simulated(recogniser, min(people, CAST_SIZE))
        if people <= CAST_SIZE:
            return
        portraits = [capture_of(portrait(CAST_SIZE + n)) for n in range(MODELS_FOR_GENERATED)]
        described = [recogniser.describe([capture]) for capture in portraits]
    (kind,) = described[0]
    token = Face(portraits[0].frame.shrunk(0.15), portraits[0].pose)
    templates = generated_templates([each[kind] for each in described])
    enrol_copies(gallery, ((token, {kind: template}) for template in templates), people - CAST_SIZE)


def enrol_copies(gallery: Gallery, copies: Iterable[tuple[Face, Mapping[TemplateKind, Template]]], count: int) -> None:
    """Enrol generated people, from a capture and the templates of each."""
    consent = Consent.given(gallery.settings, attested=True)
    newcomers = (
        Newcomer(f"Generated {number}", [capture], consent, None, templates)
        for number, (capture, templates) in enumerate(islice(copies, count))
    )
    while batch := list(islice(newcomers, PEOPLE_PER_TRANSACTION)):
        gallery.enrol_many(batch)
