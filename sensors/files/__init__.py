"""Reads pictures and RGB-D captures, and finds them for the people in a folder or a sheet."""

from sensors.files.capture import read_frame
from sensors.files.layout import PICTURE_SUFFIXES, pictures_in
from sensors.files.manifest import read_manifest, read_sheet

__all__ = ["PICTURE_SUFFIXES", "pictures_in", "read_frame", "read_manifest", "read_sheet"]
