"""Deleting what may no longer be kept: faces past their grace period, and old visits."""

import time
from contextlib import suppress

from sqlalchemy import select

from core.errors import SidelongError
from core.gallery.clock import DAY_S, longest_step_s
from core.gallery.decisions import Decision
from core.gallery.erasures import remove_face
from core.gallery.errors import DamagedError, NoSuchPersonError
from core.gallery.gallery import Gallery
from core.gallery.person import Person
from core.gallery.storage import schema

VISITS_AT_ONCE = 5000  # so that no kiosk waits long for its turn to write


def purge(gallery: Gallery) -> list[str]:
    """Deletes what is due by both the system clock and trusted time. Returns what the operator should know."""
    if gallery.site.is_damaged("settings"):
        return ["The settings are damaged, so the defaults apply and nothing is purged. Check and save them again."]
    settings, (now_s, trusted_s) = gallery.settings, gallery.keep_time()
    sure_s = min(now_s, trusted_s)
    _purge_visits(gallery, sure_s - settings.visit_retention_days * DAY_S)
    _purge_faces(gallery, sure_s - settings.consent_grace_days * DAY_S)
    if gallery.clock.ahead_of_server_s:
        return [gallery.clock.fault]
    if abs(now_s - trusted_s) <= longest_step_s(settings):
        return []
    days, way = abs(now_s - trusted_s) / DAY_S, "ahead of" if now_s > trusted_s else "behind"
    return [
        f"The clock is {days:,.0f} days {way} the last time that the gallery trusts, so purging is held back and "
        "consent expires by the later of the two. Correct the clock or, if it is right, confirm it with the maintain "
        "command's trust-clock option."
    ]


def trust_clock(gallery: Gallery) -> None:
    """Sets the trusted time to the system clock, which the operator has confirmed."""
    if gallery.clock.ahead_of_server_s:
        raise SidelongError(gallery.clock.fault)
    now_s, kept_since_s = time.time(), schema.people.c.kept_since_s
    with gallery._store.writing() as writer:
        writer.connection.execute(schema.header.update().values(clock_seen_s=now_s, clock_trusted_s=now_s))
        writer.connection.execute(schema.people.update().where(kept_since_s > now_s).values(kept_since_s=now_s))
        writer.audit("trust clock")
    gallery.refresh()


def _purge_visits(gallery: Gallery, before_s: float) -> None:
    too_old = select(schema.visits.c.id).where(schema.visits.c.time_s < before_s)
    while gallery._store.database.rows(too_old.limit(1)):
        with gallery._store.writing() as writer:
            some = schema.visits.delete().where(schema.visits.c.id.in_(too_old.limit(VISITS_AT_ONCE)))
            writer.audit("purge visits", detail=f"visits: {writer.connection.execute(some).rowcount}")
    # Deliveries get a day more, in which a running sender gives them up itself and reports that.
    for times, until_s in (schema.pulses.c.time_s, before_s), (schema.deliveries.c.queued_s, before_s - DAY_S):
        if gallery._store.database.rows(select(times).where(times < until_s).limit(1)):
            with gallery._store.writing() as writer:
                writer.connection.execute(times.table.delete().where(times < until_s))


def _purge_faces(gallery: Gallery, before_s: float) -> None:
    """Removes faces whose consent expired before `before_s`. Imported ones first get a full grace period here."""
    people = schema.people.c
    gallery.refresh()
    expired = [person.id for person in gallery.everyone.values() if _expired_before(person, before_s)]
    long_here = select(people.id).where(people.kept_since_s < before_s)
    for (person_id,) in gallery._store.database.rows_among(long_here, people.id, expired, batch=500):
        with suppress(NoSuchPersonError, DamagedError), gallery._changing() as writer:
            person = writer.person(person_id)
            if person.consent and _expired_before(person, before_s):  # unless just renewed elsewhere
                remove_face(writer, person, Decision(person_id, "lapse", person.consent.agreed_at.timestamp()))


def _expired_before(person: Person, time_s: float) -> bool:
    return person.consent is not None and person.consent.expires_at.timestamp() < time_s
