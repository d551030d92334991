package dev.rocmloader.hip.internal.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.internal.driver.LoggingDriver;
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
    WorkQueue queue = device.newQueue();
    busy.add(queue.handle);
    CompletableFuture<Void> done = download(queue, newBuffer(), delivered::incrementAndGet);
    long ahead = queue.position();
    assertThatThrownBy(() -> queue.callbacks.finishUpTo(ahead, Patience.ENDLESS))
        .hasMessageContaining("ahead of");
    assertThatThrownBy(() -> queue.callbacks.tryFinishUpTo(ahead)).hasMessageContaining("ahead of");
    assertThat(delivered).hasValue(0);
    busy.clear();
    assertThat(done).succeedsWithin(LONG);
    assertThat(delivered).hasValue(1);
  }

  @Test
  void aCallThatIsRefusedDuringACloseDoesNotChangeWhatThatDelivers() {
    WorkQueue queue = device.newQueue();
    WorkQueue other = device.newQueue();
    Lifetime buffer = newBuffer();
    CompletableFuture<Void> begun = new CompletableFuture<>();
    CompletableFuture<Void> mayEnd = new CompletableFuture<>();
    download(
        queue,
        buffer,
        () -> {
          begun.complete(null);
          mayEnd.join();
        });
    begun.join();
    busy.addAll(List.of(queue.handle, other.handle));
    download(queue, newBuffer(), delivered::incrementAndGet);
    CompletableFuture<Void> closed = startClose(buffer, other);
    assertThatIllegalStateException().isThrownBy(() -> queue.submit(stream -> {}, buffer));
    busy.remove(other.handle);
    try {
      assertThat(closed).as("a close before its own delivery").failsWithin(Duration.ofMillis(200));
    } finally {
      mayEnd.complete(null);
    }
    assertThat(closed).succeedsWithin(LONG);
    assertThat(delivered).hasValue(0);
  }

  private Lifetime newBuffer() {
    return new Lifetime(device, "buffer", () -> {});
  }

  private CompletableFuture<Void> download(WorkQueue queue, Lifetime buffer, Runnable delivery) {
    return queue.runThen(
        "copy", () -> buffer.use(queue), new Followup(Followup.Kind.DELIVERS, delivery, () -> {}));
  }

  /** Returns once the close is waiting for a busy stream. */
  private CompletableFuture<Void> startClose(Lifetime buffer, WorkQueue holdingItUp) {
    holdingItUp.submit(stream -> {}, buffer);
    CompletableFuture<Void> closed = CompletableFuture.runAsync(buffer::closeAfterUse, THREAD);
    while (!holdingItUp.progress.timeline.hasPending() && !closed.isDone()) {
      Thread.onSpinWait();
    }
    return closed;
  }
}
