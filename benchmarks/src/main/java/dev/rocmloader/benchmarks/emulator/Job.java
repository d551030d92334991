package dev.rocmloader.benchmarks.emulator;

import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Work that is ready to be timed, and can be repeated. Its result is the bits of a fresh run. */
record Job(Runnable work, Supplier<int[]> result) {
  static Job ofBytes(Supplier<byte[]> work) {
    return new Job(work::get, () -> widened(work.get()));
  }

  static int[] widened(byte[] bytes) {
    return IntStream.range(0, bytes.length).map(i -> bytes[i]).toArray();
  }
}
