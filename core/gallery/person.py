"""A person's record, their consent, and how one person is picked out by id, ref or name."""

import re
import secrets
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Self

import psutil

from core.errors import SidelongError
from core.gallery import clock
from core.gallery.errors import NoSuchPersonError
from core.settings import MAX_NOTICE_CHARACTERS, Settings

MAX_NAME_CHARACTERS = 200
MAX_CAPTURES = 200
# Control characters, halves of surrogate pairs, and the marks that reorder the text after them.
NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
LINE_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")


def new_id(letter: str) -> str:
    """Random, and led by a letter so that no spreadsheet takes it for a number."""
    return letter + secrets.token_hex(8)


@cache
def operator_name() -> str:
    """The account that runs this program."""
    return str(psutil.Process().username())


@dataclass(frozen=True, slots=True)
class Consent:
    """`attested` means that the operator vouches for it; otherwise the person saw `notice` on the screen.

    A renewal moves the expiry, and leaves the record of what was agreed to, when and how.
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
        """From now, for the site's term, to the site's notice unless another text is given."""
        notice = settings.consent_notice if notice is None else notice.strip()
        if not 0 < len(notice) <= MAX_NOTICE_CHARACTERS:
            raise SidelongError(f"Say what was consented to, in 1 to {MAX_NOTICE_CHARACTERS:,} characters.")
        now = clock.now()
        return cls(notice, now, now + timedelta(days=settings.consent_term_days), attested, operator_name())

    def renewed(self, settings: Settings) -> Self:
        """For the site's term from now, on the operator's word."""
        term = self.given(settings)
        return replace(self, expires_at=term.expires_at, renewed_at=term.given_at, renewed_by=term.recorded_by)


@dataclass(frozen=True, slots=True)
class Person:
    """`capture_ids` are oldest first. A template is good for as long as they stay the same."""

    id: str
    name: str
    ref: str | None
    consent: Consent
    enrolled_at: datetime
    capture_ids: tuple[str, ...]

    @property
    def expired(self) -> bool:
        return self.consent.expires_at <= clock.now()

    def is_called(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()

    def to_record(self) -> dict[str, Any]:
        renewed_at, renewed_by = self.consent.renewed_at, self.consent.renewed_by
        return {
            "id": self.id,
            "name": self.name,
            "ref": self.ref,
            "enrolled_s": self.enrolled_at.timestamp(),
            "captures": self.capture_ids,
            "consent": {
                "notice": self.consent.notice,
                "given_s": self.consent.given_at.timestamp(),
                "expires_s": self.consent.expires_at.timestamp(),
                "attested": self.consent.attested,
                "recorded_by": self.consent.recorded_by,
                **({} if renewed_at is None else {"renewed_s": renewed_at.timestamp(), "renewed_by": renewed_by}),
            },
        }

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        given = record["consent"]
        consent = Consent(
            sys.intern(given["notice"]),  # thousands share one text
            clock.moment(given["given_s"]),
            clock.moment(given["expires_s"]),
            given["attested"],
            given["recorded_by"],
        )
        if "renewed_s" in given:
            consent = replace(consent, renewed_at=clock.moment(given["renewed_s"]), renewed_by=given["renewed_by"])
        enrolled_at = clock.moment(record["enrolled_s"])
        return cls(record["id"], record["name"], record["ref"], consent, enrolled_at, tuple(record["captures"]))


def checked_name(text: str, *, what: str = "name") -> str:
    """One line of text in one Unicode form. Markup, quotes and formulas are text like any other."""
    text = text.strip()
    if len(text) > MAX_NAME_CHARACTERS:
        raise SidelongError(f"A {what} may have at most {MAX_NAME_CHARACTERS} characters; this has {len(text):,}.")
    text = _tidied(text)
    if all(character.isspace() or unicodedata.category(character) == "Cf" for character in text):  # nothing to see
        raise SidelongError(f"The {what} is empty.")
    if found := NOT_TEXT.search(text):
        raise SidelongError(f"A {what} cannot hold the control character U+{ord(found.group()):04X}.")
    return text


def checked_ref(text: str | None) -> str | None:
    return checked_name(text, what="ref") if text and text.strip() else None


def find_person(people: Iterable[Person], who: str) -> Person:
    """The one person with this id, ref or name. Letter case counts only where it tells people apart."""
    people, who = list(people), _tidied(who)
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
        ids = ", ".join(person.id for person in found[:10])
        raise SidelongError(f"{who!r} is ambiguous: it fits {len(found)} people. Give an id instead: {ids}.")
    return found[0]


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", LINE_BREAKS.sub(" ", text)).strip()
