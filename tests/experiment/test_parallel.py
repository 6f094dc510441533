import contextvars
import threading

import pytest

from goodsim import jobs, parallel


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "cpu_count", lambda: 2)


def test_a_failure_ends_the_other_threads():
    has_begun, ended = threading.Event(), []

    def task(fails):
        if fails:
            assert has_begun.wait(30)
            raise ValueError("the first")
        has_begun.set()
        try:
            while True:
                jobs.checkpoint()
        except jobs.Abandoned:
            ended.append(True)

    with pytest.raises(ValueError, match="the first"):
        list(parallel.in_threads(task, [True, False]))
    assert ended == [True]


def test_a_visitor_takes_no_second_core():
    context = contextvars.copy_context()
    context.run(jobs.current_job.set, jobs.Job(lambda: False))
    threads = context.run(list, parallel.in_threads(lambda _: threading.get_ident(), range(4)))
    assert set(threads) == {threading.get_ident()}
