"""What a key would type under the US layout, which badge readers assume whatever layout the system has."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

_PLAIN = "1234567890-=qwertyuiop[]asdfghjkl;'`\\zxcvbnm,./"
_SHIFTED = dict(zip(_PLAIN, '!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"~|ZXCVBNM<>?', strict=True))

# The PC keyboard's scan codes, which Windows reports. X11 and Wayland add 8.
_PC_KEYS = dict(zip([*range(2, 14), *range(16, 28), *range(30, 42), *range(43, 54)], _PLAIN, strict=True))
_PC_KEYPAD = dict(zip(range(71, 83), "789-456+1230", strict=True))
# macOS's virtual key codes from 0 on, which also name positions (kVK_ANSI_* in Carbon's Events.h). A space is a gap.
_MAC_KEYS = {code: key for code, key in enumerate("asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `") if key != " "}


def us_character(key: QKeyEvent) -> str | None:
    """The character at the key's position, or None if it has none or the position is unknown."""
    if sys.platform == "darwin":
        character = _MAC_KEYS.get(key.nativeVirtualKey()) if key.text() else None  # modifiers come as code 0 too
    else:
        code = key.nativeScanCode() - (0 if sys.platform == "win32" else 8)
        if code in _PC_KEYPAD:  # whether Num Lock is on or off
            return _PC_KEYPAD[code]
        character = _PC_KEYS.get(code)
    is_shifted = key.modifiers() & Qt.KeyboardModifier.ShiftModifier
    return _SHIFTED[character] if character and is_shifted else character
