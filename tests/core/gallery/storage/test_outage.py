import logging
import time
import traceback

import pytest
from sqlalchemy import make_url

from core.gallery import OfflineError, maintain, open_gallery
from core.gallery.storage import database, postgresql
from tests.support.captures import enrol_noise
from tests.support.custody import files_under, names, polled
from tests.support.postgresql import PASSWORD


@pytest.fixture
def location(server, monkeypatch, quick_hashes):
    monkeypatch.setattr(database, "RECONNECT_PAUSE_S", 0)
    return server.emptied_database()


def test_a_kiosk_carries_on_for_the_stated_time_and_catches_up(gallery, location, server, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    ada, bob = enrol_noise(gallery, "Ada"), enrol_noise(gallery, "Bob")
    matchable = gallery.matchable()
    polled(gallery, matchable)
    server.stop()
    assert not any(polled(gallery, matchable))
    assert names(gallery) == ["Ada", "Bob"]
    assert maintain(gallery) == [gallery.outage]
    with pytest.raises(OfflineError, match="cannot be reached"):
        enrol_noise(gallery, "Cy")

    real = time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: real() + 60 * gallery.settings.offline_minutes)
    assert set(polled(gallery, matchable).removed) == {ada.id, bob.id}
    assert gallery.out_of_date

    server.start()
    with open_gallery(location) as desk:
        desk.erase(bob.id)
    assert polled(gallery, matchable) == ([ada], [])
    assert gallery.outage is None
    assert "cannot be reached" in caplog.text
    assert PASSWORD not in caplog.text


def test_a_frozen_server_is_an_outage_and_its_stuck_connections_are_left_behind(location, server, monkeypatch):
    with open_gallery(f"{location}&connect_timeout=2") as gallery:
        ada = enrol_noise(gallery)
        with server.frozen() as wake:
            with monkeypatch.context() as patch:
                patch.setattr(postgresql, "SILENCE_S", 0.2)
                with pytest.raises(OfflineError, match="cannot be reached"):
                    enrol_noise(gallery, "Bob")
            visit = gallery.visits.record(ada)
            assert len(gallery._outbox._files()) == 1
            wake()
            gallery.refresh()
            assert (gallery.outage, gallery.visits.read()) == (None, [visit])


def test_a_server_s_own_encoding_and_isolation_make_no_difference_and_nothing_outlasts_a_transaction(server):
    server.start()
    server.execute("CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
    server.execute("ALTER DATABASE plain SET default_transaction_isolation = 'serializable'")
    with open_gallery(server.address("plain")) as gallery:
        for _ in range(8):
            enrol_noise(gallery, "李雷")
        assert names(gallery) == ["李雷"] * 8
        asked = "current_setting('transaction_isolation'), current_setting('lock_timeout'), count(*)"
        with gallery._store.database.transaction() as connection:
            session = connection.exec_driver_sql(f"SELECT {asked} FROM pg_prepared_statements").one()
        assert session == ("read committed", "0", 0)


def test_visits_and_unlocks_wait_through_a_restart_and_arrive_once(location, server, home):
    with open_gallery(location) as kiosk:
        ada, bob = enrol_noise(kiosk, "Augusta"), enrol_noise(kiosk, "Bob")
        kiosk.pin.set("4711")
        server.stop()
        visit = kiosk.visits.record(ada)
        kiosk.visits.record(bob)
        assert kiosk.pin.unlock("4711")
        assert len(kiosk._outbox._files()) == 3
    waiting = {path: content for path, content in files_under(home).items() if path.suffix == ".entry"}
    assert ada.id.encode() not in b"".join(waiting.values())
    with pytest.raises(OfflineError):
        open_gallery(location)

    server.start()
    with open_gallery(location) as kiosk:
        kiosk.erase(bob.id)
        kiosk.refresh()
        for path, content in waiting.items():  # as if it had been killed before it deleted them
            path.write_bytes(content)
        kiosk.refresh()
        assert kiosk.visits.read() == [visit]
        assert [entry.action for entry in kiosk.audit()].count("unlock") == 1
        assert len(kiosk._outbox._files()) == 0


def test_a_server_that_is_put_back_to_an_older_state_is_followed(location, server):
    name = make_url(location).database
    with open_gallery(location) as desk:
        enrol_noise(desk, "Ada")
    server.execute(f"CREATE DATABASE older TEMPLATE {name}")
    with open_gallery(location) as kiosk:
        enrol_noise(kiosk, "Bob")
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")
        assert names(kiosk) == ["Ada", "Bob"]
        server.execute(f"ALTER DATABASE older RENAME TO {name}")
        with open_gallery(location) as desk:
            enrol_noise(desk, "Cy")
        assert names(kiosk) == ["Ada", "Cy"]


def test_a_wrong_password_is_named_but_not_shown(location):
    address = location.replace(PASSWORD, PASSWORD[::-1])
    with pytest.raises(OfflineError, match="password authentication failed") as refusal:
        open_gallery(address)
    assert PASSWORD[::-1] not in "".join(traceback.format_exception(refusal.value))
