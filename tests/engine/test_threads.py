import time

import pytest
from threadpoolctl import threadpool_limits

from engine.progress import Cancelled
from engine.threads import BLAS, in_parallel


def test_cancel_leaves_the_other_items_undone():
    done = []

    def work(item):
        time.sleep(0.005)
        done.append(item)

    def progress(share):
        if share:
            raise Cancelled

    with pytest.raises(Cancelled):
        in_parallel(work, range(5000), progress)
    assert 0 < len(done) < 5000


def test_an_error_in_any_item_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda each: 1 / each, [2, 1, 0, 3])


def test_blas_has_one_thread_meanwhile_and_its_own_number_afterwards():
    def threads(_=None):
        return BLAS._libraries.info()[0]["num_threads"]

    with threadpool_limits(2, user_api="blas"):
        assert in_parallel(lambda _: in_parallel(threads, range(2)), range(2)) == [[1, 1], [1, 1]]
        assert threads() == 2
