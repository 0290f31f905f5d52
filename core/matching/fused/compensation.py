"""Removes from an embedding what its pose adds to everyone's, and measures how clearly the network saw the face."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from core.frame import Array
from core.matching.fused.embedding import PROBE_CROPS, Crops, unit
from core.matching.protocol import Example
from core.runtime.parallel import in_parallel

KNOT_YAWS_DEG = (0.0, 45.0, 75.0, 95.0)
SIDE_YAW_DEG = 40.0  # about halfway between a person's front and side vectors
USUAL_TILT_DEG, STEEP_TILT_DEG = 20.0, 45.0
LEVELLED_YAWS_DEG = 30.0, 60.0  # over these, `levelled_crop` comes to take most of a tilt out
PRIOR_PICTURES = 5.0  # a mean is drawn towards 0 as if by this many, for a set that lacks a pose
# Measured on people left out of the fit: more or less of either loses profiles.
WHITENING = 0.5
TRAITS = 8
# Few real faces reach past the first along `drawn`, and most simulated ones the second.
REAL_REACH, DRAWN_REACH = 0.2, 0.4


class Compensation(NamedTuple):
    """Statistics over many people; nobody's own embedding is among them.

    A pose is the size of the yaw, and the tilt. `pose_means` are the mean unit embeddings at `KNOT_YAWS_DEG`, followed
    by what a tilt adds to a side view's. `lengths` are the mean lengths at those yaws, followed by what a steep tilt
    takes off. `rendered_mean` has the mean of each kind of rendering. `whitening` damps the directions in which one
    person's pictures differ. `traits` are the directions in which whole groups of people agree, and `drawn` the one in
    which all simulated faces do.
    `spread` is the standard deviation of two people's cosine.
    """

    pose_means: Array
    lengths: Array
    rendered_mean: Array
    whitening: Array
    traits: Array
    drawn: Array
    spread: Array

    @classmethod
    def neutral(cls, length: int) -> Self:
        """For a network that has no calibration yet. No embedding counts as short."""
        means, lengths = np.zeros((len(KNOT_YAWS_DEG) + 1, length)), np.append(np.full(len(KNOT_YAWS_DEG), 1e-3), 0)
        zero = np.zeros(length)
        return cls(means, lengths, zero, np.eye(length), np.zeros((0, length)), zero, np.array(length**-0.5))

    @classmethod
    def fitted(cls, examples: Sequence[Example]) -> Self:
        rows = [(number, *row) for number, own in enumerate(in_parallel(_embeddings_in, examples)) for row in own]
        people, embeddings, poses_deg = (np.array(column) for column in zip(*rows, strict=True))
        clean, terms = np.array([not example.artefact for example in examples])[people], _pose_terms(poses_deg)

        pose_means = _ridge_regression(terms[clean], embeddings[clean])
        centred = unit(embeddings - terms @ pose_means)
        whitening = _whitening(centred[clean], people[clean])
        vectors = unit(centred @ whitening)

        rendered = [each.template["rendered"] for each in examples if each.template and not each.artefact]
        arrays = (
            pose_means,
            _usual_lengths([probe.crops for each in examples if not each.artefact for probe in each.probes]),
            np.mean(rendered, axis=0, dtype=np.float32),
            whitening,
            np.linalg.svd(vectors[clean], full_matrices=False).Vh[:TRAITS],
            unit(vectors[~clean].sum(axis=0)),
            _spread_between_people(vectors[clean], people[clean]),
        )
        return cls(*(np.asarray(array, np.float32) for array in arrays))

    def identities(self, embeddings: Array, poses_deg: Array) -> Array:
        """Unit vectors (..., length) with less in them that is not the person's own."""
        return unit((unit(embeddings) - _pose_terms(poses_deg) @ self.pose_means) @ self.whitening)

    def clarity(self, embeddings: Array, poses_deg: Array) -> Array:
        """Each embedding's length over the usual one in its pose. A covered or degraded face gives a short one."""
        clarities: Array = np.linalg.norm(embeddings, axis=-1) / (_length_terms(poses_deg) @ self.lengths)
        return clarities

    def rendered_identities(self, embeddings: Array) -> Array:
        return unit((embeddings - self.rendered_mean) @ self.whitening)

    def along_traits(self, identity: Array) -> Array:
        """The part of a vector that lies along the traits, and that two people of one kind would share."""
        part: Array = self.traits.T @ (self.traits @ identity)
        return part


def drawn_share(reaches: Array) -> Array:
    """From unit vectors' products with `drawn`: 0 for a real face. The network sees drawn faces clearly."""
    shares: Array = np.interp(reaches, (REAL_REACH, DRAWN_REACH, 1), (0, DRAWN_REACH, 1))
    return shares


def steepness(poses_deg: Array) -> Array:
    """From 0 for a portrait's tilt to 1 for a raised or bowed head. A side view has none, as its crop is levelled."""
    tilted = np.interp(np.abs(poses_deg[..., 1]), (USUAL_TILT_DEG, STEEP_TILT_DEG), (0, 1))
    shares: Array = tilted * np.interp(poses_deg[..., 0], LEVELLED_YAWS_DEG, (1, 0))
    return shares


def _embeddings_in(example: Example) -> list[tuple[Array, Array]]:
    probes = [(unit(probe.crops.embedding(PROBE_CROPS)), probe.crops.pose_deg) for probe in example.probes]
    if example.template is None:
        return probes
    embeddings = unit(example.template["embeddings"].astype(np.float32))
    return [*zip(embeddings, example.template["poses"], strict=True), *probes]


def _pose_terms(poses_deg: Array) -> Array:
    """Each knot's share in a yaw, and then the tilt as far as the face is turned."""
    shares = [np.interp(poses_deg[..., 0], KNOT_YAWS_DEG, knot) for knot in np.eye(len(KNOT_YAWS_DEG))]
    return np.stack([*shares, (1 - shares[0]) * poses_deg[..., 1] / USUAL_TILT_DEG], axis=-1, dtype=np.float32)


def _length_terms(poses_deg: Array) -> Array:
    """Each knot's share in a yaw, and then the tilt's steepness."""
    terms = _pose_terms(poses_deg)
    terms[..., -1] = steepness(poses_deg)
    return terms


def _ridge_regression(terms: Array, values: Array) -> Array:
    return np.linalg.solve(terms.T @ terms + PRIOR_PICTURES * np.eye(terms.shape[1]), terms.T @ values)


def _usual_lengths(faces: Sequence[Crops]) -> Array:
    lengths = np.linalg.norm([each.embedding(PROBE_CROPS) for each in faces], axis=1)
    terms = _length_terms(np.array([each.pose_deg for each in faces]))
    usual = _ridge_regression(terms, lengths - lengths.mean())
    usual[:-1] += lengths.mean()
    return usual


def _spread_between_people(vectors: Array, people: Array) -> Array:
    """The RMS cosine between people, from one vector each, as pairs of one person would raise it."""
    firsts = vectors[np.unique(people, return_index=True)[1]].astype(float)
    spread: Array = np.sqrt((np.square(firsts.T @ firsts).sum() - len(firsts)) / (len(firsts) * (len(firsts) - 1)))
    return spread


def _whitening(vectors: Array, people: Array) -> Array:
    sums = np.zeros((people.max() + 1, vectors.shape[1]))
    np.add.at(sums, people, vectors)
    within = vectors - sums[people] / np.bincount(people)[people, None]
    scatter = within.T @ within
    total = max(np.trace(scatter), 1e-9)  # it is 0 if nobody has two pictures
    variances, axes = np.linalg.eigh(np.eye(len(scatter)) + WHITENING * len(scatter) * scatter / total)
    whitening: Array = axes / np.sqrt(variances) @ axes.T
    return whitening
