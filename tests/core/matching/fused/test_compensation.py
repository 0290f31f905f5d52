from types import SimpleNamespace

import numpy as np
import pytest

from core.matching.fused.compensation import Compensation, steepness
from core.matching.fused.embedding import unit
from core.matching.protocol import Example

LENGTH = 32
SIDE, TILT = np.eye(LENGTH)[:2]


def made_up_embedding(identity, yaw_deg, tilt_deg):
    """Turning shortens it from 12 to 8 and moves it one way. Tilting a turned face moves it another.

    A steep tilt shortens a frontal one too.
    """
    turned = yaw_deg / 90
    return (12 - 4 * turned - 3 * steepness(np.array([yaw_deg, tilt_deg]))) * unit(
        identity + 0.5 * turned * SIDE + turned * tilt_deg / 60 * TILT
    )


def made_up_person(rng):
    identity = unit(rng.normal(size=LENGTH))

    def probe(pose_deg):
        embedding = made_up_embedding(identity, *pose_deg) + rng.normal(0, 0.2, LENGTH)
        return SimpleNamespace(crops=SimpleNamespace(embedding=lambda _: embedding, pose_deg=pose_deg))

    template = {"embeddings": identity[None], "poses": np.zeros((1, 2)), "rendered": identity}
    return Example(template, [probe(rng.uniform((0, -50), (90, 50))) for _ in range(6)])


@pytest.fixture(scope="module")
def fitted():
    rng = np.random.default_rng(0)
    return Compensation.fitted([made_up_person(rng) for _ in range(400)])


@pytest.mark.parametrize("pose_deg", [(0, 0), (0, 45), (10, -35), (85, 0), (85, 30), (85, -30)])
def test_strangers_in_one_pose_share_nothing_and_are_of_usual_clarity(fitted, pose_deg):
    identities = unit(np.random.default_rng(1).normal(size=(300, LENGTH)))
    embeddings = np.array([made_up_embedding(each, *pose_deg) for each in identities])
    assert np.linalg.norm(fitted.identities(embeddings, np.array(pose_deg)).mean(axis=0)) < 0.15
    assert fitted.clarity(embeddings[0], np.array(pose_deg)) == pytest.approx(1, abs=0.02)
    assert fitted.clarity(1.2 * embeddings[0], np.array(pose_deg)) == pytest.approx(1.2, abs=0.03)
