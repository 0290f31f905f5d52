"""Making a capture from a picture, and storing captures as a person."""

from collections.abc import Sequence

from core.errors import SidelongError
from core.frame import Frame
from core.gallery import Consent, Newcomer, Person
from core.head.checks.liveness import Liveness, check_liveness
from core.head.checks.quality import TO_ENROL_SIDE, Quality
from core.head.face import Face
from core.head.finding.finder import FaceFinder
from core.head.subject import is_in_doubt, main_face, without_bystanders
from core.recognition.recogniser import Recogniser


def capture_from(finder: FaceFinder, frame: Frame) -> tuple[Face, list[str]]:
    """The capture in a file's frame, and notes on what is poor about it. Only an unusable one is refused."""
    faces = finder.find_upright(frame)
    if (face := main_face(faces)) is None:
        raise SidelongError("no face was found.")
    if is_in_doubt(face, faces):
        raise SidelongError("there is more than one face, and none stands out. Crop the picture to one person.")
    liveness = check_liveness(face)
    if liveness is Liveness.SPOOF:
        raise SidelongError("this is a spoof: the depth shows a picture of a face and no head, or its unit is wrong.")
    notes = [f"the face is {flaw.description}." for flaw in Quality.of(face).flaws(TO_ENROL_SIDE)]
    if liveness.live is False:
        notes.append("the depth is too poor to show that the face is live.")
    if len(faces) > 1:
        notes.append("there is more than one face. The most prominent was taken, and the others were blanked.")
    if face.frame is not frame:
        notes.append("the picture lay on its side or upside down, and was turned upright.")
    return without_bystanders(face, faces).head_region(), notes


def described(recogniser: Recogniser, newcomer: Newcomer) -> Newcomer:
    """The newcomer with their template, so that they can be matched as soon as they are stored."""
    frontal_first = sorted(newcomer.captures, key=lambda face: face.off_frontal_deg)  # the first gives the thumbnail
    return newcomer._replace(captures=frontal_first, templates=recogniser.describe(frontal_first))


def enrol_person(recogniser: Recogniser, name: str, captures: Sequence[Face], consent: Consent) -> str:
    """Stores a new person with their template, and returns their id."""
    return recogniser.gallery.enrol_many([described(recogniser, Newcomer(name, captures, consent))])[0].id


def add_to_person(
    recogniser: Recogniser, person: Person, captures: Sequence[Face], consent: Consent | None = None
) -> None:
    """Adds captures that were checked against this record, and rebuilds its template. A first face needs `consent`."""
    recogniser.rebuild(recogniser.gallery.add_captures(person.id, captures, consent, as_seen=person).id)
