"""Sets of people, embedded once so that any number of galleries can be made of them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np

from core.evaluation.study import Study
from core.frame import Array
from core.head.face import Face
from core.head.model import mean_head
from core.matching.fused.embedding import Embedding, blend, embed, embed_rendered, most_frontal
from core.matching.fused.relief import ReliefProbe, relief_of
from core.matching.fused.sface import SFace
from core.matching.protocol import Template
from scripts.calibration_sets import studies
from ui.commands.terminal import with_progress

MANIFESTS = ("london/single.csv", "london/five-views.csv", "pointing04/single.csv", "rap3df/single.csv")
SPOILINGS = ("blurred", "dark", "masked")
SPOILT_PEOPLE_PER_SET = 30
SPOILT_PROBES_PER_PERSON = 2


class Enrolment(NamedTuple):
    real: list[Embedding]
    rendered: list[Embedding]
    relief: dict[str, Array]

    def template(self, *, rendered: bool = True) -> Template:
        return blend(self.real, self.rendered if rendered else []) | self.relief


class Sighting(NamedTuple):
    """Without an embedding, no face was found."""

    person: str
    group: str
    embedding: Embedding | None
    relief: ReliefProbe | None


@dataclass(frozen=True)
class Cast:
    """A person is named `set/name`, so that they are the same person in every cast."""

    title: str
    kind: Literal["real", "spoilt", "simulated"]
    enrolments: dict[str, Enrolment]
    sightings: list[Sighting]

    def only(self, people: set[str]) -> "Cast":
        enrolments = {person: each for person, each in self.enrolments.items() if person in people}
        return replace(self, enrolments=enrolments, sightings=[s for s in self.sightings if s.person in people])


def casts_in(data: Path, network: SFace) -> list[Cast]:
    titles = (*MANIFESTS, "simulator/single")
    named = dict(zip(titles, studies(data, MANIFESTS, five_simulated_views=False), strict=True))
    casts = [_cast(title, study, network) for title, study in named.items()]
    single = {title: named[title] for title in MANIFESTS if title.endswith("single.csv")}
    return casts + [_spoilt_cast(how, single, network) for how in SPOILINGS]


def _cast(title: str, study: Study, network: SFace) -> Cast:
    source, enrolments, sightings = title.split("/")[0], {}, []
    for person, captures in with_progress(study.captures.items(), label=f"Describing {title}"):
        real = [embed(network, capture) for capture in captures]
        rendered = embed_rendered(network, most_frontal(captures), real)
        enrolments[f"{source}/{person}"] = Enrolment(real, rendered, relief_of(captures))
    for sample, face in with_progress(study.probes, label="Embedding"):
        relief = ReliefProbe(face) if face and face.fitted_to_depth else None
        embedding = embed(network, face) if face else None
        sightings.append(Sighting(f"{source}/{sample.person}", sample.group, embedding, relief))
    return Cast(title, "simulated" if source == "simulator" else "real", enrolments, sightings)


def _spoilt_cast(how: str, named: dict[str, Study], network: SFace) -> Cast:
    """Enrolment and probe are spoilt alike, which is when strangers look most alike."""
    rng, enrolments, sightings = np.random.default_rng(0), {}, []
    for person, faces in with_progress(list(_some_faces(named, rng)), label=f"Embedding {how} faces"):
        enrolled, *others = (embed(network, _spoilt(face, how, rng)) for face in faces)
        enrolments[person] = Enrolment([enrolled], [], {})
        sightings += [Sighting(person, "", embedding, None) for embedding in others]
    return Cast(how, "spoilt", enrolments, sightings)


def _some_faces(named: dict[str, Study], rng: np.random.Generator) -> Iterator[tuple[str, list[Face]]]:
    for title, study in named.items():
        for person, captures in list(study.captures.items())[:SPOILT_PEOPLE_PER_SET]:
            faces = [probe.face for probe in study.probes if probe.face and probe.sample.person == person]
            chosen = rng.choice(len(faces), SPOILT_PROBES_PER_PERSON, replace=False)
            yield f"{title.split('/')[0]}/{person}", [captures[0], *(faces[index] for index in chosen)]


def _spoilt(face: Face, how: str, rng: np.random.Generator) -> Face:
    colour, lens = face.frame.colour, face.frame.intrinsics
    if how == "blurred":
        colour = cv2.GaussianBlur(colour, (0, 0), rng.uniform(3, 8) * face.px_per_mm)
    elif how == "dark":
        gain = rng.uniform(8, 20) / colour[face.box_px.within(lens.width, lens.height).slices].mean()
        noise = rng.normal(0, max(2, 4 * face.px_per_mm), colour.shape)
        colour = np.clip(gain * colour + noise, 0, 255).astype(np.uint8)
    else:
        head = mean_head()
        covered_px = face.to_pixels(head.points_mm[head.is_face & (head.points_mm[..., 1] > -12)])
        colour = cv2.fillConvexPoly(colour.copy(), cv2.convexHull(covered_px.astype(np.int32)), (170, 200, 220))
    return replace(face, frame=replace(face.frame, colour=colour))
