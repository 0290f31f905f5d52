"""The site's time zone, for machines that have been left on UTC, as a fresh system is."""

import os
import time
from contextlib import suppress
from datetime import datetime
from zoneinfo import ZoneInfo, available_timezones

from core.errors import SidelongError

_adopted = ""


def own_time_zone() -> str:
    """The name of this machine's zone; empty if it has none, or is on UTC."""
    from tzlocal import get_localzone_name

    with suppress(LookupError):
        if time.tzname[0] != "UTC" and (name := get_localzone_name()) in available_timezones():
            return name if datetime.now(ZoneInfo(name)).utcoffset() == datetime.now().astimezone().utcoffset() else ""
    return ""


def check_time_zone(name: str) -> None:
    """Raises if the name is not listed. `ZoneInfo` is no test: on Windows it takes spellings that Linux refuses."""
    if name and name not in available_timezones():
        raise SidelongError(f"There is no time zone {name!r}. Give one such as Europe/Berlin.")


def adopt_time_zone(name: str) -> None:
    """Puts this process into the site's zone if its machine is on UTC. Windows cannot, but asks for one at set-up."""
    global _adopted
    current = os.environ.get("TZ", "")
    if name and name != current and (time.tzname[0] == "UTC" or current == _adopted != "") and hasattr(time, "tzset"):
        os.environ["TZ"] = _adopted = name
        time.tzset()
