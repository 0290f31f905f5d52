"""A throw-away PostgreSQL server from the system's own programs. It listens only on a socket in its own folder."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

PASSWORD = "server-password-4711"


class Server:
    def __init__(self, programs, folder):
        self._psycopg = pytest.importorskip("psycopg")
        self._programs, self._folder = programs, folder
        self._account = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root
        self._process = None
        (folder / "password").write_text(PASSWORD)
        if self._account:
            shutil.chown(folder, "nobody")
        options = [
            "-U",
            "sidelong",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "--no-sync",
            "--no-locale",
            "-E",
            "UTF8",
        ]
        subprocess.run(
            [programs / "initdb", "data", *options], cwd=folder, check=True, capture_output=True, **self._account
        )

    def start(self):
        if self._process is not None:
            return
        options = ["-D", "data", "-k", self._folder, "-p", "5432", "--listen_addresses=", "--fsync=off"]
        self._process = subprocess.Popen(
            [self._programs / "postgres", *options], cwd=self._folder, stderr=subprocess.DEVNULL, **self._account
        )
        deadline = time.monotonic() + 60
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.execute("SELECT 1")
                return
            except self._psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError("PostgreSQL did not start.")

    @property
    def pid(self):
        return self._process.pid

    def stop(self):
        if self._process is not None:
            self._process.send_signal(signal.SIGINT)  # the fast shutdown, which drops its clients
            self._process.wait()
            self._process = None

    def execute(self, command, *, database="template1"):
        with self._psycopg.connect(self.address(database), autocommit=True) as connection:
            connection.execute(command)

    def run(self, program, *arguments):
        subprocess.run([self._programs / program, *arguments], check=True, capture_output=True)

    @contextmanager
    def frozen(self):
        """Gives the way to wake the server, while the processes of its present connections stay frozen."""
        main = psutil.Process(self._process.pid)
        main.suspend()
        children = main.children()
        try:
            for process in children:
                process.suspend()
            yield main.resume
        finally:
            for process in (*children, main):
                process.resume()

    def address(self, database):
        return f"postgresql://sidelong:{PASSWORD}@/{database}?host={self._folder}&port=5432"

    def emptied_database(self):
        self.start()
        self.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public", database="postgres")
        return self.address("postgres")


@contextmanager
def running_server():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None or os.name != "posix":
        pytest.skip("needs PostgreSQL's server programs for POSIX (Debian: postgresql)")
    with tempfile.TemporaryDirectory(prefix="sidelong-server-") as folder:
        server = Server(Path(initdb).resolve().parent, Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()
