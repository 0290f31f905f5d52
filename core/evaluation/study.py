"""The faces in a set's pictures, found as `enrol` and `identify` find them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from core.enrolment import capture_from
from core.errors import SidelongError
from core.evaluation.samples import Progress, Role, Sample, SampleSet
from core.head.face import Face
from core.recogniser import Recogniser


class Probe(NamedTuple):
    """Without a face, `fault` says why the picture could not be read, or is empty if it shows none."""

    sample: Sample
    face: Face | None
    fault: str = ""

    @property
    def yaw_deg(self) -> float | None:
        """The set's label, or failing that our estimate."""
        if self.sample.yaw_deg is None and self.face is not None:
            return self.face.pose.yaw_deg
        return self.sample.yaw_deg


@dataclass
class Study:
    """`people` are all who were meant to be enrolled, in order. Those without `captures` failed to."""

    people: list[str]
    captures: dict[str, list[Face]] = field(default_factory=dict)
    refusals: list[str] = field(default_factory=list)
    to_probe: list[Sample] = field(default_factory=list)
    probes: list[Probe] = field(default_factory=list)

    @property
    def known_probes(self) -> list[Probe]:
        """Those of people who were meant to be enrolled. Anyone else is only ever a stranger."""
        people = set(self.people)
        return [probe for probe in self.probes if probe.sample.person in people]

    def look(self, recogniser: Recogniser, progress: Progress) -> Iterator[Probe]:
        """Each probe in its whole frame. Only its head region is kept, in `probes`."""
        for sample in progress(self.to_probe, label="Identifying"):
            try:
                face = next(iter(recogniser.find(sample.load())), None)
            except SidelongError as error:
                probe = Probe(sample, None, _about(sample, error))
            else:
                probe = Probe(sample, face)
            self.probes.append(probe._replace(face=probe.face and probe.face.head_region()))
            yield probe


def begin_study(sample_set: SampleSet, recogniser: Recogniser, progress: Progress) -> Study:
    """Take everyone's captures, and set their other pictures aside as probes."""
    offered = defaultdict[str, list[Sample]](list)
    for sample in sample_set.samples:
        if sample.role is not Role.PROBE:
            offered[sample.person].append(sample)
    study = Study(sorted(offered))
    spent: set[Sample] = set()
    for person in progress(study.people, label="Enrolling"):
        spent.update(_take_captures(study, person, offered[person], recogniser))
    study.to_probe = [sample for sample in sample_set.samples if sample not in spent]
    return study


def _take_captures(study: Study, person: str, samples: list[Sample], recogniser: Recogniser) -> list[Sample]:
    """Returns the samples that cannot be probes any more."""
    meant = [sample for sample in samples if sample.role is Role.ENROL]
    captures, refusals = {}, []
    for sample in meant or samples:
        try:
            captures[sample] = capture_from(recogniser, sample.load())[0]
        except SidelongError as error:
            refusals.append(_about(sample, error))
    if captures and not meant:
        frontal = min(captures, key=lambda sample: _off_frontal(captures[sample]))
        meant, captures, refusals = [frontal], {frontal: captures[frontal]}, []
    study.refusals += refusals
    if captures:
        study.captures[person] = sorted(captures.values(), key=lambda face: abs(face.pose.yaw_deg))
    return meant


def _off_frontal(face: Face) -> float:
    return face.pose.yaw_deg**2 + face.pose.pitch_deg**2


def _about(sample: Sample, error: SidelongError) -> str:
    return str(error) if sample.label in str(error) else f"{sample.label}: {error}"
