"""The kinds of destination, and setting, testing and turning off each, for the window and the commands alike.

Their settings are sealed in the gallery, so all its kiosks follow them. Archives carry them.
"""

import json
from collections.abc import Mapping
from functools import lru_cache

from core.errors import SidelongError
from core.gallery import Gallery, clock
from core.gallery.access import Permission, require
from core.gallery.logs import kiosk_name
from core.gallery.person import new_id
from core.kiosk.delivery.destination import ADDRESS, AUTHORITY, CERTIFICATES, DeliveryError, Destination
from core.kiosk.delivery.message import TEST, Message
from core.kiosk.delivery.mqtt import Mqtt
from core.kiosk.delivery.reports import Report, file_report, record_name, revision_of
from core.kiosk.delivery.webhook import Webhook
from core.kiosk.doors.policy import doors_of
from core.runtime.certificates import read_authority
from core.runtime.home import full_path

DESTINATIONS: dict[str, type[Destination]] = {
    "webhook": Webhook,
    "mqtt": Mqtt,
}


def configured(gallery: Gallery, name: str) -> Destination | None:
    """The destination as it is saved, or None while it is off. Answers from memory."""
    record = gallery.site.get(record_name(name))
    return _cached_destination(name, json.dumps(record["values"])) if record else None


@lru_cache(maxsize=len(DESTINATIONS))
def _cached_destination(name: str, values: str) -> Destination:
    """Builds a destination. Cached, as that loads the system's certificates."""
    return DESTINATIONS[name](json.loads(values))


def prepare(gallery: Gallery, name: str, changes: Mapping[str, str]) -> Destination:
    """Applies changes to the saved settings and validates them. A new address needs its secrets given again."""
    kind, saved = DESTINATIONS[name], configured(gallery, name)
    values = dict(saved.values) if saved else {}
    typed = {
        field.name: changes[field.name] if field.secret else changes[field.name].strip()
        for field in kind.fields
        if field.name in changes
    }
    for field in kind.fields:
        if field.needs and not (values | typed).get(field.needs):
            values.pop(field.name, None)
    if typed.get(ADDRESS, values.get(ADDRESS)) != values.get(ADDRESS):
        for field in kind.fields:
            if field.secret and values.get(field.name) and field.name not in typed:
                raise SidelongError(f"The address has changed, so give the {field.label.lower()} again.")
    # The saved file may be on another kiosk's disk. If it is here, it may have been renewed.
    file = typed.get(AUTHORITY.name)
    if file is not None and (file != values.get(AUTHORITY.name) or full_path(file).is_file()):
        typed[CERTIFICATES] = file and read_authority(file)
    return kind(values | typed)


def turn_on(gallery: Gallery, name: str, destination: Destination) -> None:
    """Saves a destination's settings. Running kiosks pick them up, and send the visits that are waiting."""
    require(Permission.DOORS)
    settings = {"revision": new_id("r"), "values": destination.values}
    gallery.site.put(record_name(name), settings, audit=("set destination", f"{name}: {destination.label}"))


def turn_off(gallery: Gallery, name: str) -> None:
    """Deletes a destination's settings and secrets, and the visits that wait for it."""
    require(Permission.DOORS)
    gallery.site.put(record_name(name), None, audit=("remove destination", name))
    gallery.deliveries.remove(name)


def send_test(gallery: Gallery, name: str, destination: Destination) -> None:
    """Sends a `test` event, which names nobody. With the saved settings, the outcome becomes this machine's report."""
    require(Permission.DOORS)
    saved, revision, problem = configured(gallery, name), revision_of(gallery, name), ""
    event = {"time": clock.now().astimezone().isoformat(timespec="milliseconds"), "event": TEST}
    event |= {"kiosk": doors_of(gallery).name_of(kiosk_name()), "event_id": new_id("e")}
    try:
        destination.send(Message(event))
    except DeliveryError as error:
        problem = str(error)
        raise
    finally:
        if saved is not None and saved.values == destination.values:
            file_report(gallery, name, Report.now(revision, problem))
