"""The faces in a set's pictures, found as `enrol` and `identify` find them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from core.enrolment import capture_from
from core.errors import SidelongError
from core.evaluation.samples import Progress, Role, Sample, SampleSet
from core.frame import Frame
from core.gallery import MAX_CAPTURES
from core.head.face import Face, most_frontal
from core.head.finding.finder import FaceFinder
from core.runtime.parallel import in_parallel

MAX_KEPT_PROBES = 2000  # each takes about a megabyte


class FoundProbe(NamedTuple):
    """A probe's picture, and the face that was found in it."""

    sample: Sample
    face: Face | None

    @property
    def yaw_deg(self) -> float | None:
        """The set's label, or failing that our estimate."""
        if self.sample.yaw_deg is None and self.face is not None:
            return self.face.pose.yaw_deg
        return self.sample.yaw_deg


@dataclass
class Study:
    """The captures and probes of a sample set. Anyone in `people` but not in `captures` failed to enrol.

    `faults` tell of files that could not be used at all, and `refusals` of pictures that enrolment turned down.
    """

    title: str
    simulated: bool
    people: list[str]
    captures: dict[str, list[Face]] = field(default_factory=dict)
    to_probe: list[Sample] = field(default_factory=list)
    probes: list[FoundProbe] = field(default_factory=list)
    faults: dict[Sample, str] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)

    @property
    def known_probes(self) -> list[FoundProbe]:
        """The probes of people who were meant to be enrolled, as opposed to strangers."""
        people = set(self.people)
        return [probe for probe in self.probes if probe.sample.person in people]

    @property
    def has_strangers(self) -> bool:
        return any(sample.role is Role.STRANGER for sample in self.to_probe)

    def find_probes(
        self, finder: FaceFinder, progress: Progress, *, keep: int = MAX_KEPT_PROBES
    ) -> Iterator[FoundProbe]:
        """Finds and yields each probe's face. The head regions of `keep` random ones are stored in `probes`."""
        kept = set(random.Random(0).sample(self.to_probe, min(keep, len(self.to_probe))))

        def face_in(sample: Sample) -> Face | SidelongError | None:
            try:
                return finder.find_main(sample.load())
            except SidelongError as error:
                return error

        faces = in_parallel(face_in, self.to_probe)
        for sample, face in zip(progress(self.to_probe, label="Identifying"), faces, strict=True):
            if isinstance(face, SidelongError):
                self.faults[sample] = _error_message(sample, face)
                face = None
            if sample in kept:
                self.probes.append(FoundProbe(sample, face and face.head_region()))
            yield FoundProbe(sample, face)


def begin_study(sample_set: SampleSet, finder: FaceFinder, progress: Progress) -> Study:
    """Take everyone's captures, and set their other pictures aside as probes."""
    offered = defaultdict[str, list[Sample]](list)
    for sample in sample_set.samples:
        if sample.role in (Role.ENROL, Role.EITHER):
            offered[sample.person].append(sample)
    study = Study(sample_set.title, sample_set.simulated, sorted(offered))
    spent: set[Sample] = set()

    def study_of(person: str) -> tuple[Study, list[Sample]]:
        own = Study(study.title, study.simulated, [person])
        return own, _take_captures(own, person, offered[person], finder)

    studies = in_parallel(study_of, study.people)
    for _, (own, used) in zip(progress(study.people, label="Enrolling"), studies, strict=True):
        study.captures |= own.captures
        study.faults |= own.faults
        study.refusals += own.refusals
        spent.update(used)
    study.to_probe = [sample for sample in sample_set.samples if sample not in spent]
    return study


def _take_captures(study: Study, person: str, samples: list[Sample], finder: FaceFinder) -> list[Sample]:
    """Enrols one person in the study. Returns the samples that this used up, which cannot be probes."""
    meant = [sample for sample in samples if sample.role is Role.ENROL]
    if len(meant) > MAX_CAPTURES:
        study.refusals.append(f"{person} has {len(meant):,} pictures to enrol; a person may have {MAX_CAPTURES}.")
        return meant
    captures, refusals = {}, []
    for sample, frame in _readable(study, meant or samples):
        try:
            captures[sample] = capture_from(finder, frame)[0]
        except SidelongError as error:
            refusals.append(_error_message(sample, error))
        if captures and not meant:
            best = most_frontal(captures.values())
            captures = {each: face for each, face in captures.items() if face is best}
    if meant or not captures:
        study.refusals += refusals
    if captures:
        study.captures[person] = sorted(captures.values(), key=lambda face: face.off_frontal_deg)
    return meant or list(captures)


def _readable(study: Study, samples: list[Sample]) -> Iterator[tuple[Sample, Frame]]:
    for sample in samples:
        try:
            yield sample, sample.load()
        except SidelongError as error:
            study.faults[sample] = _error_message(sample, error)


def _error_message(sample: Sample, error: SidelongError) -> str:
    return str(error) if sample.label in str(error) else f"{sample.label}: {error}"
