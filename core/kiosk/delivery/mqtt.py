"""Events as MQTT 5 messages, which Home Assistant discovers by itself."""

import json
import math
import re
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from core.errors import SidelongError
from core.gallery.person import new_id
from core.kiosk.delivery.destination import ADDRESS, AUTHORITY, DeliveryError, Destination, Field, discard_unsent
from core.kiosk.delivery.message import ALIVE, ALIVE_EVERY_S, TEST, VISIT, Message, as_id

# The events that become entities in Home Assistant, with their names there.
ENTITIES = {
    "admit": "Admit",
    "match": "Match",
    VISIT: "Visit",
    "guest": "Guest",
    "help": "Help wanted",
    "unknown": "Not recognised",
    "spoof": "Picture shown",
    "fault": "Fault",
    TEST: "Test",
}
TOPIC = re.compile(r"[^$+#/][^+#/]*(/[^+#/]+)*")


class Mqtt(Destination):
    title = "MQTT"
    about = "Publishes each event as JSON on TOPIC/KIOSK/EVENT, at a broker that speaks MQTT 5."
    ports: ClassVar = {"mqtts": 8883, "mqtt": 1883}
    shows_silence = True
    fields = (
        Field(ADDRESS, "Broker", "mqtts://HOST[:PORT], or mqtt://… without encryption."),
        Field("user", "User", "Empty if the broker needs none."),
        Field("password", "Password", "Empty if the broker needs none.", secret=True, needs="user"),
        Field("topic", "Topic", "The beginning of every event's topic.", default="sidelong"),
        Field("discovery", "Discovery prefix", "Home Assistant's. Empty announces nothing.", default="homeassistant"),
        AUTHORITY,
    )

    def __init__(self, values: Mapping[str, str]) -> None:
        super().__init__(values)
        if self.url.path.strip("/") or self.url.query:
            raise SidelongError("A broker's address ends with its host or port. The topic is a setting of its own.")
        if not TOPIC.fullmatch(self.values["topic"]) or not TOPIC.fullmatch(self.values["discovery"] or "none"):
            raise SidelongError("A topic or prefix is one or more words joined by /, without +, # or a leading $.")
        if self.values["password"] and not self.values["user"]:
            raise SidelongError("Name the user whose password this is.")

    @contextmanager
    def connect(self, message: Message) -> Iterator[Callable[[], None]]:
        """Connects a client with no thread, session or reconnection, so that nothing outlives this attempt."""
        client = Client(
            CallbackAPIVersion.VERSION2,
            f"sidelong{new_id('')[:15]}",  # every broker must take 23 letters and digits
            protocol=MQTTProtocolVersion.MQTTv5,
            reconnect_on_failure=False,
        )
        answers: list[ReasonCode] = []
        client.on_connect = lambda _client, _data, _flags, reason, _properties: answers.append(reason)
        client.on_publish = lambda _client, _data, _number, reason, _properties: answers.append(reason)
        client.on_unsubscribe = lambda *_: answers.append(ReasonCode(PacketTypes.UNSUBACK))  # any answer will do
        if self.values["user"]:
            client.username_pw_set(self.values["user"], self.values["password"] or None)
        if self.is_encrypted:
            client.tls_set_context(self.tls)
        client.on_socket_open = _send_without_delay
        client.connect_timeout = message.seconds_left()
        client.connect(self.host, self.port, clean_start=True)
        confirm = partial(self._await_answer, client, answers, message)
        try:
            confirm("the connection")
            # Sent each time, so a broker that has lost it gets it back. Only a test hears of a refusal.
            if prefix := self.values["discovery"]:
                device_id, device = self._device(message)
                topic = f"{prefix}/device/{device_id}/config"
                client.publish(topic, json.dumps(device), qos=int(message.kind == TEST), retain=True)
                confirm(f"the topic {topic}")
            yield partial(self._publish, client, message, confirm)
        except Exception:
            if isinstance(connection := client.socket(), socket.socket):
                discard_unsent(connection)
                connection.close()
            raise
        client.disconnect()

    def _publish(self, client: Client, message: Message, confirm: Callable[[str], None]) -> None:
        """Publishes a visit with QoS 1, and any other event with QoS 0 and an expiry, so that no broker keeps it."""
        topic = f"{self._topic(message)}/{message.kind}"
        payload = json.dumps({**message.event, "event_type": message.kind})
        if message.perishable:
            expiry = Properties(PacketTypes.PUBLISH)  # type: ignore[no-untyped-call]
            expiry.MessageExpiryInterval = math.ceil(message.seconds_left())
            client.publish(topic, payload, qos=0, properties=expiry)
        else:
            client.publish(topic, payload, qos=1)
        confirm(f"the topic {topic}")
        if message.perishable:
            # Nothing acknowledges QoS 0. The answer to this shows that it has left, and is not being retransmitted.
            client.unsubscribe(topic)
            confirm(f"the topic {topic}")

    def _await_answer(self, client: Client, answers: list[ReasonCode], message: Message, what: str) -> None:
        while not answers:
            if client.loop(message.seconds_left()) and not answers:
                raise DeliveryError(f"{self.label} closed the connection. Is it a broker for MQTT 5, on this scheme?")
        if (answer := answers.pop()).is_failure:
            raise DeliveryError(f"{self.label} refused {what}: {answer}.")

    def _topic(self, message: Message) -> str:
        return f"{self.values['topic']}/{as_id(str(message.event['kiosk']))}"

    def _device(self, message: Message) -> tuple[str, dict[str, object]]:
        """Home Assistant's id and discovery payload for this kiosk.

        It has no availability topic: an entity that becomes available again changes state, to its last `match`.
        """
        topic = self._topic(message)
        device_id = as_id(topic)
        components: dict[str, object] = {
            kind: {
                "platform": "event",
                "name": name,
                "unique_id": f"{device_id}_{kind}",
                "state_topic": f"{topic}/{kind}",
                "event_types": [kind],
            }
            for kind, name in ENTITIES.items()
        }
        components[ALIVE] = {
            "platform": "binary_sensor",
            "name": "Running",
            "device_class": "running",
            "unique_id": f"{device_id}_{ALIVE}",
            "state_topic": f"{topic}/{ALIVE}",
            "value_template": "ON",
            "off_delay": round(2.5 * ALIVE_EVERY_S),  # one lost message raises no alarm
        }
        device = {"identifiers": [device_id], "name": f"Sidelong {message.event['kiosk']}", "model": "Kiosk"}
        return device_id, {"device": device, "origin": {"name": "Sidelong"}, "components": components}


def _send_without_delay(_client: Client, _data: object, connection: Any) -> None:
    """Turns off Nagle's algorithm, which would hold the event some 40 ms behind the announcement."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
