"""What the benchmark runs on: the simulator, a recording, or photographs."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from core.errors import SidelongError
from core.evaluation.benchmark.comparisons import Photographs, Recording
from core.evaluation.benchmark.simulation import Head, Simulator
from core.evaluation.samples import Role
from core.frame import Frame
from sensors.catalogue import source_named
from sensors.files import read_frame, read_manifest
from sensors.playback import Outage, play
from sensors.samples import ROLES
from sensors.simulator import CAST, Actor, SimulatedPerson, SimulatedScene, render

FIRST_EXTRA_SEED = 1000  # above the seeds of the cast
MAX_PHOTOGRAPHS = 200  # more would not make the mean time any steadier


class NumberedPeople(Simulator):
    """The simulator's cast, and after them as many other people as are asked for."""

    def person(self, number: int) -> SimulatedPerson:
        return CAST[number] if number < len(CAST) else SimulatedPerson(FIRST_EXTRA_SEED + number - len(CAST))

    def name(self, person: int) -> str:
        return self.person(person).name

    def draw(self, heads: Sequence[Head], *, seed: int = 0, time_s: float = 0.0) -> Frame:
        actors = (
            Actor(self.person(head.person), head.yaw_deg, head.pitch_deg, 0.0, head.distance_mm, head.x_mm, head.y_mm)
            for head in heads
        )
        return render(SimulatedScene(tuple(actors)), seed=seed, time_s=time_s)


SIMULATOR = NumberedPeople()


def recording_at(spec: str) -> Recording:
    source = source_named(spec)
    if not source.is_recording:
        raise SidelongError("The benchmark plays its frames twice, so --source must be a recording or a folder.")

    def frames() -> Iterator[Frame]:
        with closing(play(source_named(spec))) as events:
            for event in events:
                if isinstance(event, Outage):
                    raise SidelongError(event.message)
                yield event

    next(frames())  # a bad file is refused before anything has been measured
    return Recording(source.label, frames)


def listed_photographs(path: Path) -> Photographs:
    """An even sample of a manifest or a folder. Of the people in it, those with a row to `enrol` are enrolled."""
    rows = read_manifest(path).rows
    portraits = [row for row in rows if ROLES.get(row.extra.get("role", "").strip().casefold()) is Role.ENROL]
    others = sorted({row.file for row in rows} - {row.file for row in portraits})
    if not others:
        raise SidelongError(f"{path}: there is no picture to identify.")
    probes = others[:: -(-len(others) // MAX_PHOTOGRAPHS)]
    probed = {row.name for row in rows if row.file in probes}
    read_frame(probes[0])  # a bad file is refused before anything has been measured
    title = "/".join(path.resolve().parts[-2:])
    return Photographs(title, probes, {row.name: row.file for row in portraits if row.name in probed}, read_frame)
