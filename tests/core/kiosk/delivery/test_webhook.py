import pytest

from core.errors import SidelongError
from core.kiosk.delivery.destination import DeliveryError
from core.kiosk.delivery.state import state_of
from core.kiosk.delivery.webhook import Webhook, new_secret
from tests.support.delivering import kiosk, settle
from tests.support.receivers import Broker, WebhookReceiver, eventually


def test_a_retry_has_the_same_id_and_the_payload_that_the_specification_recommends(gallery, ada, hook):
    answers = iter([503, 500, 200])
    hook.answer = lambda _: (next(answers), {})
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        (visit,) = hook.wait_for("visit")
    payload = {"type": "kiosk.visit", "timestamp": visit["time"], "data": visit}
    sent = [(path, headers["webhook-id"], body) for path, headers, body in hook.requests]
    assert sent == [(hook.path, "v1", payload)] * 3


@pytest.mark.parametrize("status", [307, 500])
def test_a_match_is_neither_repeated_nor_redirected(gallery, ada, hook, status):
    with WebhookReceiver() as elsewhere:
        hook.answer = lambda _: (status, {"Location": elsewhere.settings["address"]})
        with kiosk(gallery) as tell:
            tell("match", ada, live=True)
    assert (len(hook.requests), elsewhere.requests) == (1, [])
    assert str(status) in state_of(gallery, "webhook").problem


def test_gone_stops_everything_until_it_is_saved_again(gallery, ada, hook):
    hook.answer = lambda _: (410, {})
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        eventually(lambda: "410" in state_of(gallery, "webhook").problem)
        hook.answer = lambda _: (200, {})
        tell("match", ada, live=True)
        hook.set_up(gallery)
        hook.wait_for("visit")
    assert [body["data"]["event"] for _, _, body in hook.requests] == ["visit", "visit"]


def test_retry_after_holds_visits_back_but_not_a_match(gallery, ada, hook):
    hook.answer = lambda event: (429, {"Retry-After": "600"}) if event["event"] == "visit" else (200, {})
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        eventually(lambda: "429" in state_of(gallery, "webhook").problem)
        tell("match", ada, live=True)
        hook.wait_for("match")
    assert (len(hook.requests), gallery.deliveries.count("webhook")) == (2, 1)


def test_a_path_may_be_typed_as_a_browser_shows_it(gallery, hook):
    hook.set_up(gallery, address=f" {hook.settings['address']}/front tür%21?key=a+b#part\n", secret=f"{hook.secret} ")
    settle(gallery, hook)
    assert hook.requests[0][0] == f"{hook.path}/front%20t%C3%BCr%21?key=a+b"


def test_something_that_speaks_no_http_is_named_as_such(gallery, hook):
    with Broker() as broker:
        hook.set_up(gallery, address=broker.settings["address"].replace("mqtt", "http"))
        with pytest.raises(DeliveryError, match=r"no HTTP answer|reset"):
            settle(gallery, hook)


@pytest.mark.parametrize("secret", ["", "hunter2", "whsec_c2hvcnQ=", "whsec_" + "A" * 100, "ü" * 40, "a phrase " * 5])
def test_a_secret_outside_the_specification_is_refused(secret):
    assert Webhook({"address": "http://localhost", "secret": new_secret()}).port == 80
    with pytest.raises(SidelongError, match="24 to 64"):
        Webhook({"address": "http://localhost", "secret": secret})
