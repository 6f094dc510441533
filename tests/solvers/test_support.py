from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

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


def test_the_blas_limit_is_lifted_and_other_threads_leave_it_alone():
    def blas_threads():
        return [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]

    def while_limited():
        with one_thread_if_small(1):
            return blas_threads()

    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        before = blas_threads()
        assert set(while_limited()) == {1}
        assert other.submit(while_limited).result() == blas_threads() == before


def test_a_limit_held_by_two_threads_is_lifted_by_the_last_to_leave():
    def blas_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first, second = ExitStack(), ExitStack()
    two = threadpool_limits(2)
    with threadpool_limits(None):  # leaving it lets other threads set limits again
        pass
    with ThreadPoolExecutor(1) as other:
        assert blas_threads() == {2}
        first.enter_context(one_thread())
        other.submit(lambda: second.enter_context(one_thread())).result()
        first.close()
        assert blas_threads() == {1}
        other.submit(second.close).result()
        assert blas_threads() == {2}
    two.__exit__(None, None, None)
