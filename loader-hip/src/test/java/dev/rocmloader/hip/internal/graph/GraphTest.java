package dev.rocmloader.hip.internal.graph;

import static dev.rocmloader.hip.internal.driver.LoggingDriver.newStream;
import static dev.rocmloader.hip.internal.driver.LoggingDriver.submit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Event;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GraphTest {
  private final LoggingDriver driver = new LoggingDriver();
  private final OpenDevice device = driver.open(0);
  private final DeviceStream main = newStream(device);
  private final DeviceStream side = newStream(device);

  @BeforeEach
  void catchNothing() {
    driver.answers.put("captureFrontier", unused -> new long[0]);
  }

  @Test
  void aThreadThatTheActionWaitsForMayWaitForTheDevice() {
    main.expose();
    Graph.capture(main, () -> CompletableFuture.runAsync(device::synchronize).join());
    assertThat(driver.calls).containsSubsequence("beginCapture[1]", "synchronize", "endCapture[1]");
  }

  @Test
  void theDefaultStreamIsNotCapturedOnceItsHandleIsTaken() {
    DeviceStream stream = DeviceStream.defaultOf(device);
    stream.expose();
    assertThatIllegalStateException()
        .isThrownBy(() -> Graph.capture(stream, () -> {}))
        .withMessageContaining("Capture a new stream");
  }

  @Test
  void workOnAStreamThatHasNotJoinedIsRefused() {
    assertThatIllegalStateException()
        .isThrownBy(
            () -> Graph.capture(main, () -> submit(side, handle -> driver.calls.add("ran"))))
        .withMessageContaining("not part of the capture");
    assertThat(driver.calls).doesNotContain("ran");
  }

  @Test
  void aRuntimeThatCannotCaptureGetsThePiecesInOrder() {
    driver.answers.put("capturesLaunches", unused -> false);
    Event fork = new Event(device);
    Graph graph =
        Graph.capture(
            main,
            () -> {
              submit(main, handle -> driver.calls.add("first on " + handle));
              fork.recordOn(main);
              fork.holdBack(side);
              submit(side, handle -> driver.calls.add("second on " + handle));
            });
    driver.calls.clear();
    graph.run(side);
    assertThat(driver.calls).containsExactly("first on 2", "second on 2");
  }

  @Test
  void aFailedCaptureIsEndedAndLeavesNothingBehind() {
    GpuException refusal = new GpuException("refused", 1);
    LongConsumer refused =
        handle -> {
          throw refusal;
        };
    assertThatThrownBy(() -> Graph.capture(main, () -> submit(main, refused))).isSameAs(refusal);
    assertThat(driver.calls).endsWith("endCapture[3]", "destroyGraph[4]", "destroyStream[3]");
  }
}
