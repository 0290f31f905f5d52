import re
import sys
from pathlib import Path

import pytest

from core.errors import SidelongError
from ui import qt_libraries
from ui.qt_libraries import has_display, missing_packages, require_qt


@pytest.fixture(autouse=True)
def bare_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_only_the_missing_packages_of_the_platform_in_use_are_named(monkeypatch):
    monkeypatch.setattr(qt_libraries, "_loads", lambda library: library not in {"libEGL.so.1", "libxcb-cursor.so.0"})
    assert (has_display(), missing_packages()) == (False, ["libegl1"])
    monkeypatch.setenv("DISPLAY", ":0")
    assert has_display()
    with pytest.raises(SidelongError, match="apt-get install libegl1 libxcb-cursor0\n"):
        require_qt()
    assert missing_packages("offscreen") == ["libegl1"]


def test_a_library_that_the_loader_cannot_find_counts_as_missing(monkeypatch):
    monkeypatch.setattr(qt_libraries, "ALWAYS", {"libsidelong-absent.so.0": "absent"})
    assert missing_packages() == ["absent"]


def test_ci_installs_what_users_are_told_to_install():
    installed = set(re.findall(r"lib[\w.-]+", (Path(__file__).parents[2] / ".ci/run").read_text()))
    assert {*qt_libraries.ALWAYS.values(), *qt_libraries.BY_PLATFORM["xcb"].values()} <= installed
