"""Merging two records of one person."""

from dataclasses import dataclass
from typing import Self

from core.enrolment.same_person import not_yet_held, sort_faces
from core.errors import SidelongError
from core.gallery import Gallery, Person
from core.gallery.access import Permission, require
from core.gallery.captures import check_capture_count


@dataclass(frozen=True)
class Merge:
    """A merge that the same-person rule allows, for the operator to confirm. Captures are given by id."""

    keep: Person
    other: Person
    merged: Person
    unproven: tuple[str, ...]  # the other's captures that could not be shown to be of the same face
    withdrawn: int  # how many captures go because either record withdrew consent after they were taken

    @classmethod
    def planned(cls, gallery: Gallery, keep: Person, other: Person) -> Self:
        """Plans a merge. Raises if both records have a face and these cannot be shown to be the same."""
        require(Permission.MERGE)
        if keep.id == other.id:
            raise SidelongError(f"Both are the one record of {keep.label}. Give their refs or ids.")
        kept, giver = gallery.with_withdrawals_applied(keep, other)
        offered = {face: capture_id for capture_id, face in gallery.captures(giver).items()}
        held = list(gallery.captures(kept).values())
        fresh = not_yet_held(gallery, kept, list(offered))
        theirs, others, unproven = sort_faces(fresh, held=held) if held else (fresh, [], [])
        if others or len(unproven) == len(offered) > 0:
            verdict = "have different faces" if others else "could not be shown to have the same face"
            raise SidelongError(
                f"{keep.label} and {other.label} {verdict}, so they were not merged. If they are one person, remove "
                "the wrong capture or add a good one from the front to each, and try again."
            )
        check_capture_count(len(kept.capture_ids) + len(theirs))
        merged = kept.merged_with(giver, [offered[face] for face in theirs])
        withdrawn = len(keep.capture_ids + other.capture_ids) - len(kept.capture_ids + giver.capture_ids)
        return cls(keep, other, merged, tuple(offered[face] for face in unproven), withdrawn)

    @property
    def summary(self) -> str:
        """Describes what the merge will do."""
        merged, other = self.merged, self.other
        moving = len(set(merged.capture_ids) & set(other.capture_ids))
        numbers = ", ".join(str(other.capture_ids.index(each) + 1) for each in self.unproven)
        has_badge = self.keep.membership.badge or other.membership.badge
        lost = {self.keep.badge_number, other.badge_number} - {merged.badge_number, None} if has_badge else set()
        sentences = [
            f"{merged.label} stays, and takes the place and the visits of {other.label}.",
            moving and not self.keep.has_face and f"The face of {other.name} will be named {merged.name}.",
            moving and f"Captures that move: {moving}.",
            numbers and f"Erased, as they could not be shown to be the same face: captures {numbers} of {other.label}.",
            self.withdrawn and f"Captures erased, as this person has since withdrawn their face: {self.withdrawn}.",
            *(f"Their badge is {merged.badge_number}, and {number} stops working." for number in lost),
            merged.membership.until and f"Member until {merged.membership.until}.",
            merged.membership.suspended and "They are suspended.",
        ]
        return " ".join(each for each in sentences if isinstance(each, str) and each)

    def carry_out(self, gallery: Gallery) -> Person:
        unmoved = [each for each in self.other.capture_ids if each not in self.merged.capture_ids]
        return gallery.merge(self.keep, self.other, dropped_captures=self.unproven, repeats=unmoved)
