package dev.rocmloader.tests.hsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaKernel;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.hsa.HsaSignal;
import dev.rocmloader.target.BinaryFormatException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each mistake gets an exception that names it, and leaves the queue usable. */
class HsaMisuseChecks extends OnHsa {
  private final HsaBuffer out = zeros(gpu, 8);

  private interface Action {
    void run() throws Exception;
  }

  private static void refused(Action action, String... words) {
    assertThatIllegalArgumentException().isThrownBy(action::run).withMessageContainingAll(words);
  }

  private static void closed(Action... actions) {
    for (Action action : actions) {
      assertThatIllegalStateException().isThrownBy(action::run).withMessageContaining("closed");
    }
  }

  @AfterEach
  void theQueueStillWorks() throws Exception {
    assertThat(queue.pending()).isZero();
    dispatch("store", out, 1L, 3);
    queue.await(LONG);
    assertThat(ints(out)).containsExactly(0, 3);
  }

  @Test
  void wrongArguments() {
    refused(() -> dispatch("store", out), "takes 3 arguments, but got 1");
    refused(() -> dispatch("store", out, 0f, 1), "Argument 1", "but got a float");
    refused(() -> dispatch("store", out, 0L, 1.0), "Argument 2", "is int, but got a double");
    refused(() -> dispatch("store", out.address(), 0L, 1), "is int*, but got a long");
    refused(() -> dispatch("store", out, out, 1), "but got a buffer");
    refused(() -> dispatch("store", out, null, 1), "but got null");
    refused(() -> dispatch("store", new int[1], 0L, 1), "but got a int[]");
    refused(() -> dispatch("store", out, bytes(9), 1), "a ByteBuffer of 9 bytes");
    refused(() -> code.kernel("huge"), "Pass large data in a buffer");
  }

  @Test
  void wrongGrids() throws Exception {
    HsaKernel kernel = code.kernel("reverse");
    HsaGrid one = HsaGrid.blocks(1);
    int most = Integer.MAX_VALUE;
    refused(() -> queue.dispatch(kernel, one.withBlock(13, 5, 1), out), "takes 64 in all");
    refused(() -> queue.dispatch(kernel, one.withBlock(most, most, most), out), "takes 64 in all");
    refused(() -> queue.dispatch(kernel, HsaGrid.covering(1L << 32), out), "blocks of 64 along x");
    refused(() -> queue.dispatch(kernel, HsaGrid.blocks(1, Long.MAX_VALUE, 1), out), "along y");
    refused(() -> queue.dispatch(kernel, one.withLds(65_281), out), "own 256", "65536");
    refused(() -> queue.dispatch(kernel, one.withLds(most), out), "65536");
    refused(() -> queue.dispatch(code.kernel("recurse"), one.withStack(most), 1, out), "stack");
    refused(() -> HsaGrid.blocks(-1), "-1");
    refused(() -> one.withBlock(0), "0 x 1 x 1");
    refused(() -> one.withLds(-1), "-1");
    queue.dispatch(code.kernel("store"), HsaGrid.covering(0), out, 0L, 1);
  }

  @Test
  void wrongAgents() {
    HsaBuffer theirs = own(other.allocate(4));
    HsaQueue second = own(other.newQueue());
    refused(() -> dispatch("store", theirs, 0L, 1), "Argument 0", other.toString(), "allowAccess");
    refused(
        () -> second.dispatch(code.kernel("count"), ONE_THREAD, 1),
        gpu.toString(),
        other.toString());
    refused(() -> Hsa.host().newQueue(), "Only a GPU");
    refused(() -> Hsa.host().load(codeFor(gpu)), "Only a GPU");
    refused(() -> out.allowAccess(Hsa.host()), "Only a GPU");
    refused(() -> code.global("total").allowAccess(other), "Copy it");
    assertThatIllegalStateException().isThrownBy(out::asByteBuffer).withMessageContaining("host");
  }

  @Test
  void wrongCodeAndNames() {
    byte[] sound = codeFor(gpu);
    refused(() -> other.load(sound), gpu.name(), other.name());
    for (int length : new int[] {0, sound.length / 2}) {
      assertThatExceptionOfType(BinaryFormatException.class)
          .isThrownBy(() -> gpu.load(Arrays.copyOf(sound, length)));
    }
    refused(() -> code.kernel("absent"), "absent", "saxpy");
    refused(() -> code.global("saxpy.kd"), "total");
  }

  @Test
  void wrongSizesAndRanges() {
    refused(() -> gpu.allocate(-1), "-1 bytes");
    refused(() -> gpu.newQueue(0, LONG), "not 0");
    refused(() -> gpu.newQueue(Integer.MAX_VALUE, LONG), "commands");
    refused(() -> out.slice(1, 6).copyFrom(out.slice(4, 4)), "overlap");
    refused(
        () -> out.download(bytes(4).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN)),
        "read-only");
    for (Action action :
        List.<Action>of(
            () -> out.slice(4, 5),
            () -> out.slice(-1, 1),
            () -> out.slice(Long.MAX_VALUE, Long.MAX_VALUE),
            () -> out.upload(bytes(9)),
            () -> out.slice(4, 4).download(bytes(5)),
            () -> out.slice(0, 1).copyFrom(out.slice(4, 4)))) {
      assertThatIndexOutOfBoundsException().isThrownBy(action::run);
    }
  }

  /** A failed allocation makes HSA visit every queue that it ever had, even a destroyed one. */
  @Test
  void moreMemoryThanIsLeftAfterQueuesWereClosed() {
    IntStream.range(0, 40).mapToObj(i -> gpu.newQueue(1, LONG)).toList().forEach(HsaQueue::close);
    long most = gpu.pools().get(0).size() / 4 * 3;
    own(gpu.allocate(most));
    for (long bytes : new long[] {most, Long.MAX_VALUE}) {
      assertThatExceptionOfType(HsaException.class)
          .isThrownBy(() -> gpu.allocate(bytes))
          .withMessageContaining(bytes + " bytes")
          .matches(HsaException::isOutOfResources);
    }
  }

  /** Debian's ROCm 7.2 aborts wherever it fails to create a queue. */
  @Test
  void aQueueOnAFullGpu() {
    List<HsaBuffer> all = new ArrayList<>();
    for (long bytes = 1L << 36; bytes >= 4096; ) {
      try {
        all.add(own(gpu.allocate(bytes)));
      } catch (HsaException full) {
        bytes /= 2;
      }
    }
    assertThatExceptionOfType(HsaException.class)
        .isThrownBy(() -> gpu.newQueue(10_000, LONG))
        .matches(HsaException::isOutOfResources);
    assertThat(ints(out)).containsExactly(0, 0);
    all.forEach(HsaBuffer::close);
    own(gpu.newQueue(10_000, LONG));
  }

  @Test
  void signalsLeaveRoomForQueuesWhichHaveALimit() {
    for (int i = 0; i < 5000; i++) {
      own(Hsa.newSignal(0));
    }
    assertThatExceptionOfType(HsaException.class)
        .isThrownBy(
            () -> {
              for (int i = 0; i < 5000; i++) {
                own(other.newQueue(1, LONG));
              }
            })
        .withMessageContaining("queues, which is its limit");
  }

  @Test
  void useAfterCloseThrowsAndASecondCloseIsHarmless() throws Exception {
    HsaBuffer buffer = Hsa.host().allocate(8);
    HsaBuffer slice = buffer.slice(0, 4);
    HsaSignal signal = Hsa.newSignal(0);
    HsaExecutable executable = gpu.load(codeFor(gpu));
    HsaKernel kernel = executable.kernel("count");
    HsaBuffer variable = executable.global("total");
    HsaQueue gone = gpu.newQueue();
    for (AutoCloseable each : List.of(buffer, signal, executable, gone)) {
      each.close();
      each.close();
    }
    closed(
        buffer::address,
        slice::asByteBuffer,
        () -> slice.slice(0, 1),
        () -> slice.upload(bytes(1)),
        () -> slice.download(bytes(1)),
        () -> slice.copyFrom(out.slice(0, 1)),
        () -> out.copyFrom(slice),
        () -> buffer.allowAccess(gpu),
        () -> dispatch("store", slice, 0L, 1));
    closed(
        signal::value,
        signal::handle,
        () -> signal.set(1),
        () -> signal.add(1),
        () -> signal.await(LONG),
        () -> queue.waitFor(signal),
        () -> queue.decrement(signal));
    closed(
        () -> executable.kernel("count"),
        () -> executable.global("total"),
        () -> ints(variable),
        () -> queue.dispatch(kernel, ONE_THREAD, 1));
    closed(
        gone::pending,
        () -> gone.await(LONG),
        () -> gone.dispatch(code.kernel("count"), ONE_THREAD, 1),
        () -> gone.waitFor(own(Hsa.newSignal(0))));
  }
}
