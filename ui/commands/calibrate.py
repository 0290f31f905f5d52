"""`sidelong calibrate`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import click

from core.errors import SidelongError
from core.evaluation.calibrating import calibrate as fit
from core.evaluation.calibrating import require_enough
from core.evaluation.samples import Role, SampleSet
from core.evaluation.study import Study, begin_study
from core.head.finding.finder import FaceFinder
from core.matching.calibration_files import calibration_file, file_name, packed_calibration, site_folder
from core.matching.networks.description import site_network
from core.matching.registry import METHODS, Variant
from core.models.files import model_paths
from core.runtime.memory import share_one_heap
from core.runtime.outputs import write_output
from core.runtime.private_files import write_private_file
from sensors.samples import listed_samples, simulated_samples
from sensors.simulator import Lighting
from ui.commands.console.options import methods_option
from ui.commands.console.prompts import confirm, confirm_replacing
from ui.commands.console.terminal import logged_progress, say, warn

SIMULATED_SEEDS = range(1000, 1030)  # none of those whom `sidelong evaluate simulator` takes
MAX_PROBES = 4000  # from each manifest, drawn at random


@click.command()
@click.argument("manifests", metavar="MANIFEST...", nargs=-1, type=Path)
@methods_option(help="May be repeated. Default: the best that can run here.")
@click.option("--out", type=Path, metavar="DIR", help="Write the files there, and leave this machine's scores alone.")
@click.option("--forget", is_flag=True, help="Go back to the calibrations that came with Sidelong.")
@click.option("--yes", is_flag=True, help="Replace files or use a poor fit without asking.")
def calibrate(manifests: tuple[Path, ...], methods: tuple[str, ...], out: Path | None, forget: bool, yes: bool) -> None:
    """Fit the scores to a network that you have added, or to your own people.

    MANIFEST is as for `evaluate`: at least 50 people, and 100 more pictures of them or of strangers. Only statistics
    over all of them are kept. Nobody is enrolled.
    """
    if forget == bool(manifests) or (forget and out):
        raise click.UsageError("Give a MANIFEST, or --forget without --out.")
    if forget:
        for file in site_folder().parent.rglob("*.npz"):
            if not methods or file.name.startswith(tuple(f"{name}-" for name in methods)):
                file.unlink()
        say(f"The calibrations that came with Sidelong are in force{' for ' * bool(methods)}{', '.join(methods)}.")
        if (network := site_network()) and calibration_file(Variant.named().key) is None:
            warn(f"None is for {network.name}, which names nobody until it is calibrated or removed.")
        return
    share_one_heap()  # takes a quarter off the peak
    names = dict.fromkeys(methods or [Variant.named().method.name])
    variants = [Variant.named(name, preset) for name in names for preset in METHODS[name].presets]
    files = [(out or site_folder()) / file_name(variant.key) for variant in variants]
    if out is not None:
        confirm_replacing(*files, yes=yes)
    sample_sets, warn_once = [listed_samples(manifest) for manifest in manifests], cache(warn)
    _check(sample_sets)
    for variant, file in zip(variants, files, strict=True):
        studies = (found_study(each, warn_once) for each in (*sample_sets, simulated_people()))
        calibration, warning = fit(variant, studies, logged_progress)
        if warning:
            warn(warning)
            confirm("Keep it?", yes=yes, otherwise=f"{variant.label} was not changed. Pass --yes to keep such a fit.")
        if out is None:
            write_private_file(file, packed_calibration(calibration))
        else:
            write_output(file, packed_calibration(calibration), replace=True)
        say(f"Calibrated {variant.label} on {calibration.fitted_on}: {file}")
        say(f"  Rates below 1 in {10 ** calibration.pair_scores[-1]:,.0f} pairs of strangers are extrapolated.")


def _check(sample_sets: list[SampleSet]) -> None:
    """Refuses what cannot give a calibration, before the long part."""
    samples = [sample for each in sample_sets for sample in each.samples]
    if faults := [fault for each in sample_sets for fault in each.faults]:
        raise SidelongError("\n".join([*faults[:20], "A calibration is only as good as its labels. Mend these rows."]))
    warn(*(note for each in sample_sets for note in each.notes))
    people = {sample.person for sample in samples if sample.role in (Role.ENROL, Role.EITHER)}
    require_enough(len(people), len(samples) - len(people))


def simulated_people() -> SampleSet:
    """The simulated people that join every calibration's set, so that the demo is calibrated too."""
    return simulated_samples(SIMULATED_SEEDS, five_views=False, lightings=[Lighting.NATURAL])


def found_study(sample_set: SampleSet, report: Callable[[str], None] = warn) -> Study:
    """The faces in a sample set. `report` hears of each picture that was not used."""
    finder = FaceFinder.using(model_paths())
    study = begin_study(sample_set, finder, logged_progress)
    for _ in study.find_probes(finder, logged_progress, keep=MAX_PROBES):
        pass
    for message in *study.faults.values(), *study.refusals:
        report(f"Not used: {message}")
    return study
