"""Reads the visible worksheets of an .xlsx, .ods or .xls file as text."""

import io
import zipfile
from pathlib import Path

from core.members.sheet.workbook.ods import read_ods
from core.members.sheet.workbook.worksheet import Worksheet
from core.runtime.inputs import FileError

MAX_UNPACKED_MB = 200  # 200,000 rows of a dozen columns take about half of it in an .xlsx
ZIP_MAGIC, OLD_OFFICE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_MAGIC, OLD_OFFICE_MAGIC))


def read_worksheets(path: Path, content: bytes) -> list[Worksheet]:
    """Reads a workbook, detecting its format from the content. A formula gives its saved value."""
    # openpyxl and xlrd are slow to load, and every command that reads a picture imports this package.
    from core.members.sheet.workbook.excel import read_xls, read_xlsx

    try:
        if content.startswith(OLD_OFFICE_MAGIC):
            return read_xls(content)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 1e6:
                raise FileError(path, f"unpacked, the workbook is over the limit of {MAX_UNPACKED_MB} MB. Split it.")
            return read_ods(archive) if "content.xml" in archive.namelist() else read_xlsx(content)
    except FileError:
        raise
    except Exception as error:  # the libraries pass on whatever their zip, XML and binary parsers raise
        cause = f"it is damaged, has a password, or is not a workbook ({error})."
        raise FileError(path, f"{cause} Save it again without a password, as .xlsx or as CSV.") from error
