import pytest

from core.gallery import open_gallery
from core.kiosk.delivery.destinations import DESTINATIONS
from tests.support.receivers import RECEIVERS, Broker, WebhookReceiver


@pytest.fixture
def gallery(home):
    with open_gallery() as opened:
        yield opened


@pytest.fixture
def ada(gallery):
    return gallery.enrol("Ada Müller", ref="ref-1815")


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    """Retries come quickly, and no event expires on a busy machine unless a test wants it to."""
    monkeypatch.setattr("core.kiosk.delivery.visit_sender.FIRST_PAUSE_S", 0.02)
    monkeypatch.setattr("core.kiosk.delivery.visit_sender.LONGEST_PAUSE_S", 0.1)
    monkeypatch.setattr("core.kiosk.delivery.visit_sender.CHECK_S", 0.02)
    monkeypatch.setattr("core.kiosk.delivery.message.FRESH_S", 30.0)
    monkeypatch.setattr("core.kiosk.delivery.route.TURN_S", 30.0)
    monkeypatch.setattr("core.kiosk.delivery.delivery.CLOSING_S", 60.0)


@pytest.fixture(params=DESTINATIONS)
def receiver(request, gallery):
    """One for each row of the table, so a new destination is held to the same contract."""
    with RECEIVERS[request.param]() as running:
        running.set_up(gallery)
        yield running


@pytest.fixture
def hook(gallery):
    with WebhookReceiver() as running:
        running.set_up(gallery)
        yield running


@pytest.fixture
def broker(gallery):
    with Broker(options="queue_qos0_messages true") as running:
        running.set_up(gallery)
        yield running
