"""The daily archive.

Nobody is there to type a passphrase, so the key that is derived from it is kept beside the gallery's key. The
passphrase itself is stored nowhere, and it alone restores a backup on any machine.
"""

import re
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from sqlalchemy import select

from core.errors import SidelongError
from core.gallery import clock
from core.gallery.access import Permission, require
from core.gallery.archives.container import ArchiveKey, write_archive
from core.gallery.archives.exporting import Exported, Progress, gallery_records
from core.gallery.attempts import MIN_PASSPHRASE_CHARACTERS
from core.gallery.gallery import Gallery
from core.gallery.storage import schema
from core.runtime.home import full_path
from core.runtime.private_files import UNFINISHED_SUFFIX, file_errors, make_private_folder, rename, write_private_file

OVERDUE_S = 2 * clock.DAY_S  # one daily backup missed
TIME_FORMAT = "%Y%m%dT%H%M%SZ"
INCOMPLETE = "-incomplete"
FILE_NAME = re.compile(rf"sidelong-([0-9a-f]+)-(\d+)-(\d{{8}}T\d{{6}}Z)({INCOMPLETE})?\.sidelong")
RESTORED_FROM = "restored from"  # the site record with the id of an earlier gallery, and its backup's serial number


class Backup(NamedTuple):
    """One backup file. Ordered by serial number, so a wrong clock cannot make a new one look old."""

    serial: int
    made_s: float
    complete: bool
    path: Path


def set_up_backups(gallery: Gallery, folder: Path, passphrase: str) -> None:
    """Turns on daily backups from this machine. The first is made at the next maintenance."""
    require(Permission.SETTINGS)
    if len(passphrase) < MIN_PASSPHRASE_CHARACTERS:
        raise SidelongError(f"The backups' passphrase must have at least {MIN_PASSPHRASE_CHARACTERS} characters.")
    folder, key = make_private_folder(full_path(folder)), ArchiveKey.of(passphrase)
    with file_errors("write in", folder):
        tempfile.TemporaryFile(dir=folder).close()
    with gallery._changing() as writer:
        writer.audit("set backup passphrase")
        sealed = gallery._store.vault.seal_record([part.hex() for part in key], ("backup key",))
        write_private_file(gallery._store.backup_key_file, sealed)
    gallery.change_settings(backup_folder=str(folder))


def go_without_backups(gallery: Gallery) -> None:
    """Records the operator's choice to have no daily backup, so that they are not asked again."""
    gallery.change_settings(backup_folder="")
    gallery.site.put("no backups", {"time_s": time.time()}, audit=("go without backups", ""))


def gallery_id_in_name(archive: Path) -> str | None:
    """The id of the gallery that made a backup. Before format 3, only the file's name holds it."""
    return named[1] if (named := FILE_NAME.fullmatch(archive.name)) else None


def inherit_backups(gallery: Gallery, restored: Path) -> None:
    """Notes the backup that this gallery was restored from, so that it and those before it rotate out with ours."""
    if (named := FILE_NAME.fullmatch(restored.name)) and INCOMPLETE not in restored.name:
        gallery.site.put(RESTORED_FROM, {"gallery_id": named[1], "serial": int(named[2])})


def backups_undecided(gallery: Gallery) -> bool:
    """True if people are enrolled, and backups have been neither set up nor declined."""
    return bool(gallery.everyone) and not gallery.settings.backup_folder and not gallery.site.get("no backups")


def backup_overdue(gallery: Gallery) -> bool:
    last = last_backup_at(gallery)
    return bool(gallery.settings.backup_folder) and (last is None or time.time() - last.timestamp() > OVERDUE_S)


def last_backup_at(gallery: Gallery) -> datetime | None:
    """When the last backup was made, by whichever machine makes them."""
    last = gallery.site.get("backup")
    return None if last is None else clock.moment(last["time_s"])


def lasting_backup_at(gallery: Gallery) -> datetime | None:
    """The time of the newest backup that will survive another backup made today."""
    if (last := gallery.site.get("backup")) is None:
        return None
    is_of_today = last["time_s"] // clock.DAY_S == time.time() // clock.DAY_S
    return clock.moment(last.get("first_of_day_s", last["time_s"]) if is_of_today else last["time_s"])


def back_up_if_due(gallery: Gallery, *, progress: Progress | None = None) -> list[str]:
    """Backs up once a day, and after an erasure, merge or withdrawal. Returns what the operator should know."""
    if not gallery.settings.backup_folder:
        return []
    if not gallery._store.backup_key_file.exists():
        if not backup_overdue(gallery):
            return []  # another machine on this gallery makes them
        return ["There is no recent backup, and this machine has no backup passphrase. Set up backups again."]
    folder = Path(gallery.settings.backup_folder)
    if not folder.is_dir():  # making it would hide that a drive is not mounted
        return [f"The backup folder {folder} is missing, so no backup was made."]
    lock = make_private_folder(gallery.state_folder) / "backup.lock"
    with file_errors("back up to", folder):
        try:
            with FileLock(lock, timeout=0):
                newest = _back_up(gallery, folder, progress)
        except Timeout:
            return []  # another process is backing up
        warnings = _left_by_earlier_galleries(gallery, folder)
    damage = "The last backup lacks damaged records. Import an older one to repair them."
    return warnings if newest.complete else [damage, *warnings]


def _left_by_earlier_galleries(gallery: Gallery, folder: Path) -> list[str]:
    """A warning once another gallery's backups are all older than a full set of ours. They may be its only copy."""
    own = _backups_in(folder, gallery._store.gallery_id)
    others = sorted(set(_backups_in(folder)) - set(own), key=lambda each: each.made_s)
    if not others or len(own) < gallery.settings.backups_kept or others[-1].made_s >= own[0].made_s - OVERDUE_S:
        return []
    return [
        f"{folder} holds old backups of another gallery, such as {others[-1].path.name}. They never rotate out, and "
        "may hold people who have since been erased. Delete them, or move them elsewhere."
    ]


def _inherited_backups(gallery: Gallery, folder: Path) -> list[Backup]:
    """The backups of the gallery that this one was restored from.

    There are none if one is newer than the restored one: that gallery is still in use, or they hold what this lacks.
    """
    if (restored := gallery.site.get(RESTORED_FROM)) is None:
        return []
    backups = _backups_in(folder, restored["gallery_id"])
    return backups if all(each.serial <= restored["serial"] for each in backups) else []


def _back_up(gallery: Gallery, folder: Path, progress: Progress | None) -> Backup:
    prefix = f"sidelong-{gallery._store.gallery_id}-"
    backups = _backups_in(folder, gallery._store.gallery_id)
    stored = gallery._store.vault.open_record(gallery._store.backup_key_file.read_bytes(), ("backup key",))
    key = ArchiveKey(*map(bytes.fromhex, stored))
    is_recent = backups and abs(time.time() - backups[-1].made_s) < clock.DAY_S and key.made(backups[-1].path)
    if is_recent and not _erased_since_backup(gallery) and not _was_interrupted(gallery, backups[-1]):
        return backups[-1]
    sequence = gallery.sequence()
    for left_by_a_kill in folder.glob(f".{prefix}*{UNFINISHED_SUFFIX}"):
        left_by_a_kill.unlink()
    # Above any gallery's, so that the highest number is still the newest after a restore has made a new gallery.
    serial = 1 + max((each.serial for each in _backups_in(folder)), default=0)
    now, exported = clock.now(), Exported()
    name = f"{prefix}{serial:05}-{now:{TIME_FORMAT}}"
    # Named incomplete until it is known to be whole, so that after a kill the last complete backup is still kept.
    path = folder / f"{name}{INCOMPLETE}.sidelong"
    write_archive(path, key, gallery_records(gallery, exported, progress=progress))
    if not exported.problems:
        rename(path, whole := folder / f"{name}.sidelong")
        path = whole
    backups.append(Backup(serial, now.timestamp(), not exported.problems, path))
    surplus = _backups_to_delete(backups, kept=gallery.settings.backups_kept)
    ours = [each for each in backups if each.complete and each not in surplus]
    # Until ours are a full set, this may be a trial restore, beside a gallery that is still in use.
    has_full_set = len(ours) >= gallery.settings.backups_kept and now.timestamp() - ours[0].made_s >= clock.DAY_S
    for old in surplus + (_inherited_backups(gallery, folder) if has_full_set else []):
        with suppress(PermissionError):  # on Windows, while it is being read; it goes next time
            old.path.unlink()
    lasting = lasting_backup_at(gallery)
    first_s = (lasting if lasting and lasting.date() == now.date() else now).timestamp()
    record = {"time_s": now.timestamp(), "first_of_day_s": first_s, "sequence": sequence}
    gallery.site.put("backup", record, audit=("backup", f"people: {exported.people}"))
    return backups[-1]


def _was_interrupted(gallery: Gallery, backup: Backup) -> bool:
    last = last_backup_at(gallery)
    return not backup.complete and (last is None or last.timestamp() < backup.made_s)


def _erased_since_backup(gallery: Gallery) -> bool:
    since = schema.decisions.c.sequence > (gallery.site.get("backup") or {}).get("sequence", -1)
    return bool(gallery._store.database.rows(select(schema.decisions.c.person_id).where(since).limit(1)))


def _backups_to_delete(backups: list[Backup], *, kept: int) -> list[Backup]:
    """The backups to delete. A day keeps its first and last, so that many erasures push out no earlier day."""
    days = [list(day) for _, day in groupby(backups, lambda backup: backup.made_s // clock.DAY_S)]
    wanted = sorted({backup for day in days for backup in (day[0], day[-1])})[-kept:]
    last_complete = [backup for backup in backups if backup.complete][-1:]
    return [backup for backup in backups if backup not in wanted + last_complete]


def _backups_in(folder: Path, gallery_id: str | None = None) -> list[Backup]:
    """Lists the backups of one gallery, or of all, oldest first."""
    backups = []
    for path in folder.iterdir():
        if (named := FILE_NAME.fullmatch(path.name)) and gallery_id in (None, named[1]):
            made_at = datetime.strptime(named[3], TIME_FORMAT).replace(tzinfo=UTC)
            backups.append(Backup(int(named[2]), made_at.timestamp(), not named[4], path))
    return sorted(backups)
