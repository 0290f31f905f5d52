"""A person's record, with their membership and consent, and how one person is picked out by id, ref or name."""

import re
import secrets
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Self

import msgspec

from core.errors import SidelongError
from core.gallery import clock
from core.gallery.access import operator_name
from core.gallery.clock import GalleryClock
from core.gallery.errors import NoSuchPersonError
from core.gallery.search import folded, name_key
from core.settings import MAX_NOTICE_CHARACTERS, Settings

MAX_NAME_CHARACTERS = 200  # several times the longest real names
MAX_CAPTURES = 200  # keeps one person within an archive's record
MAX_GROUPS = 50  # more is a misread column
GROUP_SEPARATORS = re.compile(r"[,;]")
# Control characters, halves of surrogate pairs, and the marks that reorder the text after them.
NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
LINE_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
SYSTEM_CLOCK = GalleryClock()  # for a person who is in no gallery

Id = Annotated[str, msgspec.Meta(pattern=r"^[a-z][0-9a-f]{16}\Z")]
UnixTime = Annotated[float, msgspec.Meta(ge=-2e9, le=3e10)]  # about 1906 to 2920


class _ConsentRecord(msgspec.Struct, omit_defaults=True):
    notice: Annotated[str, msgspec.Meta(max_length=MAX_NOTICE_CHARACTERS)]
    given_s: UnixTime
    expires_s: UnixTime
    attested: bool
    recorded_by: str
    renewed_s: UnixTime | None = None
    renewed_by: str = ""


class _PersonRecord(msgspec.Struct, omit_defaults=True):
    """A person as a gallery and an archive store them. Format 1 has no membership, and always a face and consent."""

    id: Id
    name: str
    ref: str | None
    enrolled_s: UnixTime
    captures: tuple[Id, ...]
    consent: _ConsentRecord | None
    groups: tuple[str, ...] = ()
    member_until: date | None = None
    suspended: bool = False
    suspended_by_sheet: bool = False
    badge: str | None = None
    face_removed: str = ""
    former_refs: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    replaced_badges: tuple[str, ...] = ()


def new_id(letter: str) -> str:
    """A random id. It starts with a letter, so that no spreadsheet takes it for a number."""
    return letter + secrets.token_hex(8)


@dataclass(frozen=True, slots=True)
class Consent:
    """What a person agreed to, when, and until when. A renewal moves only the expiry.

    `attested` means that the operator vouches for it; otherwise the person saw `notice` on the screen.
    """

    notice: str
    given_at: datetime
    expires_at: datetime
    attested: bool
    recorded_by: str
    renewed_at: datetime | None = None
    renewed_by: str = ""

    @classmethod
    def given(cls, settings: Settings, *, attested: bool = False, notice: str | None = None) -> Self:
        """A consent that starts now and lasts the site's term, to the site's notice unless `notice` is given."""
        notice = settings.consent_notice if notice is None else notice.strip()
        if not 0 < len(notice) <= MAX_NOTICE_CHARACTERS:
            raise SidelongError(f"Say what was consented to, in 1 to {MAX_NOTICE_CHARACTERS:,} characters.")
        now = clock.now()
        return cls(notice, now, now + timedelta(days=settings.consent_term_days), attested, operator_name())

    @property
    def agreed_at(self) -> datetime:
        """When it was given or last renewed."""
        return self.renewed_at or self.given_at

    def to_record(self) -> _ConsentRecord:
        term_s = self.given_at.timestamp(), self.expires_at.timestamp()
        renewed_s = self.renewed_at.timestamp() if self.renewed_at else None
        return _ConsentRecord(self.notice, *term_s, self.attested, self.recorded_by, renewed_s, self.renewed_by)

    @classmethod
    def from_record(cls, record: _ConsentRecord) -> Self:
        term = clock.moment(record.given_s), clock.moment(record.expires_s)
        renewed_at = None if record.renewed_s is None else clock.moment(record.renewed_s)
        notice = sys.intern(record.notice)  # as thousands share one
        return cls(notice, *term, record.attested, record.recorded_by, renewed_at, record.renewed_by)

    def renewed(self, settings: Settings) -> Self:
        """A copy that expires one term from now, attested by the operator."""
        term = self.given(settings)
        return replace(self, expires_at=term.expires_at, renewed_at=term.given_at, renewed_by=term.recorded_by)


@dataclass(frozen=True, slots=True)
class Membership:
    """Whether someone may come in, and the groups that they are in. `until` is the last day, in local time."""

    groups: tuple[str, ...] = ()
    until: date | None = None
    suspended: bool = False
    suspended_by_sheet: bool = False  # a sheet may lift its own suspension, but not the desk's
    badge: str | None = None  # the badge number, if it differs from the ref
    replaced_badges: tuple[str, ...] = field(default=(), compare=False)  # by the desk; a sheet may still have one

    def merged_with(self, other: "Membership") -> "Membership":
        suspensions = [each for each in (self, other) if each.suspended]
        return Membership(
            groups=checked_groups([*self.groups, *other.groups]),
            until=max(filter(None, [self.until, other.until]), default=None),
            suspended=bool(suspensions),
            suspended_by_sheet=bool(suspensions) and all(each.suspended_by_sheet for each in suspensions),
            badge=self.badge or other.badge,
            replaced_badges=self.replaced_badges + other.replaced_badges,
        )


@dataclass(frozen=True, slots=True)
class Person:
    """Someone who is enrolled. `capture_ids` are oldest first; a template is good while they stay the same.

    `consent` covers only face recognition, so someone without captures has none.
    """

    id: str
    name: str
    ref: str | None
    consent: Consent | None
    enrolled_at: datetime
    capture_ids: tuple[str, ...]
    gallery_clock: GalleryClock = field(default=SYSTEM_CLOCK, compare=False, repr=False)
    membership: Membership = Membership()
    face_removed: str = ""  # "withdraw" or "lapse", from when that took their face until they consent again
    # An old sheet may still list them under one of these, or a folder hold their photo.
    former_refs: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()  # by `name_key`, as one that was given by mistake is someone else's

    @property
    def has_face(self) -> bool:
        return bool(self.capture_ids)

    @property
    def expired(self) -> bool:
        """Whether their consent has run out, so that their face is not matched."""
        return self.consent is not None and self.consent.expires_at <= self.gallery_clock.now()

    @property
    def membership_ended(self) -> bool:
        until = self.membership.until
        return until is not None and until < self.gallery_clock.today()

    @property
    def may_enter(self) -> bool:
        """Whether a kiosk may let them in. If not they are still recognised, to be sent to the desk."""
        return not (self.membership.suspended or self.membership_ended)

    @property
    def label(self) -> str:
        """The name for messages, with the ref to tell namesakes apart."""
        return f"{self.name} (ref {self.ref})" if self.ref else self.name

    @property
    def badge_number(self) -> str | None:
        return self.membership.badge or self.ref

    @property
    def name_keys(self) -> tuple[str, ...]:
        return name_key(self.name), *self.former_names

    def merged_with(self, other: "Person", capture_ids: Sequence[str]) -> "Person":
        """This record, with these of the other's captures and with whatever else it lacks."""
        captures, consents = (*self.capture_ids, *capture_ids), filter(None, [self.consent, other.consent])
        return replace(
            self,
            ref=self.ref or other.ref,
            capture_ids=captures,
            consent=max(consents, key=lambda each: each.expires_at) if captures else None,
            membership=self.membership.merged_with(other.membership),
            face_removed="" if captures else self.face_removed or other.face_removed,
            former_refs=_refs_besides(self.ref or other.ref, self, other),
            former_names=_names_besides(self.name, self, other),
        )

    def with_ref(self, ref: str | None) -> "Person":
        return replace(self, ref=ref, former_refs=_refs_besides(ref, self))

    def with_name(self, name: str) -> "Person":
        return replace(self, name=name, former_names=_names_besides(name, self))

    def is_called(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()

    def to_record(self) -> dict[str, Any]:
        consent, member = self.consent.to_record() if self.consent else None, self.membership
        basics = self.id, self.name, self.ref, self.enrolled_at.timestamp(), self.capture_ids, consent
        terms = member.groups or (), member.until, member.suspended, member.suspended_by_sheet, member.badge
        past = self.face_removed, self.former_refs, self.former_names, member.replaced_badges or ()
        return dict(msgspec.to_builtins(_PersonRecord(*basics, *terms, *past)))

    @classmethod
    def from_record(cls, fields: Mapping[str, Any], gallery_clock: GalleryClock = SYSTEM_CLOCK) -> Self:
        """Builds a person from a stored record. Raises `msgspec.ValidationError` if a field is malformed."""
        record = msgspec.convert(fields, _PersonRecord)
        if record.captures and record.consent is None:
            raise msgspec.ValidationError("A face needs consent.")
        consent = Consent.from_record(record.consent) if record.consent else None
        enrolled_at = clock.moment(record.enrolled_s)
        terms = record.groups, record.member_until, record.suspended, record.suspended_by_sheet, record.badge
        basics = record.id, record.name, record.ref, consent, enrolled_at, record.captures
        past = record.face_removed, record.former_refs, record.former_names
        return cls(*basics, gallery_clock, Membership(*terms, record.replaced_badges), *past)


def _refs_besides(ref: str | None, *people: Person) -> tuple[str, ...]:
    had = {each for person in people for each in (person.ref, *person.former_refs) if each}
    return tuple(sorted(had - {ref}))


def _names_besides(name: str, *people: Person) -> tuple[str, ...]:
    return tuple(sorted({each for person in people for each in person.name_keys} - {name_key(name)}))


def checked_name(text: str, *, what: str = "name") -> str:
    """Validates and normalises a name. Markup, quotes and formulas are text like any other."""
    text = text.strip()
    if len(text) > MAX_NAME_CHARACTERS:
        raise SidelongError(f"A {what} may have at most {MAX_NAME_CHARACTERS} characters; this has {len(text):,}.")
    text = tidied(text)
    if all(character.isspace() or unicodedata.category(character) == "Cf" for character in text):  # nothing to see
        raise SidelongError(f"The {what} is empty.")
    if found := NOT_TEXT.search(text):
        raise SidelongError(f"A {what} cannot hold the control character U+{ord(found.group()):04X}.")
    return text


def checked_ref(text: str | None) -> str | None:
    return checked_name(text, what="ref") if text and text.strip() else None


def checked_groups(names: Iterable[str]) -> tuple[str, ...]:
    """Validates group names, sorts them and drops repeats. Commas and semicolons separate groups."""
    parts = [part for name in names for part in GROUP_SEPARATORS.split(name) if part.strip()]
    groups = {group.casefold(): group for group in (checked_name(part, what="group") for part in reversed(parts))}
    if len(groups) > MAX_GROUPS:
        raise SidelongError(f"A person may be in at most {MAX_GROUPS} groups; this would make {len(groups):,}.")
    return tuple(groups[key] for key in sorted(groups))


def find_person(people: Iterable[Person], who: str) -> Person:
    """The one person with this id, ref or name. Letter case counts only where it tells people apart."""
    people, who = list(people), tidied(who)
    found = (
        [person for person in people if person.id == who]
        or [person for person in people if who in (person.ref, person.name)]
        or [
            person
            for person in people
            if person.is_called(who) or (person.ref and person.ref.casefold() == who.casefold())
        ]
    )
    if not found:
        raise NoSuchPersonError(f"Nobody has the id, ref or name {who!r}.")
    if len(found) > 1:
        names = {person.name for person in people}  # a ref that is also a name would be ambiguous too
        choices = ", ".join(repr(each.ref if each.ref and each.ref not in names else each.id) for each in found[:10])
        raise SidelongError(f"{who!r} is ambiguous: it fits {len(found)} people. Give a ref or id instead: {choices}.")
    return found[0]


def searchable(person: Person) -> str:
    """The text that a search looks in. It begins with the name, so it also serves as a sort key."""
    return folded("\n".join([person.name, person.ref or "", *person.membership.groups]))


def tidied(text: str) -> str:
    """The text as one line, stripped, in Unicode's composed form (NFC)."""
    return unicodedata.normalize("NFC", LINE_BREAKS.sub(" ", text)).strip()
