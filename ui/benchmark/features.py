"""The table of features, each timed through the interface that users call, on a small input and a larger one."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from core.errors import SidelongError
from core.inspection.explanation import Subject, reasons_for
from core.models.files import model_paths
from core.recognition.recogniser import Recogniser
from ui.benchmark.inputs import Inputs
from ui.benchmark.live import Figures, Laps, enrolment_ms
from ui.benchmark.processes import Cost, command_cost
from ui.benchmark.simulation import CAST_SIZE

GROWTH = 10  # from the small input to the large
PLACEHOLDER = re.compile(r"\{(\w+):?(.*)\}(.*)")


class Feature(NamedTuple):
    """`work` is a command line, in which `{method}` or `{method:key=value,…}` stands for what `Inputs.method` makes.

    For a feature with no command, it is a function that times itself. `size` counts the small input's `unit`.
    """

    name: str
    work: str | Callable[[Inputs], Cost]
    size: int = 0
    unit: str = ""


def _click(inputs: Inputs) -> Cost:
    inputs.crowd()
    assert inputs.gallery is not None
    with closing(Recogniser(inputs.gallery)) as recogniser:
        recogniser.refresh()
        click_ms = partial(enrolment_ms, recogniser, CAST_SIZE)
        click_ms()  # a warm-up, since a real click comes long after the start
        return Cost(click_ms(time.perf_counter) / 1000, click_ms(time.process_time) / 1000)


def _inspector(inputs: Inputs) -> Cost:
    captures = inputs.captures()
    for subject in Subject(captures[:1]), Subject(captures):  # the first loads the compiled loops
        with (laps := Laps()):
            _ = subject.head, subject.texture, reasons_for(captures[0], {"": subject}, "")
    return Cost(laps.mean_ms / 1000, laps.mean_cpu_ms / 1000)


def _peer_start(inputs: Inputs) -> Cost:
    code = f"import sys; from {__package__}.peer import identify_from_cold; identify_from_cold(*sys.argv[1:])"
    return command_cost([*map(str, model_paths() or ()), str(inputs.photograph())], code=code)


ENROL = "enrol --consent Benchmark --gallery {empty} --manifest "
IDENTIFY = "identify --gallery {crowd:people=1000} "
WATCH = "watch --gallery {crowd:people=1000} --source "
AMONG = "watch --source {frames:count=180} "
FEATURES = (
    Feature("enrol-click", _click, 1000, "people"),
    Feature("enrol-folder", ENROL + "{portraits}", 100, "photographs"),
    Feature("enrol-sheet", ENROL + "{sheet}", 100, "photographs"),
    Feature("enrol-12mp", ENROL + "{portraits:height=3000}", 10, "photographs"),
    Feature("identify-files", IDENTIFY + "{files}", 100, "photographs"),
    Feature("identify-12mp", IDENTIFY + "{files:height=3000}", 10, "photographs"),
    Feature("watch-rgbd-1-face", WATCH + "{frames}", 90, "frames"),
    Feature("watch-rgbd-3-faces", WATCH + "{frames:faces=3}", 90, "frames"),
    Feature("watch-rgbd-8-faces", WATCH + "{frames:faces=8}", 90, "frames"),
    Feature("watch-colour-1-face", WATCH + "{video}", 90, "frames"),
    Feature("watch-colour-3-faces", WATCH + "{video:faces=3}", 90, "frames"),
    Feature("watch-colour-8-faces", WATCH + "{video:faces=8}", 90, "frames"),
    Feature("watch-colour-720p", WATCH + "{video:height=720}", 90, "frames"),
    Feature("watch-colour-1080p", WATCH + "{video:height=1080}", 90, "frames"),
    Feature("watch-cov+lbp", AMONG + "--method cov+lbp --gallery {crowd:method=cov+lbp}", 100, "people"),
    Feature("watch-p2ca", AMONG + "--method p2ca --gallery {crowd:method=p2ca}", 100, "people"),
    Feature("views-sheet", "views Swept --out {out}.png --gallery {swept}", 2, "captures"),
    Feature("views-mesh", "views Swept --out {out}.glb --gallery {swept}", 2, "captures"),
    Feature("inspector", _inspector, 2, "captures"),
    Feature("people-list", "people list --gallery {crowd}", 1000, "people"),
    Feature("people-export", "people export {out} --gallery {captured}", 100, "people"),
    Feature("people-import", "people import {archive} --gallery {empty}", 100, "people"),
    Feature("backup", "backups {out} --gallery {captured}", 100, "people"),
    Feature("rebuild-templates", "identify {file} --gallery {captured}", 20, "people"),
    Feature("evaluate", "evaluate {manifest} --method fused --no-experiments --out {out}", 20, "people"),
    Feature("calibrate", "calibrate {manifest} --out {out}", 50, "people"),
    Feature("visits-list", "visits --gallery {visited}", 10_000, "visits"),
    Feature("visits-here", "visits --here --gallery {visited}", 10_000, "visits"),
    Feature("visits-hours", "visits --hours --gallery {visited}", 10_000, "visits"),
    Feature("visits-workbook", "visits --hours --export {out}.xlsx --gallery {visited}", 10_000, "visits"),
    Feature("start-first-verdict", "identify {file} --gallery {crowd:people=6}"),
    Feature("start-photograph", "identify {photograph} --gallery {crowd:people=6}"),
    Feature("start-photograph-peer", _peer_start),
)


def with_starts(commands: Iterable[str]) -> list[Feature]:
    """The table, and a row for the time that each of these commands takes to load."""
    return [*FEATURES, *(Feature(f"start-{command}", f"{command} --help") for command in commands)]


def time_feature(feature: Feature) -> Figures:
    """Times a feature on both inputs. A failure is returned as `error`, so that the rest of a long run goes on."""
    sizes = (feature.size, GROWTH * feature.size) if feature.size else (0,)
    try:
        runs = [{"size": size, **_cost(feature, size)._asdict()} for size in sizes]
    except SidelongError as error:
        return {"unit": feature.unit, "error": str(error)}
    return {"unit": feature.unit, **dict(zip(("small", "large"), runs, strict=False))}


def _cost(feature: Feature, size: int) -> Cost:
    with TemporaryDirectory(prefix="sidelong-") as folder, ExitStack() as stack:
        inputs = Inputs(size, Path(folder), stack)
        if callable(feature.work):
            return feature.work(inputs)
        words = list(command_line(feature.work, inputs))
        return command_cost(words, inputs.gallery)


def command_line(template: str, inputs: Inputs) -> Iterator[str]:
    for word in template.split():
        if not (placeholder := PLACEHOLDER.fullmatch(word)):
            yield word
            continue
        method, options, suffix = placeholder.groups()
        made = getattr(inputs, method)(**dict(option.split("=") for option in options.split(",") if option))
        yield from (f"{each}{suffix}" for each in (made if isinstance(made, list) else [made]))
