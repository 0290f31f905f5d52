"""What holds for every destination, against a real receiver."""

import gc
import ipaddress
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core.errors import SidelongError
from core.gallery import export_archive, import_archive, open_gallery, temporary_gallery
from core.gallery.logs import kiosk_name
from core.gallery.person import new_id
from core.kiosk.delivery.destination import DeliveryError
from core.kiosk.delivery.destinations import DESTINATIONS, configured, prepare, send_test, turn_off
from core.kiosk.delivery.state import state_of
from tests.support.custody import PASSPHRASE, files_under
from tests.support.delivering import kiosk, settle
from tests.support.receivers import HOST, RECEIVERS, eventually


def test_events_arrive_in_order_with_their_fields(gallery, ada, receiver):
    with kiosk(gallery) as tell:
        tell("match", ada, live=True)
        tell("cleared")
        tell("visit", ada, visit="v1", direction="in")
        (visit,) = receiver.wait_for("visit")
    receiver.wait_for("cleared")
    match, cleared = (event for event in receiver.events if event != visit)
    who = {"id": ada.id, "name": "Ada Müller", "ref": "ref-1815", "kiosk": kiosk_name()}
    assert match.items() >= (who | {"event": "match", "live": True}).items()
    assert visit.items() >= (who | {"event_id": "v1", "direction": "in"}).items()
    assert match["event_id"] != cleared["event_id"]
    lifetime = datetime.fromisoformat(match["expires"]) - datetime.fromisoformat(match["time"])
    assert lifetime.total_seconds() == pytest.approx(30, abs=5)  # FRESH_S, as these tests set it
    assert state_of(gallery, receiver.name).word == "working"


def test_visits_outlast_an_outage_and_a_restart_and_a_match_does_not(gallery, ada, receiver):
    receiver.stop()
    with kiosk(gallery) as tell:
        tell("match", ada, live=True)
        tell("visit", ada, visit="v1")
        tell("guest", name="Grace", visit="v2")
    state = state_of(gallery, receiver.name)
    assert (state.word, state.waiting) == ("failing", 2)
    assert "refused" in state.problem
    with open_gallery() as reopened, kiosk(reopened):
        receiver.start()
        receiver.wait_for("guest")
        eventually(lambda: state_of(reopened, receiver.name)[::3] == ("working", 0))
    assert [(event["event_id"], event["name"]) for event in receiver.events] == [("v1", ada.name), ("v2", "Grace")]
    assert gallery.deliveries.count(receiver.name) == 0


def test_a_stalled_receiver_does_not_find_a_match_when_it_wakes(gallery, ada, receiver, monkeypatch, caplog):
    monkeypatch.setattr("core.kiosk.delivery.message.FRESH_S", 0.3)
    with kiosk(gallery) as tell:
        with receiver.stalled():
            tell("visit", ada, visit="v1")
            tell("match", ada, live=True)
            eventually(lambda: gallery.deliveries.count(receiver.name))  # so neither call waited for the receiver
            eventually(lambda: "did not answer" in caplog.text)
        receiver.wait_for("visit")
    settle(gallery, receiver)
    assert not receiver.of_kind("match")


@pytest.mark.parametrize("clock", ["time", "monotonic"])
def test_a_match_that_expires_while_connecting_is_not_written(gallery, ada, receiver, monkeypatch, clock):
    kind, real = DESTINATIONS[receiver.name], getattr(time, clock)

    @contextmanager
    def connect_slowly(destination, message, connect=kind.connect):
        with connect(destination, message) as write, monkeypatch.context() as later:
            later.setattr(time, clock, lambda: real() + 31 * message.perishable)
            yield write

    monkeypatch.setattr(kind, "connect", connect_slowly)
    with kiosk(gallery) as tell:
        tell("match", ada, live=True)
    assert "did not answer" in state_of(gallery, receiver.name).problem
    settle(gallery, receiver)
    assert not receiver.of_kind("match")


def test_an_erased_person_leaves_the_queue_with_no_kiosk_running(gallery, ada, receiver):
    grace = gallery.enrol("Grace")
    receiver.stop()
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        tell("visit", grace, visit="v2")
    gallery.erase(ada.id)
    assert gallery.deliveries.count(receiver.name) == 1
    receiver.start()
    with kiosk(gallery):
        assert [visit["name"] for visit in receiver.wait_for("visit")] == ["Grace"]


def test_someone_erased_on_another_machine_is_not_sent(gallery, ada, receiver):
    receiver.stop()
    with kiosk(gallery) as tell:
        tell("visit", ada, visit="v1")
        eventually(lambda: state_of(gallery, receiver.name).waiting)
        with gallery._store.writing() as writer:  # which tells nothing to this roster
            writer.delete_person(ada.id)
        receiver.start()
        eventually(lambda: not gallery.deliveries.count(receiver.name))
    settle(gallery, receiver)
    assert not receiver.of_kind("visit")


def test_no_secret_or_name_is_stored_shown_or_logged_and_an_archive_keeps_the_settings(
    gallery, ada, receiver, home, tmp_path, caplog
):
    receiver.stop()
    with kiosk(gallery) as tell:
        tell("visit", ada, visit=new_id("v"))
        tell("guest", name="Grace", visit=new_id("v"))
    told = repr([gallery.audit(), state_of(gallery, receiver.name), caplog.text]).encode()
    for content in (told, *files_under(home).values()):
        for private in receiver.secret[-12:], "private-path", "Ada M", "ref-1815", "Grace":
            assert private.encode() not in content
    assert receiver.name in gallery.audit()[0].detail + gallery.audit()[1].detail
    export_archive(gallery, tmp_path / "all.sidelong", PASSPHRASE)
    with temporary_gallery() as restored:
        import_archive(restored, tmp_path / "all.sidelong", PASSPHRASE)
        assert restored.people()
        assert configured(restored, receiver.name).values == configured(gallery, receiver.name).values


def test_a_running_kiosk_follows_the_settings(gallery, ada, receiver):
    turn_off(gallery, receiver.name)
    with kiosk(gallery) as tell:
        tell("match", ada, live=False)
        receiver.set_up(gallery)
        tell("match", ada, live=True)
        assert [match["live"] for match in receiver.wait_for("match")] == [True]
        receiver.stop()
        tell("visit", ada, visit="v1")
        eventually(lambda: gallery.deliveries.count(receiver.name))
        turn_off(gallery, receiver.name)
    assert (state_of(gallery, receiver.name).word, gallery.deliveries.count(receiver.name)) == ("off", 0)


def test_a_wrong_secret_fails_the_test_and_a_saved_one_does_not_follow_a_new_address(gallery, receiver):
    secrets = {field.name: "A" * 32 for field in DESTINATIONS[receiver.name].fields if field.secret}
    with pytest.raises(DeliveryError, match="uthorized"):
        send_test(gallery, receiver.name, prepare(gallery, receiver.name, secrets))
    assert state_of(gallery, receiver.name).word == "untried"
    with pytest.raises(SidelongError, match="again"):
        prepare(gallery, receiver.name, {"address": receiver.settings["address"].replace(HOST, "localhost")})


@pytest.mark.parametrize("name", DESTINATIONS)
@pytest.mark.parametrize(
    "address",
    ["", "localhost", "ftp://localhost:21", "{}://", "{}://me:hush@localhost", "{}://localhost:0", "{}://localhost:hush",
     "{}://[::1", "{}://local host", "{}://local..host", "{}://localhost/\nhush", "{}://localhost/" + "hush" * 600],
)  # fmt: skip
def test_a_bad_address_is_refused_without_being_repeated(name, address):
    with pytest.raises(SidelongError, match=r"(?i)address|broker") as refusal:
        DESTINATIONS[name]({"address": address.format(next(iter(DESTINATIONS[name].ports))), "secret": "A" * 32})
    assert "hush" not in str(refusal.value)


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=receiver")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))])
    signed, pem = builder.add_extension(address, False).sign(key, hashes.SHA256()), serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "receiver.pem").write_bytes(signed.public_bytes(pem) + private)
    return path


# After a failed handshake paho leaves its socket to be closed by the last reference.
@pytest.mark.filterwarnings("ignore:unclosed:ResourceWarning")
@pytest.mark.parametrize("name", DESTINATIONS)
def test_tls_needs_a_trusted_certificate(gallery, name, certificate, monkeypatch):
    with RECEIVERS[name](certificate) as receiver:
        with pytest.raises(DeliveryError, match="not trusted"):
            send_test(gallery, name, prepare(gallery, name, receiver.settings))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        send_test(gallery, name, prepare(gallery, name, receiver.settings))
        assert len(receiver.wait_for("test")) == 1
    gc.collect()
