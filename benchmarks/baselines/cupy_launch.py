"""Prints CuPy's median nanoseconds per launch of saxpy. Usage: cupy_launch.py CUBIN."""

import statistics
import sys
import time

import cupy
import numpy

BATCH, N = 1000, 256

saxpy = cupy.RawModule(path=sys.argv[1]).get_function("saxpy")
arguments = (numpy.int32(N), numpy.float32(2), cupy.empty(N, "f"), cupy.empty(N, "f"))


def sample(stream: cupy.cuda.Stream) -> float:
    start = time.perf_counter_ns()
    for _ in range(20):
        for _ in range(BATCH):
            saxpy((1,), (N,), arguments)
        stream.synchronize()
    return (time.perf_counter_ns() - start) / (20 * BATCH)


with cupy.cuda.Stream() as own:
    sample(own)
    print(statistics.median(sample(own) for _ in range(5)))
