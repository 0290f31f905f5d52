"""What went wrong in an evaluation, file by file."""

import base64
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from core.errors import SidelongError
from core.evaluation.samples import Sample
from core.evaluation.trial import Answer, Attempt
from core.recognition.verdict import Outcome

MAX_LISTED = 100  # of each kind; the table of scores has them all
THUMBNAIL_PX = 96


class Mistake(NamedTuple):
    """One wrong answer. `gallery` names its field in `Attempt`, and `picture` is a thumbnail's data URL, or ""."""

    sample: Sample
    gallery: str
    answer: Answer
    cause: str
    picture: str


class Mistakes(NamedTuple):
    listed: list[Mistake]
    total: int


def mistakes_in(attempts: Sequence[Attempt], *, faces: bool) -> dict[str, Mistakes]:
    """Lists false matches, highest score first, and misses, lowest score first."""
    misnamed, missed = [], []
    for each in attempts:
        answers = {"stranger": each.stranger, "whole": each.whole, "member": each.member}
        misnamed += [(each.sample, gallery, one) for gallery, one in answers.items() if one and one.is_other_name][:1]
        if each.member and each.member.outcome is not Outcome.MATCH:
            missed.append((each.sample, "member", each.member))
    misnamed.sort(key=lambda found: -(found[2].score or 0))
    missed.sort(key=lambda found: (found[2].own_score is not None, found[2].own_score))
    return {"Falsely matched": _listed(misnamed, faces), "Missed": _listed(missed, faces)}


def _listed(found: Sequence[tuple[Sample, str, Answer]], faces: bool) -> Mistakes:
    listed = [
        Mistake(sample, gallery, answer, _cause(sample, answer), _thumbnail(sample) if faces else "")
        for sample, gallery, answer in found[:MAX_LISTED]
    ]
    return Mistakes(listed, len(found))


def _cause(sample: Sample, answer: Answer) -> str:
    if answer.outcome is Outcome.NO_FACE:
        try:
            sample.load()
        except SidelongError:
            return "the file could not be read"
    if answer.outcome is Outcome.UNKNOWN:
        return "scored too low" if answer.rank == 1 else "not ranked first"
    return {
        Outcome.MATCH: f"named {answer.leader}",
        Outcome.NO_FACE: "no face found",
        Outcome.SPOOF: "called a spoof",
        Outcome.UNDECIDED: "a poor picture, or two close leaders",
    }[answer.outcome]


def _thumbnail(sample: Sample) -> str:
    try:
        picture = Image.fromarray(sample.load().colour)
    except SidelongError:
        return ""
    picture.thumbnail((THUMBNAIL_PX, THUMBNAIL_PX))
    picture.save(file := io.BytesIO(), "JPEG")
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
