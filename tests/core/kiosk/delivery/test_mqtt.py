import json
import re

import pytest

from core.errors import SidelongError
from core.kiosk.delivery.destination import DeliveryError
from core.kiosk.delivery.destinations import prepare
from core.kiosk.delivery.state import state_of
from tests.support.delivering import kiosk, settle
from tests.support.receivers import eventually


def test_home_assistant_finds_an_entity_for_a_match_and_nothing_else_is_retained(gallery, ada, broker, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "front.door #1")
    with kiosk(gallery) as tell:
        tell("match", ada, live=True)
        tell("visit", ada, visit="v1")
        broker.wait_for("visit")
    later = []
    with broker.subscriber(later.append):
        settle(gallery, broker)
        eventually(lambda: later and later[-1].topic.endswith("/test"))
    (discovery,) = [message for message in later if message.retain]
    assert re.fullmatch(r"homeassistant/device/[\w-]+/config", discovery.topic, re.ASCII)
    device = json.loads(discovery.payload)
    assert device["device"]["identifiers"]
    assert device["origin"]["name"] == "Sidelong"
    entities = device["components"]
    assert len({entity["unique_id"] for entity in entities.values()}) == len(entities)
    assert entities["match"]["state_topic"] == "sidelong/front_door__1/match"
    (match,) = [message for message in broker.messages if message.topic == entities["match"]["state_topic"]]
    assert json.loads(match.payload)["event_type"] in entities["match"]["event_types"]
    assert match.qos == 0


def test_kiosks_whose_names_are_in_another_script_have_topics_of_their_own(gallery, broker):
    with kiosk(gallery) as tell:
        for name in "入口", "出口":
            tell("cleared", kiosk=name)
        broker.wait_for("cleared", 2)
    assert len({message.topic for message in broker.messages if message.topic.endswith("/cleared")}) == 2


def test_a_match_has_an_expiry_for_a_broker_that_is_set_to_keep_qos_0(gallery, ada, broker):
    with kiosk(gallery) as tell:
        tell("match", ada, live=True)
        tell("visit", ada, visit="v1")
        broker.wait_for("match"), broker.wait_for("visit")
    (match,) = (message for message in broker.messages if message.topic.endswith("/match"))
    assert (match.qos, match.retain) == (0, False)
    assert 0 < match.properties.MessageExpiryInterval <= 30


def test_a_topic_that_the_broker_forbids_loses_no_visit(gallery, ada, broker):
    broker.set_up(gallery, topic="forbidden")
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        eventually(lambda: "Not authorized" in state_of(gallery, "mqtt").problem)
        assert gallery.deliveries.count("mqtt") == 1
        broker.set_up(gallery, topic="sidelong/gym", discovery="forbidden")
        broker.wait_for("visit")
    with pytest.raises(DeliveryError, match="forbidden/device"):
        settle(gallery, broker)


def test_discovery_can_be_left_out(gallery, broker):
    broker.set_up(gallery, discovery="")
    settle(gallery, broker)
    assert len(broker.messages) == 1


def test_a_password_goes_with_its_user(gallery, broker):
    assert prepare(gallery, "mqtt", {"topic": "gym"}).values["password"] == broker.secret
    assert prepare(gallery, "mqtt", {"user": ""}).values["password"] == ""


@pytest.mark.parametrize("topic", ["", "a/#", "a/+/b", "$SYS", "/a", "a/", "a//b"])
def test_a_topic_that_cannot_be_published_on_is_refused(gallery, topic):
    with pytest.raises(SidelongError, match="topic"):
        prepare(gallery, "mqtt", {"address": "mqtt://localhost", "topic": topic})
