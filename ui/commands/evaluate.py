"""`sidelong evaluate`."""

import math
import re
import tempfile
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from core.errors import SidelongError
from core.matching.registry import Variant, runnable_methods
from core.settings import RANGES, Settings
from ui.commands.console.options import json_option, methods_option, preset_option, replace_option
from ui.commands.console.prompts import confirm_replacing
from ui.commands.console.terminal import logged_progress, say, say_json, warn

if TYPE_CHECKING:
    from core.evaluation.metrics import Figures
    from core.evaluation.run import Evaluation
    from core.evaluation.samples import SampleSet

SIMULATOR = re.compile(r"simulator(?::(.*))?", re.IGNORECASE)
SIMULATED_PEOPLE = 52  # as many as the rendering paper had
MAX_SIMULATED_PEOPLE = 1000
FIGURES = ("rank1", "named", "missed", "false", "wrong")
ERRORS = {"false": "Most false matches", "missed": "Most misses"}


@click.command()
@click.argument("manifest")
@methods_option(help="May be repeated. Default: cov+lbp, p2ca and, with the model files, fused.")
@preset_option
@click.option(
    "--false-match-rate",
    type=click.FloatRange(*RANGES["false_match_rate"]),
    default=Settings.false_match_rate,
    show_default=True,
    help="The operating point.",
)
@click.option("--experiments/--no-experiments", default=True, help="Repeat the experiments of the methods' papers.")
@click.option("--five-views", is_flag=True, help="Enrol simulated people from 0°, ±45° and ±90°, not from the front.")
@click.option("--out", type=Path, metavar="DIR", help="Default: a new folder here, evaluation-DATE-TIME.")
@click.option("--faces", is_flag=True, help="Put the pictures that went wrong into the report.")
@replace_option
@json_option
def evaluate(
    manifest: str,
    methods: tuple[str, ...],
    preset: str | None,
    false_match_rate: float,
    experiments: bool,
    five_views: bool,
    out: Path | None,
    faces: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Measure accuracy on your own people, in a temporary gallery.

    MANIFEST is a CSV (name, file and perhaps role, group, yaw, lighting), a folder with a folder for each person, or
    simulator[:PEOPLE]. Without roles, each person's most frontal picture is enrolled and the others are probes.
    Writes an HTML report, the figures as JSON and each probe's scores. Carries on past a bad row or an unreadable
    file, and then exits with 1.
    """
    from core.evaluation import report, run

    if math.isnan(false_match_rate):  # which passes click's range
        raise click.BadParameter("nan is not a rate.", param_hint="--false-match-rate")
    preset = preset or Settings.preset
    names = dict.fromkeys(methods or (each.name for each in runnable_methods(preset) if each.evaluated_by_default))
    variants = [Variant.named(name, preset) for name in names]
    sample_set = _samples_named(manifest, five_views=five_views)
    out = out or Path(f"evaluation-{datetime.now():%Y%m%d-%H%M%S}")
    _require_writable(out)
    confirm_replacing(*(out / name for name in report.FILES), yes=yes)
    evaluation, attempts, *_ = run.evaluate(
        sample_set,
        variants=variants,
        false_match_rate=false_match_rate,
        experiments=experiments,
        progress=logged_progress,
    )
    report.write_results(evaluation, attempts, out, faces=faces)
    for message in *evaluation.faults, *evaluation.refusals:
        warn(f"Not used: {message}")
    warn(*evaluation.notes)
    if as_json:
        say_json(asdict(evaluation))
    else:
        _say_summary(evaluation)
    warn(f"The report is {out / report.REPORT_FILE}")
    click.get_current_context().exit(int(bool(evaluation.faults)))


def _samples_named(manifest: str, *, five_views: bool) -> "SampleSet":
    from sensors.samples import listed_samples, simulated_samples

    if simulator := SIMULATOR.fullmatch(manifest):
        people = click.IntRange(1, MAX_SIMULATED_PEOPLE)(simulator[1] or SIMULATED_PEOPLE)
        return simulated_samples(range(people), five_views=five_views)
    if five_views:
        raise click.UsageError("--five-views goes with the simulator. A manifest's role column says what to enrol.")
    return listed_samples(Path(manifest))


def _require_writable(folder: Path) -> None:
    """Raises now, before minutes of work, if the folder could not be written to. It creates nothing."""
    try:
        tempfile.TemporaryFile(dir=next(path for path in (folder, *folder.parents) if path.exists())).close()
    except OSError as error:
        raise SidelongError(f"Cannot write into {folder}: {error.strerror}.") from error


def _say_summary(evaluation: "Evaluation") -> None:
    say(f"{evaluation.title}: {evaluation.people} people, {evaluation.probes} probes. Per cent (95% interval).")
    say(f"{'method':9}{'preset':7}" + "".join(f"{figure:>20}" for figure in FIGURES))
    for method, result in evaluation.methods.items():
        say(f"{method:9}{result.preset:7}{_cells(result.metrics.overall)}")
        for group, figures in result.metrics.by_group.items():
            say(f"  {group:14}{_cells(figures)}")
        for error, group in result.metrics.worst_groups.items():
            say(f"  {ERRORS[error]}: {group}")


def _cells(figures: "Figures") -> str:
    rates = (getattr(figures, figure) for figure in FIGURES)
    cells = (f"{rate.percent:.1f} ({rate.low:.1f}-{rate.high:.1f})" if rate else "-" for rate in rates)
    return "".join(f"{cell:>20}" for cell in cells)
