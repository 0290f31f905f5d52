"""Sets of people to evaluate on: from a manifest, a folder of people, or the simulator."""

import hashlib
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from core.errors import SidelongError
from core.evaluation.samples import Role, Sample, SampleSet
from core.frame import Frame
from core.matching.p2ca.lookup import POSES_DEG
from core.runtime.inputs import opened
from sensors.files import read_frame, read_manifest
from sensors.files.manifest import Row
from sensors.files.pictures import MAX_FILE_MB
from sensors.simulator import Lighting, SimulatedPerson, still

ROLES = {
    "enrol": Role.ENROL,
    "enroll": Role.ENROL,
    "gallery": Role.ENROL,
    "probe": Role.PROBE,
    "stranger": Role.STRANGER,
    "": Role.EITHER,
}
NO_NUMBER = "", "na"  # R writes NA
MAX_NAMED = 5
FIVE_VIEWS_DEG = (0, -45, 45, -90, 90)

# Nobody stands the same way twice.
WOBBLE_DEG = 4.0
DISTANCES_MM = (600.0, 900.0)


def listed_samples(path: Path) -> SampleSet:
    """A CSV may say each row's `role`, `group`, `yaw` and `lighting`. A file is used once, in its first row."""
    manifest = read_manifest(path)
    samples: dict[Path, Sample] = {}
    faults = list(manifest.faults)
    spellings: dict[str, str] = {}
    for row in manifest.rows:
        person = row.name if row.ref is None else f"{row.name} ({row.ref})"
        person = spellings.setdefault(person.casefold(), person)
        try:
            if (file := Path(os.path.normpath(row.file))) in samples:
                raise SidelongError("it is listed more than once, and only its first row counts.")
            samples[file] = _sample_of(row, person, path if path.is_dir() else path.parent)
        except SidelongError as error:
            faults.append(f"{row.file}: {error}")
    members = {sample.person for sample in samples.values() if sample.role in (Role.ENROL, Role.EITHER)}
    for file, sample in list(samples.items()):
        if sample.role is Role.STRANGER and sample.person in members:
            faults.append(f"{file}: {sample.person} is enrolled by another row, and so cannot be a stranger.")
            del samples[file]
    title = path.resolve().name if path.is_dir() else "/".join(path.resolve().parts[-2:])
    unenrolled = sorted({sample.person for sample in samples.values() if sample.role is Role.PROBE} - members)
    notes = [*_likely_slips(manifest.rows, unenrolled), *_copies_note(samples)]
    return SampleSet(title, list(samples.values()), faults=faults, notes=notes)


def _copies_note(samples: Mapping[Path, Sample]) -> Iterator[str]:
    firsts: dict[bytes, Sample] = {}
    copies = []
    for file, sample in samples.items():
        with suppress(SidelongError), opened(file, max_mb=MAX_FILE_MB) as picture:
            if (first := firsts.setdefault(hashlib.sha256(picture.read()).digest(), sample)) is not sample:
                copies.append(f"{sample.label} of {first.label}")
    if copies:
        yield f"Copies of one picture distort the figures. There are {len(copies):,}, such as {copies[0]}."


def _likely_slips(rows: list[Row], unenrolled: list[str]) -> Iterator[str]:
    if unenrolled:
        who = ", ".join(unenrolled[:MAX_NAMED]) + (" and others" if unenrolled[MAX_NAMED:] else "")
        yield f"No enrol row has the name and ref of {who}, so their probes count as strangers'."
    with_roles = {heading for row in rows for heading, cell in row.extra.items() if cell.casefold() == "probe"}
    if with_roles and "role" not in with_roles:
        yield f'The column "{min(with_roles)}" is not read. If it holds the roles, head it "role".'


def _sample_of(row: Row, person: str, folder: Path) -> Sample:
    role, group, yaw, lighting = (row.extra.get(name, "").strip() for name in ("role", "group", "yaw", "lighting"))
    if role.casefold() not in ROLES:
        raise SidelongError(f'the role "{role}" is not enrol, probe or stranger.')
    label = row.file.relative_to(folder) if row.file.is_relative_to(folder) else row.file
    load, yaw_deg = partial(read_frame, row.file), None if yaw.casefold() in NO_NUMBER else _degrees(yaw)
    return Sample(str(label), person, ROLES[role.casefold()], load, group, yaw_deg, lighting)


def _degrees(cell: str) -> float:
    try:
        angle = float(cell.removesuffix("°").replace("−", "-").replace(",", "."))
    except ValueError:
        angle = math.nan
    if not abs(angle) <= 180:
        raise SidelongError(f'the yaw "{cell}" is not a number of degrees from -180 to 180.')
    return angle


def simulated_samples(seeds: Iterable[int], *, five_views: bool, lightings: Iterable[Lighting] = Lighting) -> SampleSet:
    """Enrolled under natural light; probed in the P²CA paper's nine poses, which hold the other paper's six."""
    samples: list[Sample] = []
    for person in map(SimulatedPerson, seeds):
        for yaw_deg in FIVE_VIEWS_DEG if five_views else FIVE_VIEWS_DEG[:1]:
            samples.append(_simulated(person, Role.ENROL, yaw_deg, Lighting.NATURAL, len(samples)))
        for lighting, yaw_deg in product(lightings, POSES_DEG):
            samples.append(_simulated(person, Role.PROBE, yaw_deg, lighting, len(samples)))
    return SampleSet("the simulator, five views" if five_views else "the simulator", samples, simulated=True)


def _simulated(person: SimulatedPerson, role: Role, yaw_deg: int, lighting: Lighting, seed: int) -> Sample:
    label = f"{person.name}, {role.value} at {yaw_deg}°, {lighting.value}"
    load = partial(_shot, person, yaw_deg, lighting, seed)
    return Sample(label, person.name, role, load, str(abs(yaw_deg)), yaw_deg, lighting.value)


def _shot(person: SimulatedPerson, yaw_deg: int, lighting: Lighting, seed: int) -> Frame:
    rng = np.random.default_rng(seed)
    pitch_deg, roll_deg = rng.normal(0, WOBBLE_DEG, 2)
    distance_mm = rng.uniform(*DISTANCES_MM)
    return still(person, yaw_deg, pitch_deg, roll_deg, distance_mm=distance_mm, lighting=lighting, seed=seed)[0]
