import sys
import threading
import traceback

import pytest

from markerbench_app.jobs import Jobs, gui_paused


@pytest.fixture
def jobs(qapp):
    jobs = Jobs()
    yield jobs
    jobs.close()


def test_work_runs_off_the_gui_thread_and_ends_on_it(qtbot, jobs):
    seen = []
    jobs.start(
        "slot",
        "Working",
        lambda job: threading.current_thread(),
        lambda worker: seen.extend([worker, threading.current_thread()]),
    )
    qtbot.waitUntil(lambda: jobs.idle)
    assert [thread is threading.main_thread() for thread in seen] == [False, True]


def test_a_late_result_is_dropped(qtbot, jobs):
    release, seen = threading.Event(), []
    jobs.start("slot", "Old", lambda job: release.wait() and "old", seen.append)
    jobs.start("slot", "New", lambda job: "new", seen.append)
    qtbot.waitUntil(lambda: bool(seen))
    release.set()
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen == ["new"]


def test_a_failure_is_reported(qtbot, jobs):
    with qtbot.waitSignal(jobs.failed) as failure:
        jobs.start("slot", "Working", lambda job: 1 / 0, pytest.fail)
    assert isinstance(failure.args[0], ZeroDivisionError)


def test_closing_cancels_and_joins(jobs):
    before = threading.active_count()
    jobs.start("slot", "Working", lambda job: job.cancelled.wait(), pytest.fail)
    jobs.close()
    assert jobs.idle
    assert threading.active_count() == before


def test_the_gui_thread_waits_while_a_job_has_paused_it(qtbot):
    jobs, places = Jobs(), []

    def work(_):
        with gui_paused():
            frame = sys._current_frames()[threading.main_thread().ident]
            return [each.name for each in traceback.extract_stack(frame)]

    jobs.start("slot", "", work, places.extend)
    qtbot.waitUntil(lambda: jobs.idle)
    assert "pause" in places
