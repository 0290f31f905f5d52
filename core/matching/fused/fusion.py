"""One deviate for each person, from the embedding and, where there is depth, the relief."""

import numpy as np

from core.frame import Array
from core.matching.fused.embedding import Embedding
from core.matching.fused.index import Index
from core.matching.fused.relief import ReliefProbe, has_relief
from core.matching.fused.strangers import StrangerModel, crowding
from core.matching.patches.strangers import standing_for

SHORTLIST = 4
DECISIVE_DEVIATE = 6.5  # a lead that no relief would overturn, in any gallery; it is then left unread
RELIEF_WEIGHT = 0.3
RELIEF_WEIGHT_PER_DRAWN = 4.0  # the less of a face the network can see, the more its shape must say
CORRELATION = 0.25  # of a stranger's two deviates: it is at its highest from the front


def fused_deviates(index: Index, strangers: StrangerModel, embedding: Embedding, relief: ReliefProbe | None) -> Array:
    """In the order of `index.people`; standard normal for a stranger."""
    likeness = index.likeness(embedding)
    deviates = strangers.deviates(likeness)
    deviates /= crowding(deviates)
    if relief is None or deviates.max() > DECISIVE_DEVIATE:
        return deviates
    order = np.argsort(-deviates)
    cohort = np.zeros(len(order))
    cohort[order] = standing_for(len(order), SHORTLIST)
    templates = {row: index.templates[index.people[row]] for row in np.flatnonzero(cohort)}
    rows = np.array([row for row, template in templates.items() if has_relief(template)], int)
    if not len(rows):
        return deviates
    second = relief.deviates({index.people[row]: templates[row] for row in rows}, cohort[rows])
    weights = (RELIEF_WEIGHT + RELIEF_WEIGHT_PER_DRAWN * likeness.drawn[rows]) * np.isfinite(second)
    spreads = np.sqrt(1 + weights**2 + 2 * CORRELATION * weights)
    deviates[rows] = (deviates[rows] + weights * np.nan_to_num(second)) / spreads
    return deviates
