from core.attendance.hours import hours_by_period
from core.gallery import temporary_gallery
from ui.benchmark.attendance import fill_log


def test_the_generated_site_has_stays_for_every_report_to_work_on():
    with temporary_gallery() as gallery:
        fill_log(gallery, people=20, visits=400)
        assert len(gallery.visits.read()) >= 395  # a check-out that is still to come is left out
        assert 4 < sum(day.hours for day in hours_by_period(gallery)) / 200 < 6
