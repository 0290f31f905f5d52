from core.gallery import open_gallery
from core.kiosk.delivery.state import state_of
from tests.support.commands import json_lines, run
from tests.support.delivering import kiosk
from tests.support.receivers import Broker, WebhookReceiver, eventually


def test_a_webhook_from_off_to_failing_and_off_again():
    assert run("destinations").stdout == "webhook: off\nmqtt: off\n"
    assert "is off" in run("destinations", "test", "webhook", exits=1).stderr
    assert "--address" in run("destinations", "set", "webhook", exits=2).stderr
    with WebhookReceiver() as hook:
        command = "destinations", "set", "webhook", "--address", hook.settings["address"]
        assert "SIDELONG_WEBHOOK_SECRET" in run(*command, exits=1).stderr
        said = run(*command, input=f"{hook.secret}\n").output + run("destinations", "test", "webhook").output
        assert hook.of_kind("test")
        assert json_lines("destinations")[0]["state"] == "working"
        hook.stop()
        with open_gallery() as gallery, kiosk(gallery) as tell:
            tell("visit", gallery.enrol("Ada"), visit="v1")
            eventually(lambda: state_of(gallery, "webhook").waiting)
        said += run("destinations", exits=1).output + run("audit").output
    assert "Visits waiting: 1." in said
    assert hook.secret not in said
    assert hook.path not in said
    assert "--yes" in run("destinations", "off", "webhook", exits=1).stderr
    run("destinations", "off", "webhook", "--yes")
    assert json_lines("destinations")[0] == {
        "name": "webhook",
        "state": "off",
        "address": None,
        "waiting": 0,
        "kiosks": [],
    }


def test_a_script_sets_up_a_broker_and_changes_one_option():
    with Broker() as broker:
        options = "--address", broker.settings["address"], "--user", "kiosk"
        run("destinations", "set", "mqtt", *options, env={"SIDELONG_MQTT_PASSWORD": broker.secret})
        run("destinations", "set", "mqtt", "--topic", "sidelong/gym", input="\n")
        run("destinations", "test", "mqtt")
        broker.wait_for("test")
    assert broker.messages[-1].topic.startswith("sidelong/gym/")
