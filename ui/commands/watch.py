"""`sidelong watch`."""

from collections.abc import Iterable, Iterator
from contextlib import closing

import click

from core.frame import Frame
from core.gallery import MaintenanceThread
from core.recognition.tracks import Scene, Tracker
from core.recognition.verdict import Outcome, Verdict
from sensors.catalogue import source_named
from sensors.dropouts import Dropouts
from sensors.mounting import Sideways, SidewaysCheck
from sensors.playback import Outage, play
from sensors.source import Source
from ui.commands.console.options import GalleryCommand, chosen_gallery, json_option, method_option, preset_option
from ui.commands.console.source_options import source_options
from ui.commands.console.terminal import warn
from ui.commands.console.verdicts import Record, error_record, ready_recogniser, say_record, verdict_record

_NO_FACE = verdict_record(None, Verdict(Outcome.NO_FACE))


@click.command(cls=GalleryCommand)
@source_options(required=True)
@method_option
@preset_option
@json_option
def watch(
    source: str, rotate: int | None, flip: bool | None, method: str | None, preset: str | None, as_json: bool
) -> None:
    """Run the live pipeline without a window.

    Prints a line whenever a face's verdict or liveness changes. A recording is processed frame by frame to its end; a
    camera is followed until Ctrl+C. Exits with 1 if a frame of a recording could not be read.
    """
    camera = source_named(source, rotate, flip, gallery=chosen_gallery)
    recogniser = ready_recogniser(chosen_gallery(), method=method, preset=preset)
    recogniser.start()
    verdicts = set()
    with MaintenanceThread(recogniser.gallery), closing(play(camera)) as events:
        checked = _warning_if_sideways(events, camera, SidewaysCheck(recogniser.upright_turn))
        for frame, track, record in verdict_changes(Tracker(recogniser), checked):
            label = f"frame {frame}" if track is None else f"frame {frame}, track {track}"
            say_record({"frame": frame, "track": track}, record, label=label, as_json=as_json)
            verdicts.add(record["verdict"])
    if verdicts <= {"no_face"}:
        warn("No face stayed in view for long enough. For separate photographs, use `sidelong identify`.")
    click.get_current_context().exit(int("error" in verdicts))


def _warning_if_sideways(
    events: Iterable[Frame | Outage], source: Source, check: SidewaysCheck
) -> Iterator[Frame | Outage]:
    told = 0
    for event in events:
        if isinstance(event, Frame) and (turn := check.turn_needed(event)) != told:
            told = turn
            if sideways := Sideways.of(source, turn):
                warn(str(sideways))
        yield event


def verdict_changes(tracker: Tracker, events: Iterable[Frame | Outage]) -> Iterator[tuple[int, int | None, Record]]:
    """Yields the frame number, track id and record of each new verdict. A track ends with `no_face`."""
    told: dict[int, object] = {}
    dropouts = Dropouts()
    for number, event in enumerate(events):
        if isinstance(event, Outage):
            tracker.reset()
            yield number, None, error_record(event.message)
            yield from ((number, track_id, _NO_FACE) for track_id in told)
            told = {}
            continue
        if dropouts.is_dropout(event):
            continue
        scene = tracker.process(event)
        if number == 0 and not scene.tracks:
            yield number, None, _NO_FACE
        yield from ((number, track_id, record) for track_id, record in _changed_verdicts(scene, told))


def _changed_verdicts(scene: Scene, told: dict[int, object]) -> Iterator[tuple[int, Record]]:
    """The tracks whose verdicts differ from those in `told`, which is brought up to date."""
    for track_id in sorted(told.keys() - {track.id for track in scene.tracks}):
        del told[track_id]
        yield track_id, _NO_FACE
    for track in scene.tracks:
        verdict = track.verdict
        if verdict.outcome is Outcome.UNDECIDED and not verdict.hint and track.id not in told:
            continue  # its first observations are still coming in
        record = verdict_record(track.face, verdict)
        gist = record["verdict"], record["live"], verdict.name, verdict.person and verdict.person.id
        if told.get(track.id) != gist:
            told[track.id] = gist
            yield track.id, record
