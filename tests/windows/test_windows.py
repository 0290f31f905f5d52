"""What Windows does differently. Other systems do not collect these."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from core.errors import SidelongError
from core.gallery import open_gallery
from core.runtime import desktop
from core.runtime.home import key_folder
from core.runtime.outputs import write_output
from tests.support.captures import enrol_noise
from tests.support.commands import run
from tests.support.platforms import is_private


def test_redirected_output_is_utf8():
    with open_gallery() as gallery:
        enrol_noise(gallery, "Zoë 李")
    assert "Zoë 李" in subprocess.check_output([sys.executable, "-m", "app", "people", "list"]).decode("utf-8")


def test_an_export_that_is_open_elsewhere_is_left_alone_with_the_reason(tmp_path):
    write_output(path := tmp_path / "visits.csv", b"first")
    with path.open("rb"), pytest.raises(SidelongError, match="open in another program"):
        write_output(path, b"second", replace=True)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"first"]


HOLDER = """
import sys
from core.gallery import open_gallery
with open_gallery(sys.argv[1]) as gallery:
    while True:
        print([person.name for person in gallery.people()], flush=True)
        if not sys.stdin.readline():
            break
"""


def test_a_gallery_that_another_program_has_open_is_backed_up_and_replaced(tmp_path, monkeypatch):
    file, other = tmp_path / "gallery.db", tmp_path / "other.db"
    for path, name in (file, "Ada"), (other, "Bob"):
        with open_gallery(path) as gallery:
            enrol_noise(gallery, name)
    monkeypatch.setenv("SIDELONG_PASSPHRASE", "correct horse battery")
    command = [sys.executable, "-c", HOLDER, file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as holder:
        assert holder.stdout.readline() == "['Ada']\n"
        run("people", "export", tmp_path / "all.sidelong", "--gallery", file)
        other.replace(file)
        assert holder.communicate("\n", timeout=120)[0] == "['Bob']\n"


def test_a_released_gallery_is_upgraded_while_its_file_is_held_open(tmp_path, pytestconfig):
    sample = pytestconfig.rootpath / "tests/core/gallery/format-2"
    key_folder().mkdir()
    key, file = (
        Path(shutil.copy(next(sample.glob("*.key")), key_folder())),
        shutil.copy(sample / "gallery.db", tmp_path),
    )
    assert not is_private(key)
    with Path(file).open("rb"), open_gallery(file) as gallery:
        enrol_noise(gallery, "Newcomer")
        assert len(gallery.people()) > 1
    assert is_private(key)


def test_a_large_matrix_product_does_not_crash():
    """It does with the NumPy releases that pyproject.toml leaves out, on some processors."""
    subprocess.run([sys.executable, "-c", "import numpy as n; n.ones((400, 400)) @ n.ones((400, 400))"], check=True)


def test_the_start_menus_shortcut_starts_this_installation_without_a_console(tmp_path, home, monkeypatch):
    import pythoncom
    from win32com.shell import shell

    monkeypatch.setattr(desktop, "_start_menu", lambda: tmp_path)
    run("launcher", "on")
    link = pythoncom.CoCreateInstance(shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink)
    link.QueryInterface(pythoncom.IID_IPersistFile).Load(str(tmp_path / "Sidelong.lnk"))
    assert Path(link.GetPath(0)[0]) == Path(sys.executable).with_name("pythonw.exe")
    assert Path(link.GetIconLocation()[0]).is_file()
    with open_gallery() as gallery:
        enrol_noise(gallery, "Ada")
    bare = {name: value for name, value in os.environ.items() if name != "SIDELONG_HOME"}
    assert b"Ada" in subprocess.check_output(f'"{sys.executable}" {link.GetArguments()} people list', env=bare)
    run("launcher", "off")
    assert not list(tmp_path.iterdir())


def test_offscreen_letters_are_drawn_with_a_real_font():
    program = """
from PySide6.QtGui import QFontMetrics
from ui.widgets.application import start_application
metrics = QFontMetrics(start_application("offscreen").font())
assert metrics.horizontalAdvance("i") < metrics.horizontalAdvance("W")
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def sidelong(*arguments, **options):
    command = [sys.executable, "-m", "app", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def test_a_name_is_stored_as_it_was_typed():
    assert "Ca$$ie %OS%" in sidelong("people", "add", "Ca$$ie %OS%", stdin=subprocess.DEVNULL).stdout


def test_a_script_is_not_kept_waiting_for_a_passphrase(tmp_path):
    with open_gallery() as gallery:
        enrol_noise(gallery, "Ada")
    export = "people", "export", tmp_path / "all.sidelong"
    assert "No passphrase was given" in sidelong(*export, stdin=subprocess.DEVNULL).stderr
    assert sidelong(*export, input="correct horse battery\n" * 2).returncode == 0


def test_a_time_zone_must_be_spelt_as_linux_needs_it():
    with open_gallery() as gallery, pytest.raises(SidelongError, match="no time zone"):
        gallery.change_settings(time_zone="europe/berlin")
