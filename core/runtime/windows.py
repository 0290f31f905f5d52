"""What only Windows' own interfaces can do: access lists, shortcuts and the console. Import it on Windows only."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import ntsecuritycon
import pythoncom
import pywintypes
import win32api
import win32console
import win32security
import winerror
from win32com.shell import shell

# From a drive that keeps no access lists, such as a FAT stick, or a share that lets nobody change them.
_NO_ACCESS_LISTS = winerror.ERROR_INVALID_FUNCTION, winerror.ERROR_NOT_SUPPORTED, winerror.ERROR_ACCESS_DENIED


def restrict_to_owner(path: Path) -> None:
    """Let only the file's owner, this account and the system open it, whatever its folder allows."""
    try:
        token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
        user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
        owned = win32security.GetFileSecurity(str(path), win32security.OWNER_SECURITY_INFORMATION)
        system, allowed = win32security.CreateWellKnownSid(win32security.WinLocalSystemSid), win32security.ACL()
        for account in user, owned.GetSecurityDescriptorOwner() or user, system:
            allowed.AddAccessAllowedAce(win32security.ACL_REVISION, ntsecuritycon.FILE_ALL_ACCESS, account)
        descriptor, inherit_nothing = win32security.SECURITY_DESCRIPTOR(), win32security.SE_DACL_PROTECTED
        descriptor.SetSecurityDescriptorDacl(True, allowed, False)
        descriptor.SetSecurityDescriptorControl(inherit_nothing, inherit_nothing)
        win32security.SetFileSecurity(str(path), win32security.DACL_SECURITY_INFORMATION, descriptor)
    except pywintypes.error as error:
        if error.winerror not in _NO_ACCESS_LISTS:
            raise OSError(None, error.strerror, str(path), error.winerror) from error


def shortcut(words: Sequence[str], icon: Path) -> bytes:
    """The content of a .lnk file that runs this command."""
    link = pythoncom.CoCreateInstance(shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink)
    link.SetPath(words[0])
    link.SetArguments(subprocess.list2cmdline(words[1:]))
    link.SetIconLocation(str(icon), 0)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "shortcut.lnk")
        link.QueryInterface(pythoncom.IID_IPersistFile).Save(str(file), False)
        return file.read_bytes()


def has_console_input() -> bool:
    try:
        win32console.GetStdHandle(win32console.STD_INPUT_HANDLE).GetConsoleMode()
    except (pywintypes.error, AttributeError):  # the latter without any standard input
        return False
    return True
