package dev.rocmloader.hip.internal.timeline;

import static dev.rocmloader.hip.internal.driver.LoggingDriver.newStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.internal.copy.BufferCopies;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A download that is delivered too soon hands over what an earlier copy left in staging memory. */
class DeliveryTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Executor THREAD = work -> new Thread(work).start();

  private final LoggingDriver driver = new LoggingDriver();
  private final OpenDevice device = driver.open(0);
  private final DeviceMemory memory = new DeviceMemory(device);
  private final Set<Long> busy = ConcurrentHashMap.newKeySet();
  private final AtomicInteger delivered = new AtomicInteger();

  DeliveryTest() {
    Map<Object, Object> streamOfEvent = new ConcurrentHashMap<>();
    driver.answers.put("isStreamDone", call -> !busy.contains((Long) call[0]));
    driver.answers.put("recordEvent", call -> streamOfEvent.put(call[0], call[1]));
    driver.answers.put("isEventDone", call -> !busy.contains((Long) streamOfEvent.get(call[0])));
  }

  @AfterEach
  void endTheWork() {
    busy.clear();
  }

  @Test
  void nothingIsDeliveredAheadOfItsStream() {
    DeviceStream stream = newStream(device);
    busy.add(stream.handle());
    CompletableFuture<Void> done = download(stream, newBuffer(), delivered::incrementAndGet);
    long ahead = stream.timeline.position();
    assertThatThrownBy(() -> stream.timeline.callbacks.finishUpTo(ahead, Deadline.NEVER))
        .hasMessageContaining("ahead of");
    assertThatThrownBy(() -> stream.timeline.callbacks.tryFinishUpTo(ahead))
        .hasMessageContaining("ahead of");
    assertThat(delivered).hasValue(0);
    busy.clear();
    assertThat(done).succeedsWithin(LONG);
    assertThat(delivered).hasValue(1);
  }

  @Test
  void aCallThatIsRefusedDuringACloseDoesNotChangeWhatThatDelivers() {
    DeviceStream stream = newStream(device);
    DeviceStream other = newStream(device);
    Region buffer = newBuffer();
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Void> mayEnd = new CompletableFuture<>();
    download(
        stream,
        buffer,
        () -> {
          begun.complete(null);
          mayEnd.join();
        });
    begun.join();
    busy.addAll(List.of(stream.handle(), other.handle()));
    download(stream, newBuffer(), delivered::incrementAndGet);
    CompletableFuture<Void> closed = startClose(buffer, other);
    assertThatIllegalStateException().isThrownBy(() -> BufferCopies.fill(buffer, 1, 0, stream));
    busy.remove(other.handle());
    try {
      assertThat(closed).as("a close before its own delivery").failsWithin(Duration.ofMillis(200));
    } finally {
      mayEnd.complete(null);
    }
    assertThat(closed).succeedsWithin(LONG);
    assertThat(delivered).hasValue(0);
  }

  private Region newBuffer() {
    return memory.allocate(4, false, null);
  }

  private CompletableFuture<Void> download(DeviceStream stream, Region buffer, Runnable delivery) {
    Operands operands = Operands.of(buffer, Access.READ);
    operands.enter(stream);
    try {
      operands.noteDelivery(stream);
      return WorkFuture.of(
          stream.timeline, new Delivery(delivery, false, () -> {}), stream.device.faults.begin());
    } finally {
      stream.exit();
    }
  }

  /** Returns once the close is waiting for a busy stream. */
  private CompletableFuture<Void> startClose(Region buffer, DeviceStream holdingItUp) {
    Operands.of(buffer, Access.READ).submit(holdingItUp, handle -> {});
    CompletableFuture<Void> closed = CompletableFuture.runAsync(buffer::close, THREAD);
    while (!holdingItUp.timeline.markers.hasPending() && !closed.isDone()) {
      Thread.onSpinWait();
    }
    return closed;
  }
}
