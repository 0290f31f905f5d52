import shutil
import socket
import ssl
import subprocess
import time
from contextlib import closing
from unittest.mock import Mock

import numpy as np
import pytest

from core.frame import Frame
from core.gallery import open_gallery
from sensors.catalogue import source_named
from sensors.ip import camera as ip_camera
from sensors.ip.address import PASSWORD_MARK, PASSWORD_VARIABLE
from sensors.ip.receiver import CameraClock
from sensors.ip.saved import Connection, save_camera
from sensors.playback import Outage, play
from sensors.source import SourceError
from tests.support.certificates import private_authority
from tests.support.commands import run
from tests.support.files import gradient
from tests.support.receivers import eventually
from tests.support.streams import PASSWORD, RtspCamera, answering, http_camera


@pytest.fixture(scope="module")
def rtsp(tmp_path_factory):
    with closing(RtspCamera(tmp_path_factory.mktemp("camera"), gradient())) as camera:
        yield camera


@pytest.fixture
def door(home, monkeypatch):
    """Saves a camera with `sidelong cameras add`, and gives its source."""

    def add(address, *options, password=PASSWORD):
        with monkeypatch.context() as typing:
            typing.setenv(PASSWORD_VARIABLE, password)
            run("cameras", "add", "Front door", address, *options)
        gallery.refresh()
        return source

    with open_gallery() as gallery, closing(source_named("camera:Front door", gallery=lambda: gallery)) as source:
        yield add


def first(kind, events):
    return next(event for event in events if isinstance(event, kind))


def first_event(source):
    with closing(play(source)) as events:
        return next(events)


def shows_the_gradient(source):
    return np.abs(first_event(source).colour.astype(int) - gradient()).mean() < 12


def test_the_password_can_come_from_the_environment(rtsp, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, PASSWORD)
    assert shows_the_gradient(source_named(rtsp.address(PASSWORD_MARK)))


def test_a_wrong_password_is_named_as_the_cause_and_never_shown(rtsp, capfd, caplog):
    message = first_event(source_named(rtsp.address("hunter3"))).message
    assert message.startswith(f"rtsp://127.0.0.1:{rtsp.port} refused the user or the password")
    assert "hunter" not in message + caplog.text + "".join(capfd.readouterr())


def test_a_wrong_password_is_tried_seldom_and_a_corrected_one_at_once(door, monkeypatch):
    right, clock = "pa$$ word/%41é", time.monotonic
    with http_camera(password=right) as camera:
        source = door(camera.address, password="wrong")
        for second in range(1800):
            monkeypatch.setattr(ip_camera.time, "monotonic", lambda second=second: clock() + second)
            with pytest.raises(SourceError, match=r"^Camera “Front door” refused"):
                source.open()
        monkeypatch.setattr(ip_camera.time, "monotonic", clock)
        assert [password for *_, password in camera.requests if password] == ["wrong", "wrong"]
        assert isinstance(first_event(door(camera.address, password=right)), Frame)


def test_the_gallery_keeps_the_address_and_the_password_sealed(door, home):
    door("rtsp://admin@127.0.0.1:1/hunter3")
    listed = run("cameras").stdout
    assert listed == "camera:Front door  rtsp://127.0.0.1:1\n"
    assert "hunter" not in run("audit").stdout
    assert not [path for path in home.rglob("*") if path.is_file() and b"hunter" in path.read_bytes()]
    run("cameras", "remove", "Front door")
    assert not run("cameras").stdout


@pytest.mark.parametrize("is_encrypted", [False, True])
def test_nothing_goes_through_a_proxy(door, tmp_path, monkeypatch, is_encrypted):
    authority, certificate = private_authority(tmp_path)
    with http_camera() as proxy, http_camera(password=PASSWORD, certificate=is_encrypted and certificate) as camera:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, proxy.address)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert isinstance(first_event(door(camera.address, *["--authority", authority] * is_encrypted)), Frame)
    assert not proxy.requests
    assert camera.requests[-1] == (f"127.0.0.1:{camera.server_port}", "/video", PASSWORD)


@pytest.mark.parametrize("fault", ["no authority named", "another authority", "another host"])
def test_a_certificate_that_is_not_trusted_gets_no_request(door, tmp_path, fault):
    authority, certificate = private_authority(tmp_path, "127.0.0.2" if fault == "another host" else "127.0.0.1")
    if fault == "another authority":
        authority, _ = private_authority(tmp_path / "other")
    with http_camera(password=PASSWORD, certificate=certificate) as camera:
        options = [] if fault == "no authority named" else ["--authority", authority]
        assert "is not trusted" in first_event(door(camera.address, *options)).message
    assert not camera.requests


def test_a_cameras_own_certificate_can_be_accepted_and_then_no_other_is(door, tmp_path):
    with http_camera(password=PASSWORD, certificate=private_authority(tmp_path, "127.0.0.2")[1]) as camera:
        source = door(camera.address, "--trust-certificate")
        assert isinstance(first_event(source), Frame)
        camera.socket.context.load_cert_chain(private_authority(tmp_path / "other")[1])
        camera.requests.clear()
        assert "another certificate" in first_event(source).message
    assert not camera.requests


def test_an_encrypted_camera_cannot_redirect_to_a_plain_one(door, tmp_path):
    with http_camera(certificate=private_authority(tmp_path)[1]) as camera, http_camera() as plain:
        moved = f"https://admin@127.0.0.1:{camera.server_port}/moved?"
        assert isinstance(first_event(door(f"{moved}video", "--trust-certificate")), Frame)
        source = door(f"{moved}http://127.0.0.1:{plain.server_port}/video", "--trust-certificate")
        assert isinstance(first_event(source), Outage)
    assert not plain.requests


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
@pytest.mark.parametrize("layout", ["Location: {}", "Loca|tion: {}", "Location:| |{}", "Location:\t{}", "LONG"])
def test_a_redirect_out_of_encryption_is_refused_however_it_arrives(door, tmp_path, scheme, layout):
    layout = layout.replace("LONG", f"Server: {'x' * 900}\r\n" * 3 + "Location: {}")
    with answering() as plain:
        header = layout.format(f"{scheme}://127.0.0.1:{plain.server_port}/video")
        reply = f"{scheme.upper()}/1.0 302 Moved\r\nCSeq: 1\r\n{header}\r\n\r\n"
        with answering(*reply.split("|"), certificate=private_authority(tmp_path)[1]) as camera:
            outage = first_event(door(f"{scheme}s://127.0.0.1:{camera.server_port}/video", "--trust-certificate"))
    assert not plain.requests
    assert "redirects" in outage.message


def test_a_redirect_into_encryption_is_named_as_the_cause():
    with http_camera() as camera:
        origin = f"127.0.0.1:{camera.server_port}"
        assert "redirects" in first_event(source_named(f"http://{origin}/moved?https://{origin}/video")).message


@pytest.mark.parametrize("path", ["", "video.mjpg", "video.jpg"])
@pytest.mark.parametrize("has_length", [False, True])
def test_a_login_page_is_named_as_the_cause(path, has_length):
    page = "<!DOCTYPE html><form>Log in</form>"
    length = f"Content-Length: {len(page)}\r\n" * has_length
    with answering(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n{length}\r\n{page}") as camera:
        assert "login page" in first_event(source_named(f"http://127.0.0.1:{camera.server_port}/{path}")).message


def test_an_rtsp_camera_that_hangs_up_is_not_taken_for_a_login_page():
    with answering() as camera:
        assert "reconnects by itself" in first_event(source_named(f"rtsp://127.0.0.1:{camera.server_port}/v")).message


def test_a_host_name_that_is_not_found_is_named_as_the_cause(monkeypatch):
    with http_camera() as camera:
        monkeypatch.setattr(socket, "getaddrinfo", Mock(side_effect=socket.gaierror))
        assert "name was not found" in first_event(source_named(camera.address)).message


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_camera_with_only_rsa_key_exchange_is_played(door, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "camera.pem"
    request = f"req -x509 -newkey rsa:2048 -nodes -subj /CN=camera -keyout {key} -out {certificate}"
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    certificate.write_text(certificate.read_text() + key.read_text())
    with http_camera(certificate=certificate) as camera:
        camera.socket.context.maximum_version = ssl.TLSVersion.TLSv1_2
        camera.socket.context.set_ciphers("AES128-GCM-SHA256")
        assert isinstance(first_event(door(camera.address, "--trust-certificate")), Frame)


def test_rtsp_over_tls_is_checked_too(door, tmp_path):
    authority, certificate = private_authority(tmp_path)
    with closing(RtspCamera(tmp_path, gradient(), certificate)) as camera:
        assert "is not trusted" in first_event(door(camera.address(PASSWORD_MARK))).message
        assert shows_the_gradient(door(camera.address(PASSWORD_MARK), "--authority", authority))


@pytest.mark.parametrize("path", ["", ".flv"], ids=["Motion JPEG", "H.264"])
def test_a_slow_reader_skips_ahead(path):
    with http_camera() as camera, closing(play(source_named(camera.address + path))) as events:
        first(Frame, events)
        for level in (100, 200):
            camera.level, enough = level, camera.sent + 30
            eventually(lambda enough=enough: camera.sent >= enough)
        assert first(Frame, events).colour.mean() == pytest.approx(200, abs=4)


def test_a_picture_that_the_link_has_held_up_is_never_given_and_the_cause_is_told():
    with http_camera() as camera, closing(source_named(f"{camera.address}.flv")) as source:
        source.open()
        eventually(source.read)
        camera.delay_s, camera.level = 1.3 * ip_camera.MAX_FRAME_AGE_S, 200

        def read_on():
            while True:
                assert (frame := source.read()) is None or frame.colour.mean() < 60

        with pytest.raises(SourceError, match="falling behind"):
            read_on()


def test_a_slow_clock_is_not_taken_for_a_delay_but_a_slow_link_is():
    clock = CameraClock()
    for second in range(100_000):
        clock.note_arrival(second * (1 - 1e-4), 500.0 + second)
    assert 500.0 + second - (second * (1 - 1e-4) + clock.offset_s) == pytest.approx(0, abs=0.01)
    clock = CameraClock()
    for second in range(21):
        clock.note_arrival(second * 0.9, 500.0 + second)
    assert 520.0 - (18 + clock.offset_s) == pytest.approx(2, abs=0.05)


def test_a_camera_that_falls_silent_is_given_up_and_tried_again(monkeypatch):
    monkeypatch.setattr(ip_camera, "READ_WITHIN_S", 0.5)
    with http_camera() as camera, closing(play(source_named(camera.address))) as events:
        first(Frame, events)
        camera.level = None
        while "gives no picture" not in first(Outage, events).message:
            pass
        camera.level = 200
        assert first(Frame, events).colour.mean() == pytest.approx(200, abs=3)


def test_a_camera_that_repeats_one_jpeg_is_taken_for_stalled():
    with http_camera() as camera, closing(play(source_named(camera.address))) as events:
        first(Frame, events)
        camera.noise = 0
        assert "sending no frames" in first(Outage, events).message


def test_each_channel_has_its_own_rotation_whatever_the_password():
    def rotation(channel, turn=None, password="a"):
        with closing(source_named(f"{origin}/user=a_password={password}_channel={channel}", turn)) as source:
            source.open()
            return source.mounting.rotation

    with http_camera() as camera:
        origin = f"http://127.0.0.1:{camera.server_port}"
        assert [rotation(1, 90), rotation(2), rotation(3, 180)] == [90, 0, 180]
        assert [rotation(channel, password="b") for channel in (1, 2, 3)] == [90, 0, 180]


def test_saved_cameras_that_differ_only_in_a_token_keep_their_own_rotations(home):
    def rotation_of(name, token, rotation=None):
        save_camera(gallery, Connection(f"{camera.address}?token={token}"), name)
        first_event(source := source_named(f"camera:{name}", gallery=lambda: gallery, rotation=rotation))
        return source.mounting.rotation

    with http_camera() as camera, open_gallery() as gallery:
        assert [rotation_of("front", "a", 90), rotation_of("back", "b"), rotation_of("front", "new")] == [90, 0, 90]
