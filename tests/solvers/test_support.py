from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from goodsim.solvers import threads
from goodsim.solvers.sampling import reasonable_points
from goodsim.solvers.threads import one_thread, one_thread_if_small


@given(st.integers(1, 60), st.integers(1, 60), st.integers(1, 100), st.integers(1, 100))
def test_reasonable_points_are_counted_stratified_and_nested(negatives, positives, one, other):
    signs = np.repeat([-1.0, 1.0], [negatives, positives])
    low, high = sorted((one, other))
    few, many = (reasonable_points(signs, p / 100, np.random.RandomState(3)) for p in (low, high))
    assert len(few) == max(2, -(-low * len(signs) // 100))
    assert set(signs[few]) == {-1, 1}
    assert set(few) <= set(many)
    assert abs((signs[many] > 0).sum() - len(many) * positives / len(signs)) <= 1


def blas_threads():
    """The threads of each BLAS that can have several. The one that SCS brings cannot."""
    return {
        pool["num_threads"]
        for pool in threadpool_info()
        if pool["user_api"] == "blas" and pool.get("threading_layer") != "disabled"
    }


@pytest.fixture
def two_threads(monkeypatch):
    """Two threads and a limit that nobody holds, whatever earlier tests have loaded or run."""
    monkeypatch.setattr(threads, "_shared_limit", threads._SharedLimit())
    threads._controller.cache_clear()
    two = threadpool_limits(2)
    with threadpool_limits(None):  # leaving it lets other threads set limits again
        pass
    yield
    with two:
        pass


@pytest.mark.usefixtures("two_threads")
def test_the_blas_limit_is_lifted_and_other_threads_leave_it_alone():
    def while_limited():
        with one_thread_if_small(1):
            return blas_threads()

    with ThreadPoolExecutor(1) as other:
        assert while_limited() == {1}
        assert other.submit(while_limited).result() == blas_threads() == {2}


@pytest.mark.usefixtures("two_threads")
def test_a_limit_held_by_two_threads_is_lifted_by_the_last_to_leave():
    with ThreadPoolExecutor(1) as other, ExitStack() as first, ExitStack() as second:
        assert blas_threads() == {2}
        first.enter_context(one_thread())
        other.submit(lambda: second.enter_context(one_thread())).result()
        first.close()
        assert blas_threads() == {1}
        other.submit(second.close).result()
        assert blas_threads() == {2}
