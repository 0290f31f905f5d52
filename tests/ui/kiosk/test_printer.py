import json
import os
import threading

from ui.kiosk import printer


def test_a_reader_that_stalls_holds_nothing_up_and_one_that_dies_raises_nothing(caplog):
    reading, writing = os.pipe()
    with printer.printing_events(writing) as post:
        for number in range(2 * printer.MAX_WAITING):
            post({"number": number, "name": "李雷\n" + "x" * 500})
        assert "dropped" in caplog.text
        with open(reading, "rb") as lines:  # noqa: PTH123 - a descriptor
            assert json.loads(lines.readline())["name"].startswith("李雷\n")
    os.close(writing)
    assert "could not be printed" in caplog.text
    assert "events" not in [thread.name for thread in threading.enumerate()]
