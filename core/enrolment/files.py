"""From a person's files to captures that may be stored under their name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.enrolment.people import add_to_person, capture_from
from core.enrolment.review import INDISTINCT, INDISTINCT_ADVICE
from core.enrolment.same_person import CLEAR_VIEW, not_yet_held, sort_faces, sort_for_person
from core.errors import SidelongError
from core.frame import Frame
from core.gallery import MAX_CAPTURES, Consent, Person
from core.head.face import Face, most_frontal
from core.recognition.recogniser import Recogniser

Captures = dict[Face, Path]
ASK_THE_WINDOW = "If it is, add it from their entry in the window, which shows both faces."


@dataclass
class Remarks:
    """Messages for the operator: `errors` say what was refused, and `notes` are for information."""

    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class FileEnrolment:
    """Turns files into captures, on any thread. `read` gives a file's frame."""

    def __init__(self, recogniser: Recogniser, read: Callable[[Path], Frame]) -> None:
        self.recogniser, self._read = recogniser, read

    def captures_in(self, files: Sequence[Path], remarks: Remarks) -> Captures:
        """Makes a capture from each usable file, without checking whom it shows."""
        if len(files) > MAX_CAPTURES:
            raise SidelongError(f"{files[0]} is one of {len(files):,} files; a person may have {MAX_CAPTURES}.")
        captures = {}
        for file in dict.fromkeys(files):
            try:
                capture, notes = capture_from(self.recogniser.finder, self._read(file))
            except SidelongError as error:
                remarks.errors.append(str(error) if str(file) in str(error) else f"{file}: {error}")
            else:
                captures[capture] = file
                if self.recogniser.is_indistinct(capture):
                    notes.append(f"the face is {INDISTINCT}. {INDISTINCT_ADVICE}")
                remarks.notes.extend(f"{file}: {note}" for note in notes)
        return captures

    def captures_of_one(self, files: Sequence[Path], remarks: Remarks) -> Captures:
        """Makes captures from files that should show one person. Returns none if they show two people."""
        if not (captures := self.captures_in(files, remarks)):
            return {}
        theirs, others, unproven = sort_faces(list(captures))
        best = captures[theirs[0]]
        remarks.errors.extend(
            f"{captures[face]}: this is not the person in {best}. Take one out, or give each a name or ref."
            for face in others
        )
        if others:
            return {}
        for face in unproven:
            if (named := self._named(face)) and named != self._named(theirs[0]):
                remarks.errors.append(f"{captures[face]}: This shows {named.label}, so it was left out.")
            else:
                doubt = f"it could not be shown to be the person in {best}"
                remarks.notes.append(f"{captures[face]}: left out, as {doubt}. {ASK_THE_WINDOW}")
        if abs(most_frontal(theirs).pose.yaw_deg) > CLEAR_VIEW.yaw_deg:
            remarks.notes.append(f"{best}: a side view alone is a poor start. Add a picture from the front.")
        return {face: captures[face] for face in theirs}

    def add_to(self, person: Person, captures: Captures, consent: Consent, remarks: Remarks) -> int | None:
        """Adds the captures that are shown to be the person's, and counts the new ones. None if none is theirs.

        Whoever a capture shows will be named as this person, so none is added if one shows someone else.
        `consent` is recorded only with a first face.
        """
        recogniser = self.recogniser
        fresh = not_yet_held(recogniser.gallery, person, list(captures))
        if fresh and person.expired:
            remarks.errors.append(f"The consent of {person.name} has expired, so no face was added. Renew it first.")
            return None
        theirs, others, unproven = sort_for_person(recogniser, person, fresh)
        if others:
            if (other := self._named(others[0])) and other.id != person.id:
                refusal = (
                    f"This shows {other.label}, so nothing was added. Replace it, or merge two records of one person."
                )
            else:
                refusal = f"This face is not that of {person.name}, so nothing was added. {ASK_THE_WINDOW}"
            remarks.errors.append(f"{captures[others[0]]}: {refusal}")
            return None
        whom = f"the person in {captures[theirs[0]]}" if theirs and not person.has_face else person.name
        remarks.errors.extend(
            f"{captures[face]}: this could not be shown to be {whom}. {ASK_THE_WINDOW}" for face in unproven
        )
        if theirs:
            add_to_person(recogniser, person, theirs, consent)
        return len(theirs) if len(unproven) < len(captures) else None

    def _named(self, face: Face) -> Person | None:
        named = self.recogniser.judge(face).person
        return None if named is None else self.recogniser.gallery.person(named.id)
