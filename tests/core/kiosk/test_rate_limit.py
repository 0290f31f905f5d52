from core.kiosk.rate_limit import RateLimit


def test_ten_tries_pass_at_once_and_then_one_in_four_seconds():
    limit = RateLimit()

    def take(now_s):
        return limit.wait_s(now_s) or limit.count(now_s)

    assert [take(100) for _ in range(12)] == [None] * 10 + [4, 4]
    assert sum(not take(100 + tenth / 10) for tenth in range(1, 601)) == 15
    assert [take(1000) for _ in range(11)] == [None] * 10 + [4]
