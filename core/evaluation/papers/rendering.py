"""The three tables of the rendering paper (section 3.2), always with its own settings."""

from core.evaluation.metrics import NO_YAW, grouped
from core.evaluation.papers.table import Hits, ResultTable, accuracies
from core.evaluation.samples import Progress
from core.evaluation.study import FoundProbe, Study
from core.matching.p2ca.lookup import pose_class
from core.matching.patches import PatchMatcher, PatchParameters

TO_FRONT, LIMITED, DENSE = "LBP, probe to front", "LBP, gallery to limited poses", "LBP, gallery to dense poses"
COVARIANCE, BOTH = "Covariance, dense poses", "Both (Eq. 6), dense poses"

PUBLISHED_POSES = ("30°", "60°", "90°")
PUBLISHED = {
    TO_FRONT: (75.0, 59.3, 35.4),
    LIMITED: (76.9, 71.1, 57.6),
    DENSE: (92.3, 73.0, 65.3),
    COVARIANCE: (92.3, 76.9, 69.2),
    BOTH: (94.2, 84.6, 75.0),
}
TABLES = {
    "Table 1: which way to rotate": (TO_FRONT, LIMITED),
    "Table 2: how dense the views": (LIMITED, DENSE),
    "Table 3: which descriptor": (DENSE, COVARIANCE, BOTH),
}
NOTE = "Rank-1 by the probe's turn to either side, with the paper's own settings."


def rendering_experiments(study: Study, progress: Progress) -> list[ResultTable]:
    """Run the three tables on the probes under the set's first lighting, as the paper has only one."""
    known = study.known_probes
    probes = [probe for probe in known if probe.sample.lighting == known[0].sample.lighting]
    poses_deg = {pose_class(probe.yaw_deg) for probe in probes if probe.yaw_deg is not None} or {0}
    variants = {
        TO_FRONT: PatchParameters("lbp", view_yaws_deg=(0,), probe_to_front=True),
        LIMITED: PatchParameters("lbp", view_yaws_deg=tuple(sorted(poses_deg)), nearest_view_only=True),
        DENSE: PatchParameters("lbp"),
        COVARIANCE: PatchParameters("cov"),
        BOTH: PatchParameters("cov+lbp"),
    }
    describer = PatchMatcher(PatchParameters())
    templates = {person: describer.describe(captures) for person, captures in study.captures.items()}
    cells = {}
    for row, parameters in variants.items():
        matcher = PatchMatcher(parameters)
        matcher.update(templates)
        hits = [(probe, _is_first(matcher, probe)) for probe in progress(probes, label=row)]
        cells[row] = accuracies(_by_turn(hits), hits)
    published = {row: dict(zip(PUBLISHED_POSES, figures, strict=True)) for row, figures in PUBLISHED.items()}
    return [
        ResultTable(title, NOTE, {row: cells[row] for row in rows}, {row: published[row] for row in rows})
        for title, rows in TABLES.items()
    ]


def _is_first(matcher: PatchMatcher, probe: FoundProbe) -> bool:
    if probe.face is None:
        return False
    (likeness,) = matcher.compare(matcher.observe(probe.face))
    return bool(likeness.people) and likeness.people[int(likeness.values.argmax())] == probe.sample.person


def _by_turn(hits: Hits) -> dict[str, Hits]:
    turns = grouped(hits, lambda hit: NO_YAW if hit[0].yaw_deg is None else f"{pose_class(abs(hit[0].yaw_deg))}°")
    return {turn: turns[turn] for turn in sorted(turns)}
