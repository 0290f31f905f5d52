"""Measure names on real video: `python -m tests.figures.video DATA`. Needs the model files.

Each folder of DATA/video holds `clip.mp4`, portraits in `enrol/`, and `truth.csv` with a box (frame, name, x, y, w, h)
for each face. The gallery has those portraits and 200 people of DATA/lfw. A name is right only on its owner's box.
"""

import csv
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import click

from core.recognition.tracks import Tracker
from sensors.files import read_frame
from sensors.playback import frames_of
from tests.support.live import recogniser_knowing
from ui.benchmark.population import capture_of, enrol
from ui.benchmark.real_inputs import recording_at

OTHERS = 200
MIN_WIDTH_PX = 40


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def is_on(track, row):
    x, y, width, height = (float(row[key]) for key in "xywh")
    across, down = track.face.landmarks_px.mean(axis=0)
    return x <= across <= x + width and y <= down <= y + height


def tally(recogniser, clip):
    members, boxes = {file.stem for file in (clip / "enrol").iterdir()}, defaultdict(list)
    for row in rows_of(clip / "truth.csv"):
        boxes[int(row["frame"])].append(row)
    tracker, counts = Tracker(recogniser), Counter()
    for number, frame in enumerate(frames_of(recording_at(str(clip / "clip.mp4")))):
        named = [track for track in tracker.process(frame).tracks if track.verdict.name]
        for row in boxes[number]:
            if row["name"] in members and float(row["w"]) >= MIN_WIDTH_PX:
                counts["due"] += 1
                counts["named"] += any(track.verdict.name == row["name"] and is_on(track, row) for track in named)
        for track in named:
            under = {row["name"] for row in boxes[number] if is_on(track, row)}
            counts["wrong"] += track.verdict.name not in (under or members)
            counts["live"] += bool(track.verdict.live)
    return counts


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(data):
    others = (row for row in rows_of(data / "lfw/single.csv") if row["role"] == "enrol")
    portraits = {file.stem: file for file in sorted(data.glob("video/*/enrol/*"))}
    portraits |= {row["name"]: data / "lfw" / row["file"] for row in islice(others, OTHERS)}
    with recogniser_knowing() as recogniser:
        for name, file in portraits.items():
            enrol(recogniser, name, capture_of(read_frame(file)))
        for clip in sorted(file.parent for file in data.glob("video/*/clip.mp4")):
            counts = tally(recogniser, clip)
            share = f"{counts['named'] / counts['due']:.1%} of {counts['due']} members' faces named"
            click.echo(f"{clip.name}: {share}, {counts['wrong']} wrong, live on {counts['live']} frames")


if __name__ == "__main__":
    main()
