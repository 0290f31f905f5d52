"""Enrolment: by one click, by a sweep, or from files."""

from core.enrolment.one_click import OneClickCapture
from core.enrolment.people import add_to_person, capture_from, enrol_person
from core.enrolment.sweep import SweepCapture

__all__ = ["OneClickCapture", "SweepCapture", "add_to_person", "capture_from", "enrol_person"]
