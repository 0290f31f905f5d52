"""Runs as Windows' Python starts under Wine, to work round what Wine 8 lacks."""

import _winapi
import os
import sys

sys.modules["_wmi"] = None  # `platform` would stop in it
del _winapi.CopyFile2  # likewise `shutil`, which can do without it
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")  # Wine passes on no QT_ variable, and Qt's own plug-in aborts
