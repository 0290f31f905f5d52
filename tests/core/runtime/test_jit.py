import os
import subprocess
import sys


def test_a_loop_is_compiled_where_no_cache_can_be_written(tmp_path):
    (blocked := tmp_path / "__pycache__").touch()  # Unlike a folder's mode, a file in the way stops root too.
    script = tmp_path / "loop.py"
    loops = "@compiled\ndef twice(x): return 2 * x\n@compiled\ndef answer(): return twice(21)"
    script.write_text(f"from core.runtime.jit import compiled\n{loops}\nprint(answer())")
    environment = os.environ | {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked), "NUMBA_CACHE_DIR": ""}
    assert subprocess.check_output([sys.executable, script], env=environment, text=True) == "42\n"
