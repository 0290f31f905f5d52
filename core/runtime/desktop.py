"""The files by which a desktop starts Sidelong: the kiosk at login, and the window from the menu."""

import io
import os
import plistlib
import re
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path, user_data_path

from core.errors import SidelongError
from core.runtime.home import full_path
from resources import RESOURCES

RESTART_AFTER_S = 5
ICON = RESOURCES / "icons/sidelong.ico"  # sidelong.svg, drawn at each size that Windows shows
PATH_VARIABLES = "SIDELONG_HOME", "SIDELONG_MODELS", "SSL_CERT_FILE", "SSL_CERT_DIR"  # carried into each entry

Files = dict[Path, bytes]


class Invocation(NamedTuple):
    """How to run this installation from any folder, with no environment activated."""

    arguments: Sequence[str]
    environment: Mapping[str, str]

    @property
    def words(self) -> list[str]:
        return [sys.executable, "-P", "-m", "app", *self.arguments]


def invocation(*arguments: str) -> Invocation:
    environment = {name: str(full_path(value)) for name in PATH_VARIABLES if (value := os.environ.get(name))}
    if not "".join([sys.executable, *arguments, *environment.values()]).isprintable():
        raise SidelongError("A name with a line break or another control character cannot be started this way.")
    return Invocation(arguments, environment)


def _systemd_unit(run: Invocation) -> Files:
    """systemd restarts the kiosk. The autostart entry starts it, as many desktops never reach systemd's own target."""

    def quoted(word: str) -> str:
        return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'

    program, *arguments = map(quoted, run.words)
    unit = [
        *("[Unit]", "Description=Sidelong kiosk", "PartOf=graphical-session.target", "StartLimitIntervalSec=0", ""),
        "[Service]",
        *(f"Environment={quoted(f'{name}={value}')}" for name, value in run.environment.items()),
        f"ExecStart={program} {' '.join(arguments).replace('$', '$$')}",
        *("Restart=on-failure", f"RestartSec={RESTART_AFTER_S}"),
    ]
    start = "systemctl --user import-environment DISPLAY WAYLAND_DISPLAY XAUTHORITY; systemctl --user restart sidelong"
    return {
        user_config_path() / "systemd/user/sidelong.service": _lines(unit),
        user_config_path() / "autostart/sidelong-kiosk.desktop": _desktop_entry("Sidelong kiosk", ["sh", "-c", start]),
    }


def _menu_entry(run: Invocation) -> Files:
    return {user_data_path() / "applications/sidelong.desktop": _desktop_entry("Sidelong", _through_env(run))}


def _desktop_entry(name: str, words: Sequence[str]) -> bytes:
    """Quoted as the Desktop Entry Specification asks: once as an argument, and once more as a string."""
    command = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"' for word in words)
    icon = str(RESOURCES / "icons/sidelong.svg")
    fields = {"Type": "Application", "Name": name, "Exec": command, "Icon": icon, "Categories": "Utility;"}
    return _lines(["[Desktop Entry]", *(f"{key}={value}".replace("\\", "\\\\") for key, value in fields.items())])


def _launch_agent(run: Invocation) -> Files:
    agent = {
        "Label": "sidelong.kiosk",
        "ProgramArguments": run.words,
        "EnvironmentVariables": dict(run.environment),
        "RunAtLoad": True,
        "ProcessType": "Interactive",  # or launchd throttles its processor and disk
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": RESTART_AFTER_S,
    }
    return {Path.home() / "Library/LaunchAgents/sidelong.kiosk.plist": plistlib.dumps(agent)}


def _application_bundle(run: Invocation) -> Files:
    from PIL import Image

    with Image.open(ICON) as picture:
        picture.save(icon := io.BytesIO(), "ICNS")
    about = {
        "CFBundleName": "Sidelong",
        "CFBundleIdentifier": "sidelong.window",
        "CFBundleExecutable": "sidelong",
        "CFBundleIconFile": "sidelong.icns",
        "CFBundlePackageType": "APPL",
        # macOS ends an application that opens a camera without having said why.
        "NSCameraUsageDescription": "Sidelong enrols and recognises people who have agreed to it.",
    }
    contents = Path.home() / "Applications/Sidelong.app/Contents"
    return {
        contents / "Info.plist": plistlib.dumps(about),
        contents / "MacOS/sidelong": _lines(["#!/bin/sh", shlex.join(_through_env(run))]),
        contents / "Resources/sidelong.icns": icon.getvalue(),
    }


def _startup_script(run: Invocation) -> Files:
    again = f"if %errorlevel% neq 0 (timeout /t {RESTART_AFTER_S} & goto start)"
    variables = [f"set {_batch_words([f'{name}={value}'])}" for name, value in run.environment.items()]
    script = _lines(["@echo off", "chcp 65001 >nul", *variables, ":start", _batch_words(run.words), again])
    return {_start_menu() / "Startup/Sidelong kiosk.cmd": script.replace(b"\n", b"\r\n")}


def _start_menu_shortcut(run: Invocation) -> Files:
    """pythonw opens no console. A shortcut cannot set variables, so Python does."""
    from core.runtime.windows import shortcut

    start = f"import os; os.environ.update({dict(run.environment)!r}); import app; app.main(prog_name='sidelong')"
    words = [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-c", start, *run.arguments]
    return {_start_menu() / "Sidelong.lnk": shortcut(words, ICON)}


def _start_menu() -> Path:
    return user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"


def _batch_words(words: Sequence[str]) -> str:
    return " ".join('"' + word.replace("%", "%%").replace('"', '""') + '"' for word in words)


def _through_env(run: Invocation) -> list[str]:
    return ["env", *(f"{name}={value}" for name, value in run.environment.items()), *run.words]


def _lines(lines: Sequence[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


class Desktop(NamedTuple):
    autostart: Callable[[Invocation], Files]
    launcher: Callable[[Invocation], Files]


DESKTOPS = {
    "linux": Desktop(_systemd_unit, _menu_entry),
    "darwin": Desktop(_launch_agent, _application_bundle),
    "win32": Desktop(_startup_script, _start_menu_shortcut),
}


def this_desktop() -> Desktop:
    if sys.platform not in DESKTOPS:
        raise SidelongError("Sidelong can write such an entry on Linux, macOS and Windows only.")
    return DESKTOPS[sys.platform]


def install(files: Files) -> None:
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        if content.startswith(b"#!"):
            path.chmod(0o755)


def uninstall(files: Files) -> list[Path]:
    """Remove the files, and give those that were there."""
    present = [path for path in files if path.exists()]
    for path in present:
        path.unlink()
        if "Sidelong.app" in path.parts:  # or Finder would show an empty application
            with suppress(OSError):
                os.removedirs(path.parent)
    return present
