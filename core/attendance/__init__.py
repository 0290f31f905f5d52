"""Who came and went: checking in and out, who is here, their hours, and calls for help."""

from core.attendance.checking import log_by_hand, log_once, repeat_gap_s
from core.attendance.exporting import export_visits
from core.attendance.help_calls import HelpCall, HelpCalls, Reason
from core.attendance.hours import Hours, PeriodHours, hours_by_period
from core.attendance.payroll import HoursReport, unexported_hours
from core.attendance.periods import Period
from core.attendance.roll_call import RollCall
from core.attendance.today import Attendee, Today, export_roll_call, read_today

__all__ = [
    "Attendee",
    "HelpCall",
    "HelpCalls",
    "Hours",
    "HoursReport",
    "Period",
    "PeriodHours",
    "Reason",
    "RollCall",
    "Today",
    "export_roll_call",
    "export_visits",
    "hours_by_period",
    "log_by_hand",
    "log_once",
    "read_today",
    "repeat_gap_s",
    "unexported_hours",
]
