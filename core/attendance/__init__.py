"""Who came and went: checking in and out, who is here, their hours, and calls for help."""

from core.attendance.checking import log_by_hand, log_once, repeat_gap_s
from core.attendance.exporting import export_visits
from core.attendance.help_calls import HelpCall, HelpCalls, Reason
from core.attendance.hours import Day, Hours, export_hours, hours_by_day
from core.attendance.today import Attendee, Today, export_roll_call, read_today

__all__ = [
    "Attendee",
    "Day",
    "HelpCall",
    "HelpCalls",
    "Hours",
    "Reason",
    "Today",
    "export_hours",
    "export_roll_call",
    "export_visits",
    "hours_by_day",
    "log_by_hand",
    "log_once",
    "read_today",
    "repeat_gap_s",
]
