import plistlib
import shlex
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from app import main
from core.gallery import open_gallery
from core.runtime import desktop
from sensors.ip.address import Address
from sensors.ip.saved import saved_camera
from tests.support.platforms import needs_posix


@pytest.fixture(autouse=True)
def account(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "account"))
    for name in "user_config_path", "user_data_path":
        monkeypatch.setattr(desktop, name, lambda name=name, **_: tmp_path / "account" / name)
    return tmp_path / "account"


def sidelong(*arguments):
    return CliRunner().invoke(main, arguments)


def files_in(folder):
    return {path.suffix: path for path in folder.rglob("*") if path.is_file()}


def pretend(monkeypatch, platform, executable=sys.executable):
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform=platform, executable=executable))


@needs_posix
def test_the_unit_runs_this_installation_with_the_options_given(account, tmp_path, monkeypatch):
    (frames := tmp_path / "Zoë's 100% frames").mkdir()
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(tmp_path)
        assert sidelong("--rotate", "90", "kiosk", "--source", frames.name, "autostart", "on").exit_code == 0
    unit = files_in(account)[".service"].read_text()
    words = shlex.split(unit.partition("ExecStart=")[2].splitlines()[0].replace("%%", "%"))
    assert words[-6:] == ["kiosk", "--yes", "--source", str(frames), "--rotate", "90"]
    assert "Greet people" in subprocess.check_output([*words, "--help"], text=True)


@pytest.mark.parametrize(
    ("platform", "command"),  # Windows' launcher can be made only there.
    [
        *((platform, ["kiosk", "autostart"]) for platform in desktop.DESKTOPS),
        ("linux", ["launcher"]),
        ("darwin", ["launcher"]),
    ],
)
def test_off_removes_what_on_wrote(account, home, monkeypatch, platform, command):
    pretend(monkeypatch, platform)
    sidelong(*command, "on")
    assert any(home.name.encode() in path.read_bytes() for path in files_in(account).values())
    assert "Removed" in sidelong(*command, "off").stdout
    assert not files_in(account)
    assert not list(account.rglob("*.app"))


def test_macos_restarts_a_kiosk_that_failed_but_not_one_that_was_left(account, monkeypatch):
    pretend(monkeypatch, "darwin")
    sidelong("kiosk", "autostart", "on")
    agent = plistlib.loads(files_in(account)[".plist"].read_bytes())
    assert (agent["ProgramArguments"][-1], agent["KeepAlive"]) == ("realsense", {"SuccessfulExit": False})


def test_the_kiosk_trusts_whom_the_shell_trusted_and_is_not_throttled(account, tmp_path, monkeypatch):
    pretend(monkeypatch, "darwin")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.crt"))
    sidelong("kiosk", "autostart", "on")
    agent = plistlib.loads(files_in(account)[".plist"].read_bytes())
    assert agent["EnvironmentVariables"]["SSL_CERT_FILE"] == str(tmp_path / "ca.crt")
    assert agent["ProcessType"] == "Interactive"


def test_windows_takes_a_path_as_it_stands(account, tmp_path, monkeypatch):
    pretend(monkeypatch, "win32", r"C:\My Apps\python.exe")
    (frames := tmp_path / "100% & more").mkdir()
    sidelong("kiosk", "autostart", "on", "--source", str(frames), "--flip")
    script = files_in(account)[".cmd"].read_bytes()
    assert b'\r\n"C:\\My Apps\\python.exe" ' in script
    assert b'100%% & more" "--flip"\r\n' in script


@pytest.mark.parametrize("address", ["rtsp://a:hunter2@{}/", "rtsp://a:{{password}}@{}/", "rtsps://{}/hunter2"])
def test_a_cameras_address_goes_into_the_gallery_and_its_name_into_the_entry(account, monkeypatch, address):
    pretend(monkeypatch, "darwin")
    monkeypatch.setenv("SIDELONG_CAMERA_PASSWORD", "hunter2")
    assert sidelong("kiosk", "autostart", "on", "--source", address.format("127.0.0.1")).exit_code == 0
    entry = files_in(account)[".plist"].read_bytes()
    assert plistlib.loads(entry)["ProgramArguments"][-1] == "camera:127.0.0.1"
    assert b"hunter2" not in entry
    monkeypatch.delenv("SIDELONG_CAMERA_PASSWORD")
    with open_gallery() as gallery:
        camera = saved_camera(gallery, "127.0.0.1")
    assert "hunter2" in Address(camera.address).url(camera.password)


def test_a_gallerys_password_is_never_written(account):
    result = sidelong("kiosk", "autostart", "on", "--gallery", "postgresql://a:hunter2@127.0.0.1/faces")
    assert (result.exit_code, files_in(account)) == (1, {})
    assert "password would be written" in result.stderr
    assert "hunter2" not in result.output
