package dev.rocmloader.hip.internal.stream;

import static dev.rocmloader.hip.internal.driver.LoggingDriver.newStream;
import static dev.rocmloader.hip.internal.driver.LoggingDriver.submit;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.driver.LoggingDriver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** HIP uses an event's stream in every call about that event, even if it has been destroyed. */
class StreamDestructionTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Executor THREAD = work -> new Thread(work).start();

  private final LoggingDriver driver = new LoggingDriver();
  private final OpenDevice device = driver.open(0);
  private final DeviceStream stream = newStream(device);
  private final String destruction = "destroyStream[" + stream.handle() + "]";
  private final CompletableFuture<Void> asked = new CompletableFuture<>();
  private final CompletableFuture<Boolean> answer = new CompletableFuture<>();

  @AfterEach
  void endTheQuestion() {
    answer.complete(true);
  }

  @Test
  void aStreamIsFlushedAtItsCloseButOutlivesItsEvents() {
    Event event = new Event(device);
    event.recordOn(stream);
    event.recordOn(stream);
    long handle = event.expose();
    stream.close();
    assertThat(driver.calls).endsWith("flushStream[" + stream.handle() + "]");
    event.close();
    assertThat(driver.calls).endsWith("destroyEvent[" + handle + "]", destruction);
  }

  @Test
  void aRecordElsewhereLetsGoOfTheStream() {
    Event event = new Event(device);
    event.recordOn(stream);
    stream.close();
    event.recordOn(DeviceStream.defaultOf(device));
    assertThat(driver.calls).endsWith(destruction);
    event.close();
    assertThat(driver.calls).containsOnlyOnce(destruction);
  }

  @Test
  void aQuestionInProgressKeepsTheStreamOfAnEarlierRecord() {
    Event event = new Event(device);
    event.recordOn(stream);
    stream.close();
    answerLate();
    CompletableFuture<Boolean> done = CompletableFuture.supplyAsync(event::isDone, THREAD);
    assertThat(asked).succeedsWithin(LONG);
    event.recordOn(DeviceStream.defaultOf(device));
    assertThat(driver.calls).doesNotContain(destruction);
    answer.complete(true);
    assertThat(done).succeedsWithin(LONG);
    event.recordOn(DeviceStream.defaultOf(device));
    assertThat(driver.calls).endsWith(destruction);
  }

  @Test
  void aCloseWaitsForAQuestionAboutAMarker() throws InterruptedException {
    answerLate();
    submit(stream, handle -> stream.timeline.mark());
    assertThat(asked).succeedsWithin(LONG);
    assertThat(stream.isDone()).isTrue();
    Thread closer = new Thread(stream::close);
    closer.start();
    while (!List.of(Thread.State.WAITING, Thread.State.TIMED_WAITING, Thread.State.TERMINATED)
        .contains(closer.getState())) {
      Thread.sleep(1);
    }
    assertThat(driver.calls).doesNotContain(destruction);
    answer.complete(true);
    closer.join();
    assertThat(driver.calls).contains(destruction);
  }

  @Test
  void aBorrowedStreamIsNeitherFlushedNorDestroyed() {
    DeviceStream.borrow(device, 77).close();
    assertThat(driver.calls).doesNotContain("flushStream[77]", "destroyStream[77]");
  }

  private void answerLate() {
    driver.answers.put(
        "isEventDone",
        call -> {
          asked.complete(null);
          return answer.join();
        });
  }
}
