package dev.rocmloader.hip.internal.stream;

import static dev.rocmloader.hip.internal.driver.LoggingDriver.newStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.copy.Transfer;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import dev.rocmloader.hsa.internal.launch.FaultLog;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KernelFaultsTest {
  private final LoggingDriver driver = new LoggingDriver();
  private volatile boolean reached;
  private final AtomicLong faults = new AtomicLong();
  private final OpenDevice device = open();
  private final DeviceStream stream = newStream(device);

  @Test
  void eachKindOfWaitThrowsOnceAndTheDeviceGoesOn() {
    reached = true;
    Event event = new Event(device);
    event.recordOn(stream);
    DeviceMemory memory = new DeviceMemory(device);
    Transfer copy =
        Transfer.download(
            memory, memory.allocate(0, false, null), JavaMemory.of(ByteBuffer.allocate(0)), stream);
    for (Runnable wait :
        List.<Runnable>of(
            device::synchronize,
            stream::synchronize,
            stream::isDone,
            event::synchronize,
            event::isDone,
            copy::run)) {
      faults.incrementAndGet();
      assertThatThrownBy(wait::run).isInstanceOf(GpuException.class).hasMessage("fault " + faults);
      assertThatNoException().isThrownBy(wait::run);
    }
  }

  @Test
  void closingAndUnfinishedQueriesLeaveTheFaultForTheNextWait() {
    faults.incrementAndGet();
    reached = true;
    driver.answers.put("isStreamDone", unused -> false);
    assertThat(stream.isDone()).isFalse();
    new DeviceMemory(device).allocate(4, false, null).close();
    new Event(device).close();
    stream.close();
    assertThatThrownBy(device::synchronize).hasMessage("fault 1");
  }

  @Test
  void aWaitThatWasPendingThrowsThoughAnotherHasReportedTheFault() {
    driver.answers.put(
        "isStreamDone",
        unused -> {
          driver.answers.remove("isStreamDone");
          faults.incrementAndGet();
          assertThatThrownBy(device::synchronize).hasMessage("fault 1");
          return true;
        });
    assertThatThrownBy(stream::synchronize).hasMessage("fault 1");
  }

  @Test
  void everyPendingFutureFailsAndNoLaterOne() {
    CompletableFuture<Void> first = stream.whenDone();
    CompletableFuture<Void> second = stream.whenDone();
    faults.incrementAndGet();
    reached = true;
    assertThatThrownBy(first::join).cause().isInstanceOf(GpuException.class).hasMessage("fault 1");
    CompletableFuture<Void> later = stream.whenDone();
    assertThatThrownBy(second::get).cause().hasMessage("fault 1");
    assertThatNoException().isThrownBy(later::join);
    assertThatNoException().isThrownBy(stream::synchronize);
  }

  @Test
  void aChainedActionCountsAsAReport() {
    CompletableFuture<Throwable> seen = stream.whenDone().handle((none, failure) -> failure);
    faults.incrementAndGet();
    reached = true;
    assertThat(seen.join()).cause().hasMessage("fault 1");
    assertThatNoException().isThrownBy(stream::synchronize);
  }

  @Test
  void aDroppedFutureDoesNotSwallowTheFault() {
    CompletableFuture<Void> dropped = stream.whenDone();
    faults.incrementAndGet();
    reached = true;
    while (!dropped.isDone()) {
      Thread.onSpinWait();
    }
    assertThatThrownBy(stream::synchronize).hasMessage("fault 1");
    assertThatNoException().isThrownBy(stream::synchronize);
  }

  private OpenDevice open() {
    FaultLog log =
        new FaultLog() {
          private final List<Long> collected = new CopyOnWriteArrayList<>();

          @Override
          public long mark() {
            return collected.size();
          }

          @Override
          public List<Entry> since(long mark) {
            List<Long> known = List.copyOf(collected).subList(0, (int) mark);
            return LongStream.rangeClosed(1, faults.get())
                .filter(id -> !known.contains(id))
                .mapToObj(id -> new Entry(id, true, 0, 0, 0, new GpuException("fault " + id, 719)))
                .toList();
          }

          @Override
          public void collect(Entry fault) {
            collected.add(fault.id());
          }
        };
    driver.answers.put("faultLog", unused -> log);
    driver.answers.put("isEventDone", unused -> reached);
    return driver.open(0);
  }
}
