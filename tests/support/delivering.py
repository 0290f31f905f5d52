"""A kiosk reduced to its events."""

from contextlib import closing, contextmanager
from unittest.mock import patch

from core.kiosk.delivery.delivery import Delivery
from core.kiosk.delivery.destinations import configured, send_test
from core.kiosk.events import Events


@contextmanager
def kiosk(gallery):
    """Gives `tell`. An event with a `visit` is first logged under that id."""
    with closing(Delivery(gallery)) as delivery:

        def tell(event, person=None, **details):
            if "visit" in details:
                with patch("core.gallery.logs.new_id", return_value=details["visit"]):
                    gallery.visits.record(person or details["name"])
            Events(delivery.tell).tell(event, person, **details)

        yield tell


def settle(gallery, receiver):
    """Once a test event is through, so is anything that was on its way."""
    count = len(receiver.of_kind("test"))
    send_test(gallery, receiver.name, configured(gallery, receiver.name))
    receiver.wait_for("test", count + 1)
