"""Fit the fused method's compensation and scale of scores, and print how they hold on people and sets left out.

Needs the model files. DATA holds the public sets `london`, `pointing04` and `rap3df`.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click
import numpy as np

from core.matching.calibration import CALIBRATIONS
from core.matching.fused.compensation import COMPENSATION_FILE
from core.matching.fused.sface import SFace
from scripts.fused.casts import Cast, casts_in
from scripts.fused.figures import Variant, answers, percentages, stranger_scores
from scripts.fused.fitting import GALLERY_SIZES, fit_compensation, fit_strangers, stranger_likenesses
from scripts.required_models import required_models

PROFILE_GROUP = "90"
ABLATIONS: dict[str, Callable[[Variant], Variant]] = {
    "whole method": lambda whole: whole,
    "no rendered views": lambda whole: replace(whole, rendered=False),
    "no relief": lambda whole: replace(whole, relief=False),
    "no gallery mean": lambda whole: replace(whole, mean_prior_people=1e6),
    "no pose offsets or whitening": lambda whole: replace(
        whole,
        compensation=whole.compensation._replace(
            offsets=0 * whole.compensation.offsets, whitening=np.eye(len(whole.compensation.whitening))
        ),
    ),
}


def halves_of(casts: Sequence[Cast]) -> list[list[Cast]]:
    """Everyone in two halves. They are dealt in pairs, so that each half can be halved again like a whole set."""
    people = sorted({person for cast in casts for person in cast.enrolments})
    halves = [{person for place, person in enumerate(people) if place // 2 % 2 == half} for half in (0, 1)]
    return [[cast.only(half) for cast in casts] for half in halves]


def fitted(casts: Sequence[Cast]) -> Variant:
    """Strangers are modelled under a compensation that never saw them, as a site's strangers will be."""
    first, second = halves_of(casts)
    likenesses = []
    for seen, unseen in (first, second), (second, first):
        compensation = fit_compensation(seen)
        likenesses += [each for cast in unseen for each in stranger_likenesses(cast, compensation)]
    return Variant(fit_compensation(casts), fit_strangers(likenesses))


def echo_accuracy(title: str, parts: Sequence[tuple[Cast, Variant]]) -> None:
    table = np.concatenate([answers(cast, variant) for cast, variant in parts])
    groups = np.array([each.group for cast, _ in parts for each in cast.sightings])
    for group, chosen in (PROFILE_GROUP, groups == PROFILE_GROUP), ("all", np.ones(len(groups), bool)):
        if chosen.any():
            figures = "".join(f"{value:8.1f}" for value in percentages(table, chosen))
            click.echo(f"{title:30}{parts[0][0].title:24}{group:4}{figures}")


def echo_false_rates(parts: Sequence[tuple[Cast, Variant]]) -> None:
    by_size = [scores for size in GALLERY_SIZES if len(scores := stranger_scores(parts, size))]
    figures = "".join(f"{100 * np.mean(scores >= 2):8.1f} /{100 * np.mean(scores >= 3):5.2f}" for scores in by_size)
    click.echo(f"{parts[0][0].title:24}{figures}")


def calibrate(casts: Sequence[Cast]) -> None:
    whole = fitted(casts)
    np.savez(
        COMPENSATION_FILE, **{name: each.astype(np.float16) for name, each in whole.compensation._asdict().items()}
    )
    (CALIBRATIONS / "fused.json").write_text(json.dumps(asdict(whole.strangers)) + "\n", encoding="utf-8")
    click.echo(f"{'':58}   rank1 tpir@1%   named   false   wrong")
    clean = [place for place, cast in enumerate(casts) if cast.kind != "spoilt"]
    for place in clean:
        for title, without in ABLATIONS.items():
            echo_accuracy(title, [(casts[place], without(whole))])

    halves = halves_of(casts)
    others = [fitted(half) for half in reversed(halves)]
    by_person = [list(zip(pair, others, strict=True)) for pair in zip(*halves, strict=True)]
    for place in clean:
        echo_accuracy("fitted on other people", by_person[place])
    for cast in casts:
        if cast.kind == "real":
            rest = {person for other in casts for person in other.enrolments} - cast.enrolments.keys()
            echo_accuracy("fitted on other sets", [(cast, fitted([other.only(rest) for other in casts]))])

    click.echo(f"Strangers (%) past the scores for 1% / 0.1%, fitted on other people, with {GALLERY_SIZES} enrolled")
    for parts in by_person:
        echo_false_rates(parts)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data: Path) -> None:
    calibrate(casts_in(data, SFace(required_models().embedder)))


if __name__ == "__main__":
    main()
