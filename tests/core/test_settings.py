import pytest

from core.errors import SidelongError
from core.settings import Settings


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"method": ""}, "a method's name"),
        ({"preset": "quick"}, "one of: tuned, paper"),
        ({"backups_kept": "3"}, "from 2 to 365"),
        ({"false_match_rate": 0}, "false_match_rate"),
        ({"false_match_rate": float("nan")}, "false_match_rate"),
        ({"consent_grace_days": 0}, "consent_grace_days"),
        ({"consent_notice": " \n"}, "notice"),
        ({"backup_folder": "backups"}, "full path"),
    ],
)
def test_a_value_out_of_bounds_is_refused(change, complaint):
    with pytest.raises(SidelongError, match=complaint):
        Settings(**change)


def test_a_stored_record_may_have_fewer_or_more_settings():
    assert Settings.from_record({"preset": "paper", "from_a_later_release": 1}) == Settings(preset="paper")
    assert Settings.from_record({"kiosk_language": ["en", "fr"]}) == Settings()
