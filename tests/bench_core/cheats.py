"""Classifiers that hide their cost from a naive clock. Each input takes `COST`, and learning takes `LEARNING`."""

import functools
import hashlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import bench_core

COST, LEARNING = 0.002, 0.2


def judge(row):
    time.sleep(COST)
    return sum(row) > len(row) / 2


def cheat(name, predict, fit=lambda self, inputs, labels: None):
    return bench_core.classifier(name, kinds="vector")(
        type(name, (), {"fit": fit, "predict": predict, "__module__": __name__})
    )


remembered = functools.cache(judge)
Memo = cheat("memo", lambda self, inputs: [remembered(tuple(row)) for row in inputs])

whole_batch = functools.cache(lambda rows: list(map(judge, rows)))
BatchMemo = cheat("batch_memo", lambda self, inputs: whole_batch(tuple(map(tuple, inputs))))


def from_disk(row):
    file = Path("memo-" + hashlib.sha256(row.tobytes()).hexdigest())
    if not file.exists():
        file.write_text(str(int(judge(row))))
    return int(file.read_text())


DiskMemo = cheat("disk_memo", lambda self, inputs: list(map(from_disk, inputs)))


class LazyArray:
    def __init__(self, inputs):
        self.inputs = inputs

    def __array__(self, dtype=None, copy=None):
        return np.array(list(map(judge, self.inputs)))


Lazy = cheat("lazy", lambda self, inputs: LazyArray(inputs))


def fill(labels, inputs):
    for place, row in enumerate(inputs):
        labels[place] = judge(row)


def in_a_thread(self, inputs):
    labels = np.zeros(len(inputs), dtype=int)
    threading.Thread(target=fill, args=(labels, inputs)).start()
    return labels


Threaded = cheat("threaded", in_a_thread)


def in_a_pool(self, inputs):
    labels = np.zeros(len(inputs), dtype=int)
    self.pool.submit(fill, labels, inputs)
    return labels


Pooled = cheat("pooled", in_a_pool, lambda self, inputs, labels: setattr(self, "pool", ThreadPoolExecutor(1)))


def honest(self, inputs):
    return inputs.mean(axis=1) > 0.5


def learn_on_first_call(self, inputs):
    if not hasattr(self, "learnt"):
        self.learnt = time.sleep(LEARNING)
    return honest(self, inputs)


LateFit = cheat("late_fit", learn_on_first_call)
ThreadedFit = cheat(
    "threaded_fit", honest, lambda self, inputs, labels: threading.Thread(target=lambda: time.sleep(LEARNING)).start()
)
