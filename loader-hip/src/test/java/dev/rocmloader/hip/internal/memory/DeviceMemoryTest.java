package dev.rocmloader.hip.internal.memory;

import static dev.rocmloader.hip.internal.driver.LoggingDriver.newStream;
import static dev.rocmloader.hip.internal.driver.LoggingDriver.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeviceMemoryTest {
  private final LoggingDriver driver = new LoggingDriver();
  private final OpenDevice device = driver.open(0);
  private final DeviceMemory memory = new DeviceMemory(device);
  private volatile boolean letGo;
  private final Set<Long> busy = ConcurrentHashMap.newKeySet();

  DeviceMemoryTest() {
    Map<Object, Object> streamOfEvent = new ConcurrentHashMap<>();
    AtomicLong addresses = new AtomicLong();
    driver.answers.put("allocate", unused -> addresses.addAndGet(1 << 20));
    driver.answers.put("isStreamDone", call -> !busy.contains((Long) call[0]));
    driver.answers.put("recordEvent", call -> streamOfEvent.put(call[0], call[1]));
    driver.answers.put("isEventDone", call -> !busy.contains((Long) streamOfEvent.get(call[0])));
    driver.answers.put("failure", call -> new GpuException((String) call[0], (Integer) call[1]));
    driver.answers.put("hold", unused -> (Runnable) () -> letGo = true);
    memory.pool.setLimit(1 << 20);
  }

  @AfterEach
  void endTheWork() {
    busy.clear();
  }

  @Test
  void closedMemoryServesTheNextBufferWithoutACall() {
    Region buffer = memory.allocate(16, false, null);
    buffer.slice(4, 4).close();
    buffer.close();
    buffer.close();
    assertThat(memory.allocate(500, false, null).address).isEqualTo(buffer.address);
    // The notes are for an emulator, and reach no runtime.
    assertThat(driver.calls)
        .containsExactly(
            "allocate[512]",
            "noteUse[1048576, 16]",
            "noteUse[1048576, -1]",
            "noteUse[1048576, 500]");
    assertThat(memory.allocate(16, false, null).address).isNotEqualTo(buffer.address);
    assertThatIllegalStateException()
        .isThrownBy(() -> BufferCopies.fill(buffer, 1, 0, DeviceStream.defaultOf(device)));
  }

  @Test
  void theLastReferenceFrees() {
    Region buffer = memory.allocate(16, false, null);
    Runnable release = buffer.hold();
    buffer.close();
    assertThat(memory.pool.held()).isZero();
    release.run();
    assertThat(memory.pool.held()).isEqualTo(512);
  }

  @Test
  void orderedMemoryServesOnlyItsOwnStreamUntilThatHasCaughtUp() {
    DeviceStream home = newStream(device);
    busy.add(home.handle());
    Region first = memory.allocate(4, false, home);
    BufferCopies.fill(first, 1, 0, home);
    first.close();
    Region second = memory.allocate(4, false, home);
    assertThat(second.address).isEqualTo(first.address);
    second.close(); // Unused, but the first one's fill is still to come.
    assertThat(memory.allocate(4, false, null).address).isNotEqualTo(first.address);
    assertThat(memory.allocate(4, false, newStream(device)).address).isNotEqualTo(first.address);
    busy.clear();
    home.synchronize();
    assertThat(memory.allocate(4, false, null).address).isEqualTo(first.address);
  }

  @Test
  void workThatCouldHaveFoundTheAddressHoldsBackReuseButNotTheClose() {
    DeviceStream own = newStream(device);
    DeviceStream other = newStream(device);
    busy.add(other.handle());
    Region older = memory.allocate(4, false, null);
    submit(other, handle -> {});
    Region younger = memory.allocate(4, false, null);
    for (Region buffer : List.of(younger, older)) {
      BufferCopies.fill(buffer, 1, 0, own);
      buffer.close();
    }
    assertThat(memory.allocate(4, false, null).address).isEqualTo(younger.address);
    assertThat(memory.allocate(4, false, null).address).isNotEqualTo(older.address);
    assertThat(driver.calls).doesNotContain("synchronize");
  }

  @Test
  void manyBusyStreamsHoldBackReuseUntilTheLastHasCaughtUp() {
    Region buffer = memory.allocate(4, false, null);
    List<DeviceStream> streams = Stream.generate(() -> newStream(device)).limit(100).toList();
    for (DeviceStream stream : streams) {
      busy.add(stream.handle());
      submit(stream, handle -> {});
    }
    BufferCopies.fill(buffer, 1, 0, newStream(device));
    buffer.close();
    for (DeviceStream stream : streams) {
      assertThat(memory.allocate(4, false, null).address).isNotEqualTo(buffer.address);
      busy.remove(stream.handle());
      stream.synchronize();
    }
    assertThat(memory.allocate(4, false, null).address).isEqualTo(buffer.address);
  }

  @Test
  void anAllocationWaitsOnceTooMuchIsOnItsWayBack() {
    DeviceStream other = newStream(device);
    busy.add(other.handle());
    submit(other, handle -> {});
    memory.allocate(100 << 20, false, null).close();
    memory.allocate(100 << 20, false, null).close();
    CompletableFuture<Region> third =
        CompletableFuture.supplyAsync(() -> memory.allocate(4, false, null));
    assertThat(third).failsWithin(Duration.ofMillis(50));
    busy.clear();
    third.join();
    assertThat(memory.pool.held()).isZero();
  }

  @Test
  void noWorkSlipsInWhileMemoryIsFreedUnasked() {
    DeviceStream old = newStream(device);
    List<CompletableFuture<?>> work = new ArrayList<>();
    driver.answers.put(
        "synchronize",
        unused -> {
          Executor own = action -> new Thread(action).start();
          work.add(CompletableFuture.runAsync(() -> submit(old, handle -> {}), own));
          work.add(CompletableFuture.runAsync(() -> submit(newStream(device), handle -> {}), own));
          work.forEach(each -> assertThat(each.copy()).failsWithin(Duration.ofMillis(50)));
          return null;
        });
    memory.allocate(100 << 20, false, null).close();
    assertThat(work).hasSize(2).allSatisfy(CompletableFuture::join);
    assertThat(memory.pool.held()).isZero();
  }

  @Test
  void anExposedBufferWaitsForTheWholeDevice() {
    Region buffer = memory.allocate(4, false, null);
    buffer.expose();
    buffer.close();
    assertThat(driver.calls).endsWith("synchronize", "noteUse[1048576, -1]");
  }

  @Test
  void aFailedWaitInACloseLeavesTheMemoryToTheRuntime() {
    Region buffer = memory.allocate(4, false, null);
    BufferCopies.fill(buffer, 1, 0, newStream(device));
    Region registered = memory.registered(ByteBuffer.allocate(1), 4096, 8, (offset, size) -> null);
    for (String call : List.of("isStreamDone", "synchronize", "unregister")) {
      driver.answers.put(
          call,
          unused -> {
            throw new GpuException("fault", 700);
          });
    }
    assertThatThrownBy(buffer::close).hasMessage("fault");
    assertThatThrownBy(registered::close).hasMessage("fault");
    assertThat(letGo).isTrue();
    assertThat(memory.pool.buffersInUse()).isZero();
    catchThrowable(memory.pool::trim); // Either this or a background thread meets the fault.
    assertThat(driver.calls).contains("free[" + buffer.address + "]");
  }

  @Test
  void thePoolIsEmptiedAndNothingRoundedBeforeAnAllocationFails() {
    Region closed = memory.allocate(4, false, null);
    closed.close();
    driver.answers.put(
        "allocate",
        call -> {
          if (memory.pool.held() > 0 || (Long) call[0] > 1000) {
            throw new GpuException("full", 2);
          }
          return 7L << 20;
        });
    assertThat(memory.allocate(1000, false, null).address).isEqualTo(7L << 20);
    assertThat(driver.calls).contains("free[" + closed.address + "]");
    assertThatThrownBy(() -> memory.allocate(1001, false, null))
        .hasMessage("Allocating 1001 bytes");
  }

  @Test
  void managedMemoryIsPinnedWhereTheHostCouldNotTouchItBesideAKernel() {
    driver.answers.put("sharesManagedMemory", unused -> false);
    driver.answers.put("allocatePinned", unused -> 7L << 20);
    assertThat(memory.managed(0).address).isEqualTo(7L << 20);
  }

  @Test
  void stagingIsSizedToTheCopyAndBounded() {
    for (int i = 0; i < 500; i++) {
      assertThat(memory.staging.tryTake(4)).isNotNull();
    }
    assertThat(driver.calls).containsExactly("allocatePinned[2097152]");
    while (memory.staging.tryTake(4) != null) {
      assertThat(driver.calls.size()).isLessThanOrEqualTo(48);
    }
  }

  @Test
  void aWrapperOfPooledMemoryMustLieInsideAnOpenBuffer() {
    Region buffer = memory.allocate(100, false, null);
    Region wrapper = memory.borrowed(buffer.address + 1, 99);
    assertThatIllegalArgumentException().isThrownBy(() -> memory.borrowed(buffer.address + 1, 100));
    assertThatIllegalArgumentException().isThrownBy(() -> memory.borrowed(buffer.address + 101, 1));
    buffer.close();
    assertThat(wrapper.isClosed()).isTrue();
    assertThatIllegalArgumentException().isThrownBy(() -> memory.borrowed(buffer.address, 1));
  }

  @Test
  void aCopyWithinABufferMustNotOverlap() {
    Region buffer = memory.allocate(16, false, null);
    DeviceStream stream = newStream(device);
    BufferCopies.copy(buffer.slice(8, 8), buffer.slice(0, 8), stream);
    assertThat(driver.calls).endsWith("copy[1048584, 1048576, 8, 1]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> BufferCopies.copy(buffer.slice(7, 8), buffer.slice(0, 8), stream));
  }
}
