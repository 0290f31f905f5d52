"""How long a name stays on another face: `python -m tests.endurance.measure_swaps DATA [--method M]`.

Every other person of each set is enrolled from the front. One of them is named, and just after an observation somebody
else takes their place at the same yaw, between two frames of one track. Half of the swaps are in profile. Each picture
is found and scored once. Needs the model files. Exits with 1 if a wrong name lasts over half a second.
"""

import csv
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import click
import numpy as np

from core.enrolment import enrol_person
from core.gallery import Consent
from core.head.checks.continuity import Appearance
from core.head.face import Face
from core.matching.registry import METHODS
from core.recognition.tracks import Tracker
from core.recognition.verdict import Candidate, Outcome, Verdict
from sensors.files import read_frame
from tests.support.live import recogniser_knowing

SETS = ("london", "pointing04", "rap3df")
FRAMES_PER_S = 15
LIMIT_S = 0.5
PROFILE_DEG = 65.0
SAME_YAW_DEG = 10.0


class Picture(NamedTuple):
    person: str
    face: Face
    verdict: Verdict

    @property
    def is_profile(self):
        return abs(self.face.pose.yaw_deg) >= PROFILE_DEG


class Replay:
    """Stands in for the recogniser, with the pictures' stored faces and verdicts. It never loses the face."""

    def __init__(self, recogniser, manifest):
        with manifest.open(newline="", encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        found = [
            (row, faces[0]) for row in rows if (faces := recogniser.find(read_frame(manifest.parent / row["file"])))
        ]
        consent = Consent.given(recogniser.gallery.settings, attested=True)
        self.ids = {
            row["name"]: enrol_person(recogniser, row["name"], [face.head_region()], consent)
            for row, face in [(row, face) for row, face in found if row["role"] == "enrol"][::2]
        }
        self.pictures = [Picture(row["name"], f, recogniser.judge(f)) for row, f in found if row["role"] != "enrol"]
        self.status, self.indexed = recogniser.status, recogniser.indexed

    def find(self, frame, known):
        return [] if known else [self.follow(frame, None)]

    def follow(self, frame, previous):
        return replace(self._shown.face, frame=frame)

    def judge(self, face, **_):
        return self._shown.verdict

    def rank_together(self, faces):
        return self._shown.verdict.candidates

    def named_s(self, owner, successor):
        """For how long the owner's name is shown on the successor, counted to just past the limit."""
        name = Candidate(self.ids[owner.person], owner.person, 20.0, 0.0)
        won = owner._replace(verdict=Verdict(Outcome.MATCH, name, (name,)))  # as if they had come up facing the camera
        tracker, shown = Tracker(self), []
        for number, self._shown in enumerate([won] * 3 + [successor] * (int(LIMIT_S * FRAMES_PER_S) + 3)):
            scene = tracker.process(replace(self._shown.face.frame, time_s=number / FRAMES_PER_S))
            shown.append(scene.tracks[0].verdict.name == owner.person)
        assert shown[2]
        return sum(shown[3:]) / FRAMES_PER_S

    def swaps(self):
        return [
            (self, owner, other)
            for owner in self.pictures
            for other in self.pictures
            if owner.person in self.ids
            and other.person != owner.person
            and abs(other.face.pose.yaw_deg - owner.face.pose.yaw_deg) < SAME_YAW_DEG
            and other.face.frame.intrinsics == owner.face.frame.intrinsics
        ]


def report(label, swaps):
    times_s = np.array([replay.named_s(owner, other) for replay, owner, other in swaps])
    too_long = int((times_s > LIMIT_S).sum())
    click.echo(
        f"{label:40}{len(swaps):5} swaps: {(times_s > 0).sum():4} show the name at all, {too_long} over {LIMIT_S} s"
    )
    return too_long


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--method", type=click.Choice(list(METHODS)), default="fused", show_default=True)
@click.option("--swaps", "count", default=2000, show_default=True)
def main(data, method, count):
    random, too_long = np.random.default_rng(0), 0
    with ExitStack() as stack:
        replays = [
            Replay(stack.enter_context(recogniser_knowing(method=method)), data / name / "single.csv") for name in SETS
        ]
    for view, is_profile in (f"under {PROFILE_DEG:g}°", False), ("in profile", True):
        swaps = [swap for replay in replays for swap in replay.swaps() if swap[1].is_profile == is_profile]
        swaps = [swaps[index] for index in random.choice(len(swaps), count // 2, replace=False)]
        too_long += report(view, swaps)
        with patch.object(Appearance, "change_from", lambda *_: 0.0):
            report(f"{view}, change of face unseen", swaps)
        for name, replay in zip(SETS, replays, strict=True):
            own = [each for each in replay.pictures if each.person in replay.ids and each.is_profile == is_profile]
            kept = sum(replay.named_s(each, each) > LIMIT_S for each in own)
            click.echo(f"{view}, {name}: {kept} of {len(own)} pictures keep their own name")
    sys.exit(bool(too_long))


if __name__ == "__main__":
    main()
