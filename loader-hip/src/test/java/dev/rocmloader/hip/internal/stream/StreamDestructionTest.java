package dev.rocmloader.hip.internal.stream;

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
  private final WorkQueue queue = device.newQueue();
  private final String destruction = "destroyStream[" + queue.handle + "]";
  private final CompletableFuture<Void> asked = new CompletableFuture<>();
  private final CompletableFuture<Boolean> answer = new CompletableFuture<>();

  @AfterEach
  void endTheQuestion() {
    answer.complete(true);
  }

  @Test
  void aStreamIsFlushedAtItsCloseButOutlivesItsEvents() {
    Event event = new Event(device);
    event.recordOn(queue);
    event.recordOn(queue);
    long handle = event.expose();
    queue.close();
    assertThat(driver.calls).endsWith("flushStream[" + queue.handle + "]");
    event.close();
    assertThat(driver.calls).endsWith("destroyEvent[" + handle + "]", destruction);
  }

  @Test
  void aRecordElsewhereLetsGoOfTheStream() {
    Event event = new Event(device);
    event.recordOn(queue);
    queue.close();
    event.recordOn(device.defaultQueue);
    assertThat(driver.calls).endsWith(destruction);
    event.close();
    assertThat(driver.calls).containsOnlyOnce(destruction);
  }

  @Test
  void aQuestionInProgressKeepsTheStreamOfAnEarlierRecord() {
    Event event = new Event(device);
    event.recordOn(queue);
    queue.close();
    answerLate();
    CompletableFuture<Boolean> done = CompletableFuture.supplyAsync(event::isDone, THREAD);
    assertThat(asked).succeedsWithin(LONG);
    event.recordOn(device.defaultQueue);
    assertThat(driver.calls).doesNotContain(destruction);
    answer.complete(true);
    assertThat(done).succeedsWithin(LONG);
    event.recordOn(device.defaultQueue);
    assertThat(driver.calls).endsWith(destruction);
  }

  @Test
  void aCloseWaitsForAQuestionAboutAMilestone() throws InterruptedException {
    answerLate();
    queue.runNow("work", queue::markPosition);
    THREAD.execute(queue.progress.timeline::poll);
    assertThat(asked).succeedsWithin(LONG);
    assertThat(queue.isDone()).isTrue();
    Thread closer = new Thread(queue::close);
    closer.start();
    while (!List.of(Thread.State.TIMED_WAITING, Thread.State.TERMINATED)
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
    device.borrowQueue(77).close();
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
