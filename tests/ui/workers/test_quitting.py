import subprocess
import sys

import pytest

STUCK_EVERYWHERE = """
import threading
import click
import app
from core.gallery import open_gallery
from core.runtime import quitting
from tests.support.window import SteeredCamera, until
from ui.operator.assembly import open_desk
from ui.widgets.application import start_application
from ui.workers import jobs

quitting.LIMIT_S = jobs.CLOSING_LIMIT_S = 0.2
stuck = threading.Semaphore(0)

def hang_for_ever(*_):
    stuck.release()
    threading.Event().wait()

@click.command()
def stick():
    start_application()
    with open_gallery() as gallery, open_desk(gallery, is_temporary=True) as desk:
        camera = SteeredCamera()
        camera.read = hang_for_ever
        desk.feed.play(camera)
        desk.jobs.run(hang_for_ever)
        stuck.acquire(), stuck.acquire()
    click.echo("closed in order")

app.main.commands.data["stick"] = "__main__:stick"
app.main(["stick"])
"""


@pytest.mark.usefixtures("gui")
def test_a_stuck_camera_and_a_stuck_job_do_not_keep_the_program_from_quitting(pytestconfig):
    command = [sys.executable, "-c", STUCK_EVERYWHERE]
    ended = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True, timeout=200)
    assert (ended.returncode, ended.stdout) == (0, "closed in order\n")
    assert "Gave up waiting for the camera" in ended.stderr
    assert "in hang_for_ever" in ended.stderr
