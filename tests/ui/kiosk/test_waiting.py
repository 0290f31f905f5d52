"""`sidelong kiosk`, started while its server is down."""

import signal
from contextlib import nullcontext

import pytest

from core.gallery import open_gallery
from tests.support.commands import run
from tests.support.postgresql import PASSWORD, running_server


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


@pytest.fixture
def boot(gui, server, monkeypatch):
    """Runs the command, and `meanwhile` once the screen is up. Gives its words, standard error and kiosks started."""
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from ui.kiosk.screen import KioskScreen

    address, words, started = server.emptied_database(), [], []
    with open_gallery(address) as gallery:
        gallery.pin.set("2468")
    server.stop()
    monkeypatch.setattr("ui.kiosk.command.has_display", lambda: True)
    monkeypatch.setattr("ui.kiosk.session.open_kiosk", lambda gallery, *_, **__: nullcontext(gallery.pin.is_set))
    monkeypatch.setattr("ui.kiosk.session.run_kiosk", started.append)

    def run_with(meanwhile, *options, exits=0):
        def look():
            try:
                (screen,) = (each for each in QApplication.topLevelWidgets() if isinstance(each, KioskScreen))
                words.extend(screen.board.message[2:6])
                meanwhile(screen)
            except BaseException:
                QApplication.exit()  # or the wait would never end
                raise

        QTimer.singleShot(0, look)
        told = run("kiosk", "--source", "simulator", "--gallery", address, *options, exits=exits).stderr
        return " ".join(words), told, started

    return run_with


def test_it_says_why_holds_the_screen_and_starts_when_the_server_is_back(boot, server):
    words, told, started = boot(lambda screen: (screen.close(), server.start()), "--yes")
    assert "Waiting for the server" in words
    for text in words, told:
        assert "cannot be reached" in text
        assert PASSWORD not in text
    assert started == [True]


def test_an_operator_who_started_it_can_give_up(boot):
    assert boot(lambda screen: screen.lock.click())[2] == []


def test_a_signal_ends_the_wait(boot):
    assert boot(lambda _: signal.raise_signal(signal.SIGTERM), "--yes")[2] == []


def test_a_fault_that_waiting_cannot_mend_ends_it(boot, server):
    _, told, started = boot(lambda _: server.emptied_database(), "--yes", exits=1)
    assert ("There is no gallery at" in told, started) == (True, [])
