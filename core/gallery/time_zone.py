"""The site's time zone, for machines that have been left on UTC, as a fresh system is."""

import os
import time
from contextlib import suppress

from core.gallery.site import SiteRecords

RECORD = "time zone"


def offer_time_zone(site: SiteRecords) -> None:
    """Stores this machine's zone, if it has one and the site has none yet."""
    if not _is_on_utc() and site.get(RECORD) is None:
        from tzlocal import get_localzone_name

        with suppress(LookupError):  # the zone has no name
            site.put(RECORD, get_localzone_name())


def adopt_time_zone(site: SiteRecords) -> None:
    """Puts this process into the site's zone if it is on UTC, or its doors and days would be hours off.

    Windows cannot, but asks for a zone when it is installed.
    """
    if _is_on_utc() and (zone := site.get(RECORD)) and zone != os.environ.get("TZ") and hasattr(time, "tzset"):
        os.environ["TZ"] = zone
        time.tzset()


def _is_on_utc() -> bool:
    return not (time.timezone or time.daylight)
