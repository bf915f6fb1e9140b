import pickle
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from rocviz.core.lazy import lazy


class Slow:
    def __init__(self, work):
        self.work = work

    @lazy
    def value(self):
        return self.work()


def test_one_instance_does_not_wait_for_another():
    both_inside = Barrier(2, timeout=10)
    with ThreadPoolExecutor(2) as pool:
        places = pool.map(lambda slow: slow.value, [Slow(both_inside.wait) for _ in range(2)])
    assert sorted(places) == [0, 1]


def test_threads_share_one_result_and_the_instance_still_pickles():
    slow = Slow(list)
    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda _: slow.value, range(64)))
    assert all(value is values[0] for value in values)
    assert pickle.loads(pickle.dumps(slow)).value == []
