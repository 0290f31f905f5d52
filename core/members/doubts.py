"""Reasons to doubt that a sheet's row, or its photo, is of the person whom it seems to be of."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

from core.enrolment.identity import Match, Shared
from core.enrolment.spelling import is_respelling
from core.gallery import Gallery, Person
from core.gallery.search import name_key, ref_key
from core.members.listing import Listed, MemberList
from core.members.record import iso_day

CORRECT_IT = "Correct the row, unless this is someone new."
REMOVE_IT = "Remove the row, unless this is someone new."
SORTED_ALONE = "Check that the names were not sorted apart from their rows."
FACE_REMOVED = {"withdraw": "has withdrawn their face", "lapse": "let their consent lapse"}


class Doubts:
    """Compares rows with who is, or was, here. Each `about_` method yields its reasons, the gravest first."""

    def __init__(self, gallery: Gallery, listing: MemberList) -> None:
        self._gallery, self._former, self._is_typed = gallery, gallery.former_people(), listing.is_typed
        # Who was here before the import. A person whom the operator has just typed in is not compared with them.
        self._members = [] if listing.is_typed else list(gallery.everyone.values())
        self._ids_by_past_ref = defaultdict[str, list[str]](list)
        self._members_by_ref_key = defaultdict[str, list[Person]](list)
        for person in self._members:
            if person.ref:
                self._members_by_ref_key[ref_key(person.ref)].append(person)
            for ref in person.former_refs:
                self._ids_by_past_ref[ref_key(ref)].append(person.id)
        # A manifest lists pictures and not the membership, so it need not have everyone, nor a picture only once.
        rows = [] if listing.needs_faces else [each for each in listing.people if not each.skipped]
        lists_members = 2 * sum(bool(gallery.called(each.name)) for each in rows) > len(rows)  # and not only joiners
        self._listed_refs = {ref_key(each.ref) for each in rows if each.ref and lists_members}
        holders = ((gallery.with_ref(each.ref or ""), each.name) for each in listing.people)
        self._displaced = {holder.name.casefold() for holder, name in holders if holder and not holder.is_called(name)}
        pictured = {(file, name_key(each.name)) for each in rows for file in each.files}
        self._names_with_file = Counter(file for file, _ in pictured)

    def erasure_of(self, name: str, ref: str | None = None) -> str:
        """The day on which a record of this name was erased, or ""."""
        former = self._former.find(name, ref)
        return iso_day(former.at) if former and former.same_name and former.kept_id is None else ""

    def may_be_renamed(self, listed: Listed) -> bool:
        """Whether "renamed" may release this row. Not if its name was erased, or has moved from another row.

        The operator gives that answer for a whole sheet at once, so it must not cover such likely mistakes.
        """
        return not (self.erasure_of(listed.name, listed.ref) or listed.name.casefold() in self._displaced)

    def about_newcomer(self, listed: Listed, match: Match, *, has_photo: bool) -> Iterator[str]:
        """Why a row that matches nobody may still be of someone who is, or was, here."""
        if match.person and match.shared is Shared.REF:
            clash = f"Ref {listed.ref} is {match.person.name}, not {listed.name}."
            for namesake in self._gallery.called(listed.name):
                yield f"{clash} {namesake.label} is here too. {SORTED_ALONE}"
            if erasure := self.erasure_of(listed.name, listed.ref):
                yield f"{clash} This row's record was erased on {erasure}. {REMOVE_IT}"
            yield f"{clash} Is that a new name, or someone new?"
        if match.person and match.shared is Shared.SIMILAR_REF:
            yield f"Ref {listed.ref} looks like that of {match.person.label}. Correct it, unless this is someone new."
        if self._is_typed:
            return
        if former := self._former.find(listed.name, listed.ref):
            kept = self._gallery.person(former.kept_id) if former.kept_id else None
            fate = f"merged into {kept.label}" if kept else "erased"
            whose = "This row's record" if former.same_name else f"The last record with ref {listed.ref}"
            yield f"{whose} was {fate} on {iso_day(former.at)}. {REMOVE_IT}"
        if has_photo:  # it may be a removed face, under another ref
            remedy = REMOVE_IT if listed.ref else "Give the row a ref."
            for namesake in self._ever_called(listed.name):
                if namesake.face_removed:
                    yield f"{namesake.label} {FACE_REMOVED[namesake.face_removed]}. {remedy}"
            if erasure := self.erasure_of(listed.name):
                yield f"Someone of this name was erased on {erasure}. {remedy}"
        yield from self._about_mistakes(listed, match, has_photo=has_photo)

    def about_photo(self, listed: Listed, match: Match, person: Person | None, leaver: Person | None) -> Iterator[str]:
        """Why a first photo, of `person` or a newcomer, may be of the ref's earlier holder or of a removed face."""
        if any(self._names_with_file[file] > 1 for file in listed.files):
            yield "A row with another name has the same photo"
        key = ref_key(listed.ref or "")
        if any(file.stem != listed.ref and ref_key(file.stem) == key for file in listed.files):  # 0007.jpg for ref 7
            for other in self._members_by_ref_key[key]:
                if other.id not in [each.id for each in (person, leaver) if each]:
                    yield f"The file's name also fits {other.label}"
        holders = filter(None, [leaver, *self._past_holders(listed)])
        others = [each for each in holders if not (person and each.id == person.id)]
        namesakes = [] if person else self._gallery.called(listed.name)
        own = [person] if person else [each for each in namesakes if not (each.ref and listed.ref)]
        yield from (f"{each.name} {FACE_REMOVED[each.face_removed]}" for each in (*own, *others) if each.face_removed)
        for holder in others:
            if not holder.has_face or holder.expired:
                yield f"Ref {listed.ref} was that of {holder.name}, whose face is not here to compare"
            if match.shared is Shared.FACE and match.person and match.person.id == holder.id:
                yield f"This is {holder.name}, who had ref {listed.ref}"
        if match.shared is Shared.SIMILAR_REF and match.person:
            yield f"This may be {match.person.label}"
        if (former := self._former.find(listed.name, listed.ref)) and former.kept_id is None:
            yield "Someone with this ref or name was erased"

    def about_record(self, person: Person) -> Iterator[str]:
        """Why this may be a second record, added without a photo, of someone whose face had been removed."""
        for namesake in self._ever_called(person.name):
            if namesake.face_removed and namesake.enrolled_at < person.enrolled_at:
                yield f"{namesake.label} {FACE_REMOVED[namesake.face_removed]}"
        if (former := self._former.find(person.name, None)) and not former.kept_id and former.at < person.enrolled_at:
            yield "Someone of this name was erased"

    def _about_mistakes(self, listed: Listed, match: Match, *, has_photo: bool) -> Iterator[str]:
        """The row is of someone who is here, but has another ref, another form of their name, or another's face."""
        for holder in self._past_holders(listed):
            if is_respelling(holder.name, listed.name) or name_key(listed.name) in holder.former_names:
                yield f"{holder.label} no longer has ref {listed.ref}. {CORRECT_IT}"
        for holder in self._ever_called(listed.name):
            if not (holder.is_called(listed.name) or (listed.ref and holder.ref)):
                tie = "was called" if name_key(listed.name) in holder.former_names else "is here, and may be"
                yield f"{holder.label} {tie} {listed.name}. {CORRECT_IT}"
        for namesake in self._gallery.called(listed.name):
            if match.person and match.shared is Shared.FACE and not match.person.is_called(listed.name):
                yield f"The photo shows {match.person.label}, and {namesake.label} is here too. {SORTED_ALONE}"
            has_another_face = has_photo and namesake.has_face and match.shared is Shared.NAME
            is_unlisted = self._listed_refs and namesake.ref and ref_key(namesake.ref) not in self._listed_refs
            if listed.ref and is_unlisted and not has_another_face and not namesake.membership_ended:
                yield f"{namesake.label} is here, and no row has that ref. Correct one, unless this is someone new."

    def _past_holders(self, listed: Listed) -> list[Person]:
        """Those who used to have the row's ref."""
        return list(filter(None, map(self._gallery.person, self._ids_by_past_ref.get(ref_key(listed.ref or ""), ()))))

    def _ever_called(self, name: str) -> list[Person]:
        """Those who have or had this name, with any accents and in any order of words."""
        return list(filter(None, map(self._gallery.person, self._ids_by_name_key.get(name_key(name), ()))))

    @cached_property
    def _ids_by_name_key(self) -> dict[str, list[str]]:
        """Built on first use: it hashes every name, and only a newcomer or a first photo needs it."""
        index = defaultdict[str, list[str]](list)
        for person in self._members:
            for key in person.name_keys:
                index[key].append(person.id)
        return index
