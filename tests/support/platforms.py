"""What differs between systems, for tests that run on all of them."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
NO_SUCH_FILE = "No such file|cannot find the file|File not found"  # on POSIX, on Windows and under Wine

needs_posix = pytest.mark.skipif(IS_WINDOWS, reason="tests what only POSIX has")


def is_private(file):
    """Whether no other account may open the file."""
    if not IS_WINDOWS:
        return file.stat().st_mode & 0o077 == 0
    import win32api
    import win32security as security

    parts = security.DACL_SECURITY_INFORMATION | security.OWNER_SECURITY_INFORMATION
    descriptor = security.GetFileSecurity(str(file), parts)
    allowed = descriptor.GetSecurityDescriptorDacl()
    user = security.LookupAccountName(None, win32api.GetUserName())[0]
    ours = user, descriptor.GetSecurityDescriptorOwner(), security.CreateWellKnownSid(security.WinLocalSystemSid)
    return all(allowed.GetAce(number)[2] in ours for number in range(allowed.GetAceCount()))


def link_or_skip(link, target):
    """Make a symbolic link. Windows needs a privilege for it, and Wine 8 makes none."""
    try:
        link.symlink_to(target, target.is_dir())
    except OSError as error:
        pytest.skip(f"cannot make a symbolic link: {error}")
    if not link.is_symlink():
        pytest.skip("Wine makes no symbolic links")
