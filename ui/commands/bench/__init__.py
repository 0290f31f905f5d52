"""`sidelong bench`: speed and memory, beside the peer's in the same run."""

import os
import platform
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

import click

from core.errors import SidelongError
from core.models.files import model_fault, model_paths
from ui.benchmark.comparisons import (
    LARGE_TO_SMALL,
    Rig,
    against_gallery_size,
    against_peer,
    on_photographs,
    on_recording,
    with_strangers,
)
from ui.benchmark.features import time_feature, with_starts
from ui.benchmark.live import Figures
from ui.benchmark.papers import papers_methods
from ui.benchmark.population import GENERATED_NOTE
from ui.benchmark.real_inputs import listed_photographs, recording_at
from ui.benchmark.simulation import CAST_SIZE, STAY_S
from ui.commands.bench import report
from ui.commands.console.options import json_option
from ui.commands.console.terminal import exit_on_problems, say, say_json, with_progress

MAX_PEOPLE = 100_000
MAX_VISITS = 200
USUAL_LARGE_GALLERY = 10_000


@click.command()
@click.option("--people", type=click.IntRange(1, MAX_PEOPLE), default=1000, show_default=True, help="In the gallery.")
@click.option(
    "--visits", type=click.IntRange(1, MAX_VISITS), default=CAST_SIZE, show_default=True, help=f"Of {STAY_S} s each."
)
@click.option("--source", metavar="VIDEO|DIR", help="Also time a recording against the peer.")
@click.option(
    "--photographs",
    metavar="CSV|DIR",
    type=Path,
    multiple=True,
    help="Also time `identify` on these pictures against the peer. May be repeated.",
)
@click.option(
    "--large-gallery",
    type=click.IntRange(CAST_SIZE * LARGE_TO_SMALL, MAX_PEOPLE),
    help=f"Also set this many people against a hundredth as many.  [with --all: {USUAL_LARGE_GALLERY}]",
)
@click.option("--all", "everything", is_flag=True, help="Also a large gallery, the papers' methods and every feature.")
@click.option("--only", metavar="NAME", multiple=True, help="The rows of --all whose names begin so. May be repeated.")
@json_option
def bench(
    people: int,
    visits: int,
    source: str | None,
    photographs: tuple[Path, ...],
    large_gallery: int | None,
    everything: bool,
    only: tuple[str, ...],
    as_json: bool,
) -> None:
    """Measure speed and memory against the peer: YuNet and SFace on every frame.

    Plays a simulated 640x480 stream against a temporary gallery. Your own gallery is not touched. Exits with 1 if a
    feature could not be timed.
    """
    models = model_paths()
    if models is None:
        raise SidelongError(f"The benchmark and its peer need the model files. {model_fault()}")
    rig = Rig(models, with_progress, people, visits)
    parts: dict[str, Callable[[], Figures]] = {
        "live": partial(against_peer, rig),
        "crowd": partial(with_strangers, rig),
    }
    if source is not None:
        parts["recording"] = partial(on_recording, rig, recording_at(source))
    if photographs:
        parts["photographs"] = partial(on_photographs, rig, [listed_photographs(path) for path in photographs])
    usual = [*parts, *(["gallery-size"] if large_gallery else [])]
    parts["gallery-size"] = partial(against_gallery_size, rig, large_gallery or USUAL_LARGE_GALLERY)
    parts["papers"] = partial(papers_methods, with_progress, visits=visits)
    features = with_starts(_commands())
    names = [*parts, *(feature.name for feature in features)]
    chosen = _rows_with_prefix(only, names) if only else names if everything else usual

    figures: Figures = {"machine": f"{platform.platform(terse=True)}, {os.cpu_count()} cores", "note": GENERATED_NOTE}
    show: Callable[..., None] = (lambda *_: None) if as_json else say
    show(f"On {figures['machine']}. {figures['note']}")
    for name in filter(chosen.__contains__, parts):
        figures |= parts[name]()
        show("", *report.PARTS[name](figures))
    if features := [feature for feature in features if feature.name in chosen]:
        show("", *report.FEATURE_HEADING)
        rows = figures["features"] = {}
        for feature in features:
            rows[feature.name] = time_feature(feature)
            show(report.feature_line(feature.name, rows[feature.name]))
    if as_json:
        say_json(figures)
    exit_on_problems([f"{name}: {row['error']}" for name, row in figures.get("features", {}).items() if "error" in row])


def _rows_with_prefix(beginnings: Sequence[str], names: Sequence[str]) -> Collection[str]:
    """The names that start with any of the prefixes. `features` selects every row that is not in `PARTS`."""
    chosen: set[str] = set()
    for beginning in beginnings:
        if beginning == "features":
            chosen.update(name for name in names if name not in report.PARTS)
        elif found := [name for name in names if name.startswith(beginning)]:
            chosen.update(found)
        else:
            raise click.UsageError(f'No row begins with "{beginning}". There are: {", ".join(names)}.')
    return chosen


def _commands() -> list[str]:
    root = click.get_current_context().find_root()
    assert isinstance(root.command, click.Group)
    return root.command.list_commands(root)
