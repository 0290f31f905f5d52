"""The compensation and the model of strangers, from some casts."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtri

from core.frame import Array
from core.matching.fused.compensation import FADING, Compensation
from core.matching.fused.embedding import POSES_DEG, Embedding, nearest_pose, unit
from core.matching.fused.index import Index, Likeness
from core.matching.fused.sface import DIMENSIONS
from core.matching.fused.strangers import StrangerModel, conditions_of
from scripts.fused.casts import Cast, Sighting

OFFSET_PRIOR_PICTURES = 20
WITHIN_PERSON_WEIGHT = 0.25
BETWEEN_PEOPLE_WEIGHT = 0.15
DRAWN_PROFILE_DEG = 55.0

GALLERY_SIZES = (1, 3, 10, 30)
STRANGERS_PER_GALLERY = 20
PAIRS_PER_SIZE = 6000
TAIL_SHARE = 0.001  # of pairs of strangers: the rarest likeness that the sets can measure
EXTRAPOLATION_MARGIN = 1.02  # the default threshold lies further out than that


def fit_compensation(casts: Sequence[Cast]) -> Compensation:
    residuals: list[list[Array]] = [[] for _ in POSES_DEG]
    fronts = []
    for cast in casts:
        if cast.kind == "real" and all(len(each.real) == 1 for each in cast.enrolments.values()) and cast.enrolments:
            templates = {person: each.template() for person, each in cast.enrolments.items()}
            vectors = np.array([template["vectors"][0] for template in templates.values()])
            fronts += list(vectors - vectors.mean(axis=0))
            for person, _, embedding, _ in cast.sightings:
                if embedding and person in templates and (pose := nearest_pose(embedding)):
                    vector, gap = templates[person]["vectors"][pose], templates[person]["gaps"][pose]
                    residuals[pose].append(unit(embedding.vector) - (1 - FADING * gap) * vector)
    offsets = np.array([sum(each, np.zeros(DIMENSIONS)) / (len(each) + OFFSET_PRIOR_PICTURES) for each in residuals])
    within = [residual - offset for each, offset in zip(residuals, offsets, strict=True) for residual in each]
    scatter = np.eye(DIMENSIONS) + WITHIN_PERSON_WEIGHT * _scatter(within) + BETWEEN_PEOPLE_WEIGHT * _scatter(fronts)
    variances, axes = np.linalg.eigh(scatter)
    drawn = [view for cast in casts if cast.kind == "simulated" for view in _embeddings(cast)]
    kinds = [[view for view in drawn if (view.pose_deg[0] > DRAWN_PROFILE_DEG) == side] for side in (False, True)]
    usual = _mean([view for cast in casts if cast.kind == "real" for view in _embeddings(cast)])
    poor = [_mean(_embeddings(cast)) for cast in casts if cast.kind == "spoilt"]
    # Each is made square to those before it, so that a usual face has no part along a poor look.
    looks = np.delete(np.linalg.qr(np.transpose([*map(_mean, kinds), usual, *poor]))[0].T, 2, axis=0)
    return Compensation(offsets, axes / np.sqrt(variances) @ axes.T, looks[:2], looks[2:])


def fit_strangers(likenesses: Sequence[Likeness]) -> StrangerModel:
    """The mean by least squares; the spread by quantile regression, so that it is right in the tail."""
    conditions = np.concatenate([conditions_of(each) for each in likenesses]).astype(np.float64)
    cosines = np.concatenate([each.cosines for each in likenesses])
    mean = np.linalg.lstsq(conditions, cosines)[0]
    excess = (cosines - conditions @ mean) / -ndtri(TAIL_SHARE)

    def pinball(log_spread: Array) -> tuple[float, Array]:
        spreads = np.exp(conditions @ log_spread)
        slopes = (1 - (excess > spreads) / TAIL_SHARE) / len(excess)
        return slopes @ (spreads - excess), (slopes * spreads) @ conditions

    start = np.log(0.1) * np.eye(len(mean))[0]
    # A poor or drawn picture never makes a stranger less likely.
    bounds = [(None, None)] + [(0, None)] * (len(mean) - 1)
    log_spread = minimize(pinball, start, jac=True, bounds=bounds).x
    log_spread[0] += np.log(EXTRAPOLATION_MARGIN)
    return StrangerModel(mean.round(4).tolist(), log_spread.round(4).tolist())


def stranger_likenesses(cast: Cast, compensation: Compensation) -> Iterator[Likeness]:
    for size in GALLERY_SIZES:
        for index, strangers in random_galleries(cast, compensation, size, attempts=PAIRS_PER_SIZE // size):
            yield from (index.likeness(each.embedding) for each in strangers if each.embedding)


def random_galleries(
    cast: Cast, compensation: Compensation, size: int, *, attempts: int
) -> Iterator[tuple[Index, list[Sighting]]]:
    """Each with some sightings of people who are not in it. None if the cast is too small."""
    rng = np.random.default_rng(size)
    templates = {person: each.template() for person, each in cast.enrolments.items()}
    for _ in range(attempts // STRANGERS_PER_GALLERY if size < len(templates) else 0):
        index = Index(compensation)
        index.update({person: templates[person] for person in rng.choice(list(templates), size, replace=False)})
        strangers = [each for each in cast.sightings if each.person not in index.templates]
        yield index, [strangers[place] for place in rng.choice(len(strangers), STRANGERS_PER_GALLERY)]


def _embeddings(cast: Cast) -> list[Embedding]:
    return [each.embedding for each in cast.sightings if each.embedding]


def _mean(views: Sequence[Embedding]) -> Array:
    mean: Array = unit(np.array([view.vector for view in views])).mean(axis=0)
    return mean


def _scatter(rows: Sequence[Array]) -> Array:
    """Scaled to the identity's trace."""
    products: Array = np.transpose(rows) @ np.array(rows)
    return products * float(DIMENSIONS / np.trace(products))
