"""Where the head is in each picture that the pose network learns from. All labels are made by models."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.evaluation.metrics import grouped
from core.evaluation.samples import Role
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.head.pose.placement import Placement
from core.matching.fused.alignment import levelled_crop
from core.matching.fused.embedding import unit
from core.matching.networks.description import network_in_force
from core.matching.networks.embedder import embedder_for
from core.models.files import model_paths
from core.runtime.parallel import in_parallel
from sensors.samples import listed_samples
from sensors.simulator import Lighting, still

# Of CFP and LFW only the strangers are taken, and nobody of FRMDB, so that the other-day figures are for unseen people.
SETS = {"cfp": [Role.STRANGER], "lfw": [Role.STRANGER], "london": Role, "pointing04": Role, "rap3df": Role}
SIMULATED_SEEDS, POSES_EACH = range(3000, 3080), 10
MIN_PROFILE_DEG = 62.0  # for a picture that its set calls a profile
SEARCH_SPREADS = np.array([6.0, 6.0, 7.0, 8.0])  # as for `Placement.moved`
SEARCH_ROUNDS = (24, 1.0), (16, 0.6)  # crops, and their share of those spreads
TEMPERATURE = 0.04  # in cosine: well over the noise of one crop, so that the mean is over several


class Labelled(NamedTuple):
    source: str
    person: str
    face: Face
    placement: Placement


def real_faces(data):
    finder, labelled = FaceFinder.using(model_paths()), []
    for name, roles in SETS.items():
        samples = [each for each in listed_samples(data / name / "single.csv").samples if each.role in roles]
        labelled += filter(None, in_parallel(lambda sample, name=name: _labelled(finder, name, sample), samples))
    people = grouped(labelled, lambda each: (each.source, each.person))
    return [each for own in in_parallel(_best_recognised, people.values()) for each in own]


def simulated_faces():
    """These alone have true poses, and they show a profile from above and below."""
    rng = np.random.default_rng(0)
    for seed in np.repeat(SIMULATED_SEEDS, POSES_EACH).tolist():
        angles_deg = rng.uniform(-100, 100), *rng.uniform(-35, 35, 2)
        frame, pose = still(seed, *angles_deg, lighting=rng.choice(list(Lighting)), seed=seed)
        face = Face(frame, pose, fitted_to_depth=True)
        yield Labelled("simulated", str(seed), face, Placement.of(face))


def _labelled(finder, source, sample):
    """By the network in force, with the angles from depth where there is any."""
    frame = sample.load()
    faces = finder.find(replace(frame, depth_mm=None), main_only=True)
    if not faces:
        return None
    face = faces[0]
    placement = Placement.of(face)
    if frame.depth_mm is not None and (measured := finder.find(frame)[0]).fitted_to_depth:
        placement = Placement(*placement[:2], *Placement.of(measured)[2:])
    if sample.group == "profile":
        placement = placement._replace(yaw_deg=np.copysign(max(abs(placement.yaw_deg), MIN_PROFILE_DEG), placement[2]))
    return Labelled(source, sample.person, face, placement)


def _best_recognised(own):
    """Each placement moved to where the face looks most like the person's other, frontal pictures to SFace.

    That is what lets a refitted network do better than the one that gave it its labels.
    """
    embedder, rng = embedder_for(network_in_force()), np.random.default_rng(0)

    def embeddings(each, placements):
        crops = (levelled_crop(each.face.frame.colour, placement) for placement in placements)
        return unit(np.array([embedder(crop[:, :: (-1) ** turn].copy()) for turn, crop in enumerate(crops)]))

    if len(own) == 1:
        return own
    fronts = [embeddings(each, [each.placement] * 2).sum(axis=0) * (abs(each.placement.yaw_deg) < 50) for each in own]
    moved = []
    for each, front in zip(own, fronts, strict=True):
        others, best = unit(sum(fronts) - front), np.zeros(4)
        for count, share in SEARCH_ROUNDS:
            steps = rng.normal(0, share * SEARCH_SPREADS, (count // 2, 4))
            tried = best + np.vstack([steps, -steps])
            weights = np.exp(embeddings(each, [each.placement.moved(*step) for step in tried]) @ others / TEMPERATURE)
            best = weights @ tried / weights.sum()
        moved.append(each._replace(placement=each.placement.moved(*best)))
    return moved
