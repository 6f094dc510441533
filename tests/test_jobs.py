"""Work that stops when nobody wants it, and takes turns. Events order the threads, not clocks."""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

import pytest

from goodsim import jobs
from goodsim.experiment.cache import WorkCache
from goodsim.lazy import cached_property

PATIENCE = 30


@pytest.fixture(autouse=True)
def _no_clocks(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.0)
    monkeypatch.setattr(jobs, "TURN_SECONDS", 0.001)
    monkeypatch.setattr(jobs, "STUCK_SECONDS", 1000.0)
    monkeypatch.setattr(jobs, "FOREGROUND_SECONDS", (1000.0, 5000.0))
    yield
    while Visitor.everyone:
        Visitor.everyone.pop().finish.set()


class Visitor:
    """Asks a cache for a key. Its own computation goes on until `finish` is set."""

    everyone: ClassVar[list] = []

    def __init__(self, cache, key, *, is_background=False, seconds_used=0.0):
        self.left, self.finish, self.began = (threading.Event() for _ in range(3))
        self.job, self.n_steps = jobs.Job(self.left.is_set), 0
        self.job._is_background, self.job._seconds_used = is_background, seconds_used
        self.everyone.append(self)
        self.result = ThreadPoolExecutor(1).submit(self.ask, cache, key).result

    def ask(self, cache, key):
        jobs.current_job.set(self.job)
        return cache.get(key, self.compute)

    def compute(self):
        self.began.set()
        while not self.finish.wait(0.001):
            jobs.checkpoint()
            self.n_steps += 1
        return self


def until(condition):
    assert any(condition() or threading.Event().wait(0.001) for _ in range(1000 * PATIENCE))


def goes_on(visitor):
    before = visitor.n_steps
    until(lambda: visitor.n_steps > before + 30)


def test_abandoned_work_ends_and_is_not_kept():
    cache = WorkCache()
    visitor = Visitor(cache, "key")
    goes_on(visitor)
    visitor.left.set()
    with pytest.raises(jobs.Abandoned):
        visitor.result(PATIENCE)
    assert cache.get("key", lambda: "anew") == "anew"


@pytest.mark.parametrize("waiter_leaves", [False, True])
def test_it_goes_on_while_another_visitor_waits_for_it(waiter_leaves):
    cache = WorkCache()
    first = Visitor(cache, "key")
    goes_on(first)
    second = Visitor(cache, "key")
    until(lambda: first.job._waiters)
    first.left.set()
    goes_on(first)
    if waiter_leaves:
        second.left.set()
        for visitor in (first, second):
            with pytest.raises(jobs.Abandoned):
                visitor.result(PATIENCE)
    else:
        first.finish.set()
        assert second.result(PATIENCE) is first


@pytest.mark.parametrize("later", [{"is_background": True}, {"seconds_used": 2000.0}])
def test_a_first_picture_goes_before_background_work_and_heavy_work(later):
    cache = WorkCache()
    picture = Visitor(cache, "picture")
    goes_on(picture)
    other = Visitor(cache, "other", **later)
    goes_on(picture)
    assert not other.began.is_set()
    picture.finish.set()
    goes_on(other)


def test_a_slow_picture_still_goes_before_background_work():
    cache = WorkCache()
    picture = Visitor(cache, "picture", seconds_used=2000.0)
    goes_on(picture)
    frames = Visitor(cache, "frames", is_background=True)
    goes_on(picture)
    assert not frames.began.is_set()


def test_a_job_has_the_best_priority_of_a_chain_of_waiters():
    heavy, frames, picture = (jobs.Job(lambda: False) for _ in range(3))
    heavy._seconds_used, frames._is_background = 9000.0, True
    heavy._waiters, frames._waiters = [frames], [picture, heavy]
    assert heavy._priority == picture._own_priority == 0


def test_a_cached_property_that_waits_holds_up_no_other_instance():
    class Slow:
        def __init__(self):
            self.began, self.finish = threading.Event(), threading.Event()

        @cached_property
        def value(self):
            self.began.set()
            return self.finish.wait(PATIENCE)

    waiting, ready = Slow(), Slow()
    ready.finish.set()
    late = ThreadPoolExecutor(1).submit(lambda: waiting.value)
    until(waiting.began.is_set)
    assert (ready.value, late.done()) == (True, False)
    waiting.finish.set()
    assert late.result(PATIENCE)


def test_a_picture_that_waits_for_background_work_lends_it_its_place():
    cache = WorkCache()
    picture = Visitor(cache, "picture")
    goes_on(picture)
    background = Visitor(cache, "shared", is_background=True)
    until(lambda: background.job._depth)
    waiting = Visitor(cache, "shared")
    if jobs.AT_ONCE == 1:
        picture.finish.set()
    goes_on(background)
    for visitor in (picture, background):
        visitor.finish.set()
    assert waiting.result(PATIENCE) is background


def test_only_a_few_equal_jobs_compute_at_once():
    cache, visitors = WorkCache(), []
    for key in range(jobs.AT_ONCE + 1):
        visitors.append(Visitor(cache, key))
        until(lambda: visitors[-1].job._depth)
    goes_on(visitors[0])
    assert not visitors[-1].began.is_set()
    visitors[0].finish.set()
    goes_on(visitors[-1])
