import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensors.catalogue import source_named
from sensors.ip.address import Address
from sensors.source import SourceError
from tests.support.commands import run

FORMS = [
    "rtsp://admin:{}@127.0.0.1:554/live",
    "HTTPS://admin:{}@[::1]/live",
    "http://127.0.0.1/video.cgi?user=admin&pwd={}",
    "rtsp://127.0.0.1/user=admin_password={}_channel=1",
    "rtmp://admin:{}@127.0.0.1/live",
    "rtsp:/admin:{}@127.0.0.1/live",
    "admin:{}@127.0.0.1/live",
    "127.0.0.1/video.cgi?password={}",
    "realsense:rtsp://admin:{}@127.0.0.1/live",
    "simulator:rtsp://admin:{}@127.0.0.1/live",
]


@pytest.mark.parametrize("form", FORMS)
@given(st.text("/?#@:%& \n\0é1", max_size=3), st.sampled_from(["zq", "77"]))
def test_no_part_of_a_password_is_shown_however_it_is_written(form, middle, end):
    try:
        text = form.format(f"{end}{middle}{end}")
        shown = source_named(text).label + Address(text).camera_id().split()[0]
    except SourceError as error:
        shown = str(error)
    assert end not in shown


@pytest.mark.parametrize(
    "path",
    ["v?pwd={}&ch={}", "user=a_password={}_channel={}_stream=0.sdp", "loginpas={}/{}", "v?pw={}&ProfileToken={}"],
)
def test_a_camera_is_the_same_under_a_new_password_but_not_on_another_channel(path):
    ids = [Address(f"rtsp://a:{word}@127.0.0.1/{path.format(word, n)}").channel for word, n in ["x1", "y1", "x2"]]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("RTSP://admin@127.0.0.1/live", "rtsp://admin:a%2Fb@127.0.0.1/live"),
        ("rtsp://admin:{password}@127.0.0.1/live", "rtsp://admin:a%2Fb@127.0.0.1/live"),
        ("http://127.0.0.1/v?user=admin&pwd={password}", "http://127.0.0.1/v?user=admin&pwd=a%2Fb"),
    ],
)
def test_a_password_that_is_given_apart_goes_in_its_place(text, url):
    assert Address(text).url("a/b") == url


def test_a_rotation_outlasts_a_new_password_and_is_not_another_channels():
    ids = [Address(f"rtsp://a:{word}@127.0.0.1/v?token={word}&ch={n}").camera_id() for word, n in ["x1", "y1", "x2"]]
    assert ids[0] == ids[1] != ids[2]


def test_a_missing_password_is_asked_for():
    with pytest.raises(SourceError, match="needs its password"):
        Address("rtsp://admin:{password}@127.0.0.1/live").url()


@pytest.mark.parametrize("command", [[], ["kiosk"], ["watch", "--source", "simulator"]])
def test_an_address_that_lacks_its_option_is_not_repeated(command):
    refusal = run(*command, "rtsp://admin:hunter2@127.0.0.1/live", exits=2).stderr
    assert "must follow --source" in refusal
    assert "hunter2" not in refusal


def test_an_address_in_place_of_a_file_is_not_repeated():
    run("people", "add", "Ada")
    refusal = run("identify", "rtsp://admin:hunter2@127.0.0.1/live", exits=1).output
    assert "watch --source" in refusal
    assert "hunter2" not in refusal
