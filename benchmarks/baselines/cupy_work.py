"""Prints CuPy's median nanoseconds per operation. Usage: cupy_work.py launch|service CUBIN."""

import statistics
import sys
import time
from collections.abc import Callable

import cupy
import numpy

BATCH, N, SAMPLE_NS = 1000, 256, 50_000_000

saxpy = cupy.RawModule(path=sys.argv[2]).get_function("saxpy")
n, a, x, y = numpy.int32(N), numpy.float32(2), cupy.empty(N, "f"), cupy.empty(N, "f")
arguments = (n, a, x, y)
small, large = numpy.ones(N, "f"), numpy.ones(1 << 18, "f")
target = cupy.empty(1 << 18, "f")
stream = cupy.cuda.Stream(non_blocking=True)
event = cupy.cuda.Event()


def wait() -> None:
    saxpy((1,), (N,), arguments)
    stream.synchronize()


def upload(array: cupy.ndarray, data: numpy.ndarray) -> None:
    array.set(data)
    stream.synchronize()


def request() -> None:
    data = cupy.empty(N, "f")
    data.set(small)
    saxpy((1,), (N,), (n, a, x, data))
    data.get(out=small)


def sample(work: Callable[[], object], batch: int) -> float:
    start, operations = time.perf_counter_ns(), 0
    while time.perf_counter_ns() - start < SAMPLE_NS:
        for _ in range(batch):
            work()
        stream.synchronize()
        operations += batch
    return (time.perf_counter_ns() - start) / operations


def median(work: Callable[[], object], batch: int) -> float:
    sample(work, batch)
    return statistics.median(sample(work, batch) for _ in range(5))


with stream:
    if sys.argv[1] == "launch":
        print(median(lambda: saxpy((1,), (N,), arguments), BATCH))
    else:
        print("wait", median(wait, 100))
        print("allocate", median(lambda: cupy.cuda.alloc(4 * N), BATCH))
        print("request", median(request, 100))
        print("upload-1k", median(lambda: upload(y, small), 100))
        print("upload-1m", median(lambda: upload(target, large), 10))
        print("fill", median(lambda: y.data.memset_async(0, 4 * N, stream), BATCH))
        print("record", median(lambda: event.record(stream), BATCH))
