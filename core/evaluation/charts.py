"""The report's charts, each as an SVG picture in a data URL."""

import base64
import io
from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from core.evaluation.metrics import Metrics
from core.evaluation.rates import Rate

# Okabe and Ito's colours, which stay apart for colour-blind readers, with a marker each for print.
STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "^"), ("#cc79a7", "D"), ("#e69f00", "v"))
LOWEST_SCORE, SCORES_PAST_THRESHOLD = -2.0, 9.0  # scores beyond go into the outermost bars
INK, RULE = "#3d4654", "#e3e7ed"


def rates_chart(series: Mapping[str, Mapping[str, Rate | None]], across: str, up: str) -> str:
    """A line with its interval for each series. Cells that are not labelled with a number are left out."""
    axes = _axes(across, up)
    ticks: set[int] = set()
    for (name, cells), (colour, marker) in zip(series.items(), STYLES, strict=False):
        rates = {int(label): rate for label, rate in cells.items() if rate and label.removeprefix("-").isdigit()}
        ticks.update(rates)
        places, values = list(rates), rates.values()
        axes.fill_between(places, [r.low for r in values], [r.high for r in values], color=colour, alpha=0.11, lw=0)
        axes.plot(places, [r.percent for r in values], color=colour, marker=marker, ms=4, label=name, clip_on=False)
    axes.set_xticks(sorted(ticks))
    axes.set_ylim(max(axes.get_ylim()[0], 0), 100)
    return _as_data_url(axes)


def det_chart(methods: Mapping[str, Metrics]) -> str:
    """Plots misses against false matches. The axes are linear near 0, so that a run without errors shows too."""
    axes = _axes("Strangers given a name (%)", "Enrolled people missed (%)")
    for (name, metrics), (colour, marker) in zip(methods.items(), STYLES, strict=False):
        false, missed = [point.false for point in metrics.det], [point.missed for point in metrics.det]
        axes.plot(false, missed, color=colour, label=name, clip_on=False)
        if metrics.overall.false and metrics.overall.missed:
            at = metrics.overall.false.percent, metrics.overall.missed.percent
            axes.plot(*at, color=colour, marker=marker, ms=7, markeredgecolor="white", clip_on=False, zorder=5)
    axes.set_xscale("symlog", linthresh=0.1, linscale=0.4)
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)
    axes.set(xlim=(0, 100), ylim=(0, 100), xticks=[0, 0.1, 1, 10, 100], yticks=[0, 1, 3, 10, 30, 100])
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axis.set_minor_locator(NullLocator())
    return _as_data_url(axes)


def scores_chart(genuine: Sequence[float], impostors: Sequence[float], threshold: float) -> str:
    """Histograms of enrolled people's own scores and of strangers' best."""
    axes = _axes("Score", "Probes")
    edges = np.arange(LOWEST_SCORE, threshold + SCORES_PAST_THRESHOLD, 0.25)
    for (name, scores), (colour, _) in zip({"Genuine": genuine, "Impostor": impostors}.items(), STYLES, strict=False):
        axes.hist(np.clip(scores, edges[0], edges[-1]), edges.tolist(), color=colour, alpha=0.6, label=name)
    axes.axvline(threshold, color=INK, ls="--", lw=1, label="Threshold")
    axes.set_yscale("symlog", linthresh=1, linscale=0.4)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    return _as_data_url(axes)


def _axes(across: str, up: str) -> Axes:
    axes = Figure(figsize=(5.6, 3.5), layout="constrained").add_subplot()
    axes.set_xlabel(across, color=INK)
    axes.set_ylabel(up, color=INK)
    axes.spines[:].set_visible(False)
    axes.grid(color=RULE)
    axes.set_axisbelow(True)
    axes.tick_params(length=0, pad=6, labelcolor=INK, labelsize=9)
    return axes


def _as_data_url(axes: Axes) -> str:
    columns = 5 if max(map(len, axes.get_legend_handles_labels()[1])) < 10 else 2
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1.02), ncols=columns, frameon=False, fontsize=9, borderpad=0)
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "sidelong"}):
        axes.get_figure(root=True).savefig(picture, format="svg", metadata={"Date": None, "Creator": None})  # type: ignore[union-attr]
    return "data:image/svg+xml;base64," + base64.b64encode(picture.getvalue()).decode()
