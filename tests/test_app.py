import subprocess
import sys

from tests.support.commands import run

SLOW_TO_LOAD = "numba", "scipy.interpolate", "openvino", "openpyxl", "matplotlib", "PySide6"


def test_listing_people_or_visits_loads_no_library_for_faces():
    code = "import app, sys; app.main.commands['people'], app.main.commands['visits']; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(SLOW_TO_LOAD) & set(loaded)


def test_a_second_start_identifies_a_photograph_alike_without_numba_or_scipys_modules(models, shared):
    run("enrol", "--consent", "Public data", "--name", "Ada", shared / "data/london/016_03.jpg")
    code = "import app, sys; app.main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", code, "identify", "--json", shared / "data/london/016_02.jpg"]
    first, second = (subprocess.check_output(command, text=True).splitlines() for _ in range(2))
    assert first[0] == second[0]
    assert not {"numba", "scipy.special", "scipy.interpolate"} & set(second[1].split())
