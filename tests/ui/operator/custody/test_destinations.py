from PySide6.QtWidgets import QApplication

from core.kiosk.delivery.destinations import configured
from core.kiosk.delivery.state import state_of
from tests.support.delivering import kiosk
from tests.support.dialogs import open_dialog, press, shown
from tests.support.receivers import Broker, WebhookReceiver
from tests.support.window import all_text, click, question_in, until
from ui.widgets.task_dialog import TaskDialog


def test_a_webhook_is_tested_before_it_is_saved_and_then_shows_no_secret(desk, gallery):
    doors = open_dialog(desk, "Doors")
    click(doors.buttons["Webhook and MQTT…"])
    dialog = shown(doors, TaskDialog)
    page = dialog.pages["webhook"]
    press(dialog, "Save", "Begin the address")
    with WebhookReceiver() as hook:
        page.fields["address"].setText(hook.settings["address"])
        click(page.makers["secret"])
        press(dialog, "Test", "401")
        hook.secret = QApplication.clipboard().text()
        press(dialog, "Test", "took the test")
        assert configured(gallery, "webhook") is None
        press(dialog, "Save", "Saved")
        press(dialog, "Test", "took the test")
    assert dialog.tabs.tabText(0) == "Webhook: working"
    assert not any(private in all_text(dialog) for private in (hook.secret, hook.path))
    click(dialog.buttons["Turn off…"])
    click(question_in(dialog).buttons["Turn off"])
    until(lambda: dialog.tabs.tabText(0) == "Webhook: off")
    QApplication.clipboard().clear()


def test_the_desk_is_told_while_a_broker_is_down(desk, gallery):
    with Broker() as broker:
        broker.set_up(gallery)
        broker.stop()
        with kiosk(gallery) as tell:
            tell("guest", name="Grace", visit="v1")
            until(lambda: state_of(gallery, "mqtt").waiting)
        click(until(lambda: desk.notices.shown.get("destination mqtt")).buttons["Details…"])
        dialog = shown(desk.window, TaskDialog)
        assert "Visits waiting: 1." in dialog.page.details.text()
        broker.start()
        press(dialog, "Test", "took the test")
        until(lambda: "destination mqtt" not in desk.notices.shown)
