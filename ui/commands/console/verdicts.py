"""Prepares a recogniser for a command, and prints its verdicts as text or JSON."""

from contextlib import closing
from typing import Any

import click

from core.gallery import Gallery
from core.head.face import Face
from core.recognition.recogniser import Recogniser
from core.recognition.verdict import Outcome, Verdict
from ui.commands.console.terminal import progress_bar, say, say_json, warn

Record = dict[str, Any]


def ready_recogniser(gallery: Gallery, *, method: str | None = None, preset: str | None = None) -> Recogniser:
    """A recogniser with every template up to date. The running command closes it when it ends."""
    recogniser = Recogniser(gallery, method=method, preset=preset)
    click.get_current_context().with_resource(closing(recogniser))
    with progress_bar("Making templates") as progress:
        recogniser.refresh(progress)
    if recogniser.status.problem:
        warn(recogniser.status.problem)
    return recogniser


def verdict_record(face: Face | None, verdict: Verdict) -> Record:
    """A verdict as JSON fields. An undecided face is reported as unknown; `hint` tells the two apart."""
    outcome = Outcome.UNKNOWN if verdict.outcome is Outcome.UNDECIDED else verdict.outcome
    record = {
        "verdict": outcome.value,
        "name": verdict.name,
        "yaw": None if face is None else round(face.pose.yaw_deg, 1),
        "box": None if face is None else _box_of(face),
        "live": verdict.live,
        "candidates": [
            {"id": each.id, "name": each.name, "score": round(each.score, 4)} for each in verdict.candidates
        ],
    }
    return record | {"hint": verdict.hint} if verdict.hint else record


def _box_of(face: Face) -> list[int]:
    box = face.frame.box_in_original(face.box_px)
    return [box.left, box.top, box.width, box.height]


def error_record(message: str) -> Record:
    return verdict_record(None, Verdict(Outcome.NO_FACE)) | {"verdict": "error", "message": message}


def say_record(subject: Record, record: Record, *, label: str, as_json: bool) -> None:
    """Print a verdict: as JSON with the fields of `subject`, or as a line that begins with `label`."""
    if as_json:
        say_json(subject | record)
        return
    line = f"{label}: {record['verdict'].replace('_', ' ')}"
    details = [] if record["yaw"] is None else [f"yaw {round(record['yaw']):+d}°"]
    if record["verdict"] == "match":
        line += f", {record['name']}"
        details.append(f"score {record['candidates'][0]['score']:.1f}")
        details.append("live" if record["live"] else "liveness unchecked")
    if details:
        line += f" ({', '.join(details)})"
    if message := record.get("message"):
        line += f": {message.removeprefix(f'{label}: ')}"
    say(f"{line}. {record['hint']}" if "hint" in record else line)
