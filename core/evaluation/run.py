"""One evaluation from start to end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.errors import SidelongError
from core.evaluation.metrics import Metrics, measure
from core.evaluation.papers.p2ca import p2ca_experiments
from core.evaluation.papers.rendering import rendering_experiments
from core.evaluation.papers.table import ResultTable
from core.evaluation.rates import Rate, rate
from core.evaluation.samples import Progress, SampleSet
from core.evaluation.study import MAX_KEPT_PROBES, Study, begin_study
from core.evaluation.trial import Attempt, Trial
from core.head.finding.finder import FaceFinder
from core.matching.calibration import threshold_for
from core.matching.registry import Variant
from core.models.files import model_paths

# Each paper's experiments are run with the method that comes from it.
PAPERS = {"cov+lbp": ("The rendering paper", rendering_experiments), "p2ca": ("The P²CA paper", p2ca_experiments)}


@dataclass(frozen=True)
class MethodResult:
    preset: str
    tuned_on: str
    threshold: float
    metrics: Metrics


@dataclass(frozen=True)
class Evaluation:
    """An evaluation's results. `faults` are bad rows and files; `refusals` are pictures that enrolment refused."""

    title: str
    simulated: bool
    has_strangers: bool  # True if the set lists its own strangers; otherwise each half was tried against the other
    has_models: bool
    false_match_rate: float
    people: int
    probes: int
    failed_to_enrol: Rate | None
    failed_to_find: Rate | None
    without_depth: int  # faces, enrolled or probed, that have the mean head's shape
    faults: list[str]
    refusals: list[str]
    notes: list[str]  # what a reader must know to read the figures rightly
    methods: dict[str, MethodResult]
    experiments: dict[str, list[ResultTable]]  # by paper

    @property
    def depth_warning(self) -> str:
        if not self.without_depth:
            return ""
        return (
            f"{self.without_depth:,} of these pictures have no depth, so the mean head stands in for their shape. "
            "The rendering paper's figures are for measured shapes."
        )


class Run(NamedTuple):
    """An evaluation's figures, with each method's attempts and the galleries that they were made on."""

    evaluation: Evaluation
    attempts: dict[str, list[Attempt]]
    study: Study
    trials: dict[str, Trial]


def evaluate(
    sample_set: SampleSet,
    *,
    variants: Sequence[Variant],
    false_match_rate: float,
    experiments: bool,
    progress: Progress,
) -> Run:
    """Try every probe with every method. A paper's experiments are run if its method is among `variants`."""
    models, threshold = model_paths(), threshold_for(false_match_rate)
    finder = FaceFinder.using(models)
    study = begin_study(sample_set, finder, progress)
    _require_work(study, sample_set)
    trials = {variant.method.name: Trial(study, variant, threshold, progress) for variant in variants}
    attempts: dict[str, list[Attempt]] = {method: [] for method in trials}
    faceless, without_depth = [], sum(not face.fitted_to_depth for some in study.captures.values() for face in some)
    for found in study.find_probes(finder, progress, keep=MAX_KEPT_PROBES if experiments else 0):
        faceless.append((found.sample.person, found.face is None))
        without_depth += found.face is not None and not found.face.fitted_to_depth
        for method, trial in trials.items():
            attempt = trial.attempt(found)
            # A file that was not read shows nothing of how strangers are turned away.
            attempts[method].append(attempt._replace(stranger=None) if found.sample in study.faults else attempt)
    papers = [PAPERS[method] for method in PAPERS if method in trials and study.known_probes]
    evaluation = Evaluation(
        title=sample_set.title,
        simulated=sample_set.simulated,
        has_strangers=study.has_strangers,
        has_models=models is not None,
        false_match_rate=false_match_rate,
        people=len(study.people),
        probes=len(study.to_probe),
        failed_to_enrol=rate((person, person not in study.captures) for person in study.people),
        failed_to_find=rate(faceless),
        without_depth=without_depth,
        faults=[*sample_set.faults, *study.faults.values()],
        refusals=study.refusals,
        notes=sample_set.notes + (["A member's file that cannot be read counts as a miss."] if study.faults else []),
        methods={
            method: MethodResult(
                variant.preset, _calibration_note(trial), threshold, measure(attempts[method], len(study.captures))
            )
            for variant, (method, trial) in zip(variants, trials.items(), strict=True)
        },
        experiments={title: run(study, progress) for title, run in papers},
    )
    return Run(evaluation, attempts, study, trials)


def _require_work(study: Study, sample_set: SampleSet) -> None:
    if not study.captures:
        cause = next(iter([*study.faults.values(), *study.refusals, *sample_set.faults]), "No row has the role enrol.")
        raise SidelongError(f"Nobody in {sample_set.title} could be enrolled. {cause}")
    if not study.to_probe:
        raise SidelongError(f"{sample_set.title} has no probes. Each person needs a picture to enrol and one more.")


def _calibration_note(trial: Trial) -> str:
    if trial.calibration is None:
        return "It has no calibration, so it names nobody."
    return f"Its scores were calibrated on {trial.calibration.fitted_on}. Figures on those people are optimistic."
