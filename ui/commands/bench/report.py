"""The benchmark's figures as text, each beside its target."""

from collections.abc import Iterator

from ui.benchmark.live import Figures

MAX_GROWTH = 12  # in time, for ten times the input
FEATURE_HEADING = (
    f"Features, in seconds of processor time. Ten times the input may take {MAX_GROWTH} times as long.",
    f"  {'':<24}{'Small input':<20}{'Small':>7}{'Large':>8}{'Clock':>8}{'MB':>6}{'ms each':>9}{'Growth':>8}",
)


def _live(figures: Figures) -> Iterator[str]:
    peer_ms = figures["peer_frame_ms"]
    yield f"live: {figures['people']:,} people, {figures['frames']} simulated frames of 640x480, by the clock"
    yield from _frames(figures)
    yield _row("Mean frame against the peer's", figures["frame_ms"] / peer_ms, "x", at_most=0.25)
    yield _row("99th percentile against the peer's mean", figures["p99_frame_ms"] / peer_ms, "x", at_most=1.0)
    yield from _naming(figures)
    yield _row("Click to enrolled", figures["enrolment_ms"], "ms")
    yield _row("  in the peer's frames", figures["enrolment_ms"] / peer_ms, "x", at_most=50)
    yield _row("Start to first verdict", figures["start_up_s"], "s")
    yield _row("Memory after start", figures["start_up_mb"], "MB", at_most=1000)
    yield _row("Peak memory of the benchmark", figures["peak_mb"], "MB")
    yield _row("Nobody in view, of one core", 100 * figures["idle_core_share"], "%", at_most=15)


def _crowd(every_figure: Figures) -> Iterator[str]:
    yield "crowd: simulated strangers and groups, in processor time on one thread. The peer names every face."
    for key, title in ("strangers", "A stranger who turns to profile"), ("crowd", "Two members and two strangers"):
        figures = every_figure[key]
        yield f"  {title}, {figures['frames']} frames"
        yield _row("  Mean frame", figures["frame_cpu_ms"], "ms")
        yield _row("  Against the peer's", figures["frame_cpu_ms"] / figures["peer_every_face_cpu_ms"], "x")
        yield _row("  Frames with a wrong name", figures["wrong_frames"], "", at_most=0)
    yield _row("  Frames with both members' names", 100 * every_figure["crowd"]["named_share"], "%")


def _recording(every_figure: Figures) -> Iterator[str]:
    figures = every_figure["recording"]
    ours_ms, peer_ms = (figures[key] + figures["read_cpu_ms"] for key in ("frame_cpu_ms", "peer_frame_cpu_ms"))
    yield f"recording: {figures['title']}, {figures['frames']} frames of {figures['size']}, on one thread"
    yield from _frames(figures)
    yield _row("Processor time with decoding", ours_ms, "ms")
    yield _row("  against the peer's", ours_ms / peer_ms, "x", at_most=0.35)
    yield _row("Faces in a frame", figures["faces_per_frame"], "")
    yield _row(
        "  against the peer's on every face",
        ours_ms / (figures["peer_every_face_cpu_ms"] + figures["read_cpu_ms"]),
        "x",
    )
    yield from _names(figures)


def _photographs(figures: Figures) -> Iterator[str]:
    yield "photographs: processor time from the file to the verdict, on one thread"
    for each in figures["photographs"]:
        yield f"  {each['title']}, {each['count']} pictures, most of {each['size']}, {each['named_share']:.0%} named"
        yield _row("  A photograph", each["cpu_ms"], "ms")
        yield _row("  The peer's", each["peer_cpu_ms"], "ms")
        yield _row("  Against the peer's", each["cpu_ms"] / each["peer_cpu_ms"], "x", at_most=0.5)


def _gallery_size(figures: Figures) -> Iterator[str]:
    small, large = figures["small_gallery"], figures["large_gallery"]
    against = f"  against {small['people']:,} people"
    yield f"gallery-size: {large['people']:,} people, by the clock"
    yield _row("Mean frame", large["frame_ms"], "ms")
    yield _row(against, large["frame_ms"] / small["frame_ms"], "x", at_most=1.3)
    yield from _naming(large)
    yield _row("Click to enrolled", large["enrolment_ms"], "ms")
    yield _row("Start to first verdict", large["start_up_s"], "s")
    yield _row(against, large["start_up_s"] / small["start_up_s"], "x", at_most=4)
    yield _row("Memory after start", large["start_up_mb"], "MB", at_most=1000)


def _papers(figures: Figures) -> Iterator[str]:
    search = figures["literal_search"]
    yield f"papers: cov+lbp, {search['people']} simulated people, {search['probes']} probes from -90° to +90°"
    # The paper's is the cheaper literal search, and so the harder one to beat.
    literal_ms = search["presets"]["paper"]["literal_search_ms"]
    for preset, each in search["presets"].items():
        yield _row(f"Search, {preset} preset", each["search_ms"], "ms")
        yield _row("  its literal search", each["literal_search_ms"], "ms")
        yield _row("  speed against the paper's literal", literal_ms / each["search_ms"], "x", at_least=20)
        yield _row("  same first name as its literal", 100 * each["same_first_share"], "%", at_least=99)
        yield _row("  right first name", 100 * each["rank1_share"], "%")
    yield _row("Live, frames a second", 1000 / search["frame_ms"], "", at_least=30)
    yield from _naming(search)
    yield "  Verdicts a second among 1,000 generated people"
    for method, rate in figures["verdicts_per_s"].items():
        yield _row(f"  {method}", rate, "", at_least=10)


PARTS = {
    "live": _live,
    "crowd": _crowd,
    "recording": _recording,
    "photographs": _photographs,
    "gallery-size": _gallery_size,
    "papers": _papers,
}


def feature_line(name: str, row: Figures) -> str:
    """One row of the feature table. Clock and memory are for the large input; "ms each" is one more unit's cost."""
    if "error" in row:
        return f"  {name:<24}FAILED"
    small, large = row["small"], row.get("large")
    small_s, last = small["cpu_s"], large or small
    large_s, memory = last["cpu_s"], _shown(last["peak_mb"]) if last["peak_mb"] else ""
    if large is None:
        return f"  {name:<44}{small_s:7.2f}{last['wall_s']:16.2f}{memory:>6}"
    each_ms, growth = 1000 * (large_s - small_s) / (large["size"] - small["size"]), large_s / small_s
    size = f"{small['size']:,} {row['unit']}"
    times = f"{small_s:7.2f}{large_s:8.2f}{large['wall_s']:8.2f}{memory:>6}{each_ms:9.2f}{growth:8.1f}"
    return f"  {name:<24}{size:<20}{times}  {_verdict(growth <= MAX_GROWTH)}"


def _frames(figures: Figures) -> Iterator[str]:
    yield _row("Mean frame", figures["frame_ms"], "ms")
    for stage, stage_ms in figures["stage_ms"].items():
        yield _row(f"  {'observation' if stage == 'look' else stage}", stage_ms, "ms")
    yield _row("Median frame", figures["median_frame_ms"], "ms")
    yield _row("99th-percentile frame", figures["p99_frame_ms"], "ms")
    yield _row("The peer's mean frame", figures["peer_frame_ms"], "ms")


def _naming(figures: Figures) -> Iterator[str]:
    yield _row("Arrival to name, slowest", figures["frames_to_name"], "frames", at_most=3)
    yield _row("Arrival to name, median", figures["first_verdict_ms"], "ms")
    yield from _names(figures)


def _names(figures: Figures) -> Iterator[str]:
    yield _row("Frames with the right name", 100 * figures["named_share"], "%")
    yield _row("Frames with a wrong name", figures["wrong_frames"], "", at_most=0)


def _shown(value: float | None) -> str:
    return "never" if value is None else f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"


def _row(
    label: str, value: float | None, unit: str, *, at_most: float | None = None, at_least: float | None = None
) -> str:
    line = f"  {label:<42}{_shown(value):>7} {unit:<7}"
    if at_most is not None:
        line += f"at most {at_most:<7g}{_verdict(value is not None and value <= at_most)}"
    if at_least is not None:
        line += f"at least {at_least:<6g}{_verdict(value is not None and value >= at_least)}"
    return line.rstrip()
