"""Sending a kiosk's events to doors and other systems: visits until they arrive, all else at once or never."""

from core.kiosk.delivery.delivery import Delivery, send_waiting
from core.kiosk.delivery.destination import ADDRESS, Destination, Field
from core.kiosk.delivery.destinations import DESTINATIONS, configured, prepare, send_test, turn_off, turn_on
from core.kiosk.delivery.reports import reports_on
from core.kiosk.delivery.state import state_of

__all__ = [
    "ADDRESS",
    "DESTINATIONS",
    "Delivery",
    "Destination",
    "Field",
    "configured",
    "prepare",
    "reports_on",
    "send_test",
    "send_waiting",
    "state_of",
    "turn_off",
    "turn_on",
]
