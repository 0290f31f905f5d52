import subprocess
import sys

from tests.support.platforms import needs_posix


@needs_posix
def test_a_few_kills_lose_nothing():
    run = subprocess.run(
        [sys.executable, "-m", "tests.endurance.kill_gallery", "--kills", "4"], capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert "nothing lost" in run.stdout
