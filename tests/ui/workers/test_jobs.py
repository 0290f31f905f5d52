import threading
from contextlib import closing

from core.errors import SidelongError
from tests.support.window import until
from ui.workers.jobs import Jobs


def test_work_runs_elsewhere_and_is_answered_on_this_thread(gui):
    heard = []

    def work(job):
        job.report(1, 2)
        return threading.current_thread()

    with closing(Jobs()) as jobs:
        jobs.run(
            work,
            lambda there: heard.append((there, threading.current_thread())),
            progress=lambda *done: heard.append(done),
        )
        until(lambda: jobs.idle)
    progress, (there, here) = heard
    assert (progress, here) == ((1, 2), threading.main_thread())
    assert there is not here


def test_only_the_last_job_with_a_key_is_answered(gui):
    heard = []
    with closing(Jobs()) as jobs:
        for number in range(3):
            jobs.run(lambda _, number=number: number, heard.append, key="views")
        until(lambda: jobs.idle)
    assert heard == [2]


def test_a_failure_is_told(gui):
    def work(_job):
        raise SidelongError("The disk is full.")

    heard = []
    with closing(Jobs()) as jobs:
        jobs.failed.connect(heard.append)
        jobs.run(work)
        until(lambda: heard)
    assert heard == ["The disk is full."]


def test_closing_ends_long_work_and_still_carries_out_a_waiting_erasure(gui):
    def endless(job):
        while not threading.Event().wait(0.01):
            job.report()

    done = []
    with closing(Jobs()) as jobs:
        for _ in range(8):
            jobs.run(endless)
        jobs.run(lambda _: done.append("erased"))
    assert done == ["erased"]
