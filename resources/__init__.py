"""Data files that ship with the application."""

from pathlib import Path

RESOURCES = Path(__file__).parent
