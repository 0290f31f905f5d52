"""An evaluation's three files. They hold names and scores, and pictures only on request."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.evaluation.charts import det_chart, rates_chart, scores_chart
from core.evaluation.mistakes import mistakes_in
from core.evaluation.run import Evaluation
from core.evaluation.samples import FIGURES_FILE
from core.evaluation.trial import Attempt
from core.runtime.outputs import write_output
from core.runtime.tables import FORMULA_START
from resources import RESOURCES

REPORT_FILE, SCORES_FILE = "evaluation.html", "probe-scores.csv"
FILES = REPORT_FILE, FIGURES_FILE, SCORES_FILE
SCORE_COLUMNS = (
    *("method", "file", "name", "group", "lighting", "yaw"),
    *("gallery", "verdict", "first", "first_score", "own_rank", "own_score"),
)


def write_results(
    evaluation: Evaluation, attempts: Mapping[str, Sequence[Attempt]], folder: Path, *, faces: bool
) -> None:
    """Writes the three files, replacing any that exist. The caller has asked the user about that."""
    table = io.StringIO()
    csv.writer(table, quoting=csv.QUOTE_NONNUMERIC).writerows([SCORE_COLUMNS, *_score_rows(attempts)])
    contents = {
        SCORES_FILE: table.getvalue().encode("utf-8-sig", "backslashreplace"),
        FIGURES_FILE: json.dumps(asdict(evaluation), indent=1).encode(),
        REPORT_FILE: html_report(evaluation, attempts, faces=faces).encode(errors="backslashreplace"),
    }
    for name, content in contents.items():
        write_output(folder / name, content, replace=True)


def html_report(evaluation: Evaluation, attempts: Mapping[str, Sequence[Attempt]], *, faces: bool) -> str:
    methods = {method: result.metrics for method, result in evaluation.methods.items()}
    by_yaw = {name: {yaw: each.rank1 for yaw, each in metrics.by_yaw.items()} for name, metrics in methods.items()}
    cmc = {name: {str(top): rate for top, rate in enumerate(metrics.cmc, 1)} for name, metrics in methods.items()}
    pages = Environment(loader=FileSystemLoader(RESOURCES), autoescape=True, undefined=StrictUndefined)
    return pages.get_template("report.html").render(
        evaluation=evaluation,
        methods=methods,
        made=f"Sidelong {version('sidelong')}, {date.today():%d %B %Y}",
        yaw_chart=rates_chart(by_yaw, "Yaw (degrees)", "Rank-1 (%)"),
        cmc_chart=rates_chart(cmc, "Rank", "Right person at or above it (%)"),
        det_chart=det_chart(methods),
        rates_chart=rates_chart,
        histograms={name: _histograms(attempts[name], each.threshold) for name, each in evaluation.methods.items()},
        mistakes={name: mistakes_in(some, faces=faces) for name, some in attempts.items()},
    )


def _histograms(attempts: Sequence[Attempt], threshold: float) -> str:
    genuine = [each.member.own_score for each in attempts if each.member and each.member.own_score is not None]
    impostors = [each.stranger.score for each in attempts if each.stranger and each.stranger.score is not None]
    return scores_chart(genuine, impostors, threshold)


def _score_rows(attempts: Mapping[str, Sequence[Attempt]]) -> Iterator[list[object]]:
    for method, some in attempts.items():
        for sample, yaw_deg, *answers in some:
            probe = method, sample.label, sample.person, sample.group, sample.lighting, yaw_deg
            for gallery, answer in zip(("everyone", "own half", "stranger"), answers, strict=True):
                if answer is not None:
                    yield [_cell(value) for value in (*probe, gallery, *answer)]


def _cell(value: object) -> object:
    if isinstance(value, str):
        return FORMULA_START.sub(r"\1'", value)
    return round(value, 4) if isinstance(value, float) else value
