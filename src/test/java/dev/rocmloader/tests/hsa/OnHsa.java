package dev.rocmloader.tests.hsa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.hsa.internal.HsaSession;
import dev.rocmloader.tests.isolation.Natives;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;

/** The base of the checks that give emulated GPUs work through HSA. */
abstract class OnHsa {
  /** For waits that must end. */
  static final Duration LONG = Duration.ofMinutes(1);

  /** For waits that must not. */
  static final Duration SHORT = Duration.ofMillis(20);

  static final HsaGrid ONE_THREAD = HsaGrid.blocks(1).withBlock(1);

  private static final Map<String, byte[]> CODE = new ConcurrentHashMap<>();

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  final Agent gpu = Hsa.gpus().get(0);
  final Agent other = Hsa.gpus().get(1);
  final HsaExecutable code = own(gpu.load(codeFor(gpu)));
  final HsaQueue queue = own(gpu.newQueue());

  static byte[] codeFor(Agent agent) {
    try {
      String source = Files.readString(Natives.RESOURCES.resolve("hsa/kernels.hip"));
      return CODE.computeIfAbsent(
          agent.name(), name -> Hiprtc.compile(source, agent.isas().get(0)).bytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @AfterEach
  void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  /** Closes it after the check. */
  <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  HsaBuffer zeros(Agent agent, int bytes) {
    HsaBuffer buffer = own(agent.allocate(bytes));
    buffer.upload(bytes(bytes));
    return buffer;
  }

  void dispatch(String kernel, Object... arguments) throws Exception {
    queue.dispatch(code.kernel(kernel), ONE_THREAD, arguments);
  }

  static ByteBuffer bytes(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }

  static ByteBuffer contents(HsaBuffer buffer) {
    ByteBuffer bytes = bytes((int) buffer.size());
    buffer.download(bytes);
    return bytes;
  }

  static int[] ints(HsaBuffer buffer) {
    int[] values = new int[(int) buffer.size() / Integer.BYTES];
    contents(buffer).asIntBuffer().get(values);
    return values;
  }

  /** Asks HSA itself. */
  static boolean isAllocated(long address) {
    return new HsaSession(NativeRuntime.get()).owner(address) != 0;
  }

  static void eventually(BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(LONG);
      Thread.sleep(2);
    }
  }
}
