package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.MemoryPool;
import dev.rocmloader.hip.internal.stream.Leaks;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

/** What becomes of things that the program drops without closing them. */
class DroppedChecks extends OnGpu {
  private final MemoryPool pool = gpu.memoryPool();

  private static void collectUntil(BooleanSupplier done) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!done.getAsBoolean()) {
      assertThat(deadline - System.nanoTime()).as("time left").isPositive();
      System.gc();
      LockSupport.parkNanos(30_000_000);
    }
  }

  /** Earlier checks may have dropped some too. */
  private long settledCount() {
    Leaks.collect(pool::trim);
    return pool.buffersInUse();
  }

  @Test
  void aBufferServesNoOtherUntilItsWorkHasEnded() {
    DeviceBuffer out = own(gpu.allocate(70_000));
    out.copyFrom(own(gpu.allocate(70_000)));
    DeviceBuffer dropped = gpu.allocate(70_000);
    dropped.fill8(3, stream);
    Runnable release = block(stream);
    out.copyFrom(dropped, stream);
    long before = pool.buffersInUse();
    long held = pool.bytesHeld();
    dropped = null;
    collectUntil(() -> pool.bytesHeld() >= held + 70_000);
    assertThat(pool.buffersInUse()).isLessThan(before);
    own(gpu.allocate(70_000)).fill8(4, own(gpu.newStream()));
    release.run();
    assertThat(bytesOf(out)).containsOnly(3);
  }

  @Test
  void whatCanStillBeNamedStays() {
    record Reference(DeviceBuffer target) {}
    long before = settledCount();
    DeviceBuffer slice = gpu.upload(new int[] {1, 2}).slice(4, 4);
    long address = gpu.upload(new int[] {3}).address();
    Launch launch = gpu.load(code()).kernel("append").prepare(ONE_THREAD, gpu.allocate(8), 1);
    GpuGraph graph = own(stream.capture(() -> gpu.allocate(4).fill32(1, stream)));
    DeviceBuffer table = own(gpu.upload(new Reference[] {new Reference(gpu.allocate(4))}));
    ByteBuffer view = gpu.allocatePinned(4).asByteBuffer().putInt(0, 5);
    assertThat(settledCount() - before).isEqualTo(6);
    launch.run(stream);
    graph.run(stream);
    module.kernel("set_through").launch(stream, ONE_THREAD, table, 0, 1);
    assertThat(slice.downloadInts()).containsExactly(2);
    assertThat(own(gpu.wrap(address, 4)).downloadInts()).containsExactly(3);
    assertThat(view.getInt(0)).isEqualTo(5);
  }

  @Test
  void aGraphLetsGoOfItsBuffersAndARegistrationOfItsMemory() {
    long before = settledCount();
    ByteBuffer memory = ByteBuffer.allocateDirect(8192).order(LITTLE_ENDIAN);
    gpu.register(memory).fill8(1, stream);
    stream.capture(() -> append(stream, gpu.allocate(8), 1)).run(stream);
    append(gpu.newStream(), gpu.allocate(8), 1);
    gpu.newStream().record(gpu.newEvent());
    gpu.load(code()).kernel("nothing").launch(stream, ONE_THREAD);
    collectUntil(() -> pool.buffersInUse() == before);
    collectUntil(() -> catchThrowable(() -> gpu.register(memory).close()) == null);
    assertThat(memory.get(8191)).isEqualTo((byte) 1);
  }

  @Test
  void droppedBuffersAreCollectedBeforeAnAllocationFails() {
    long fifth = gpu.info().totalMemory() / 5;
    for (int i = 0; i < 12; i++) {
      gpu.allocateUninitialized(fifth).slice(0, 4).fill32(1, stream);
    }
    Leaks.collect(pool::trim);
    assertThat(pool.bytesInUse()).isLessThan(fifth);
  }
}
