package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.simulator.Simulator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** A fault that the driver or a queue reports is an exception, and no callback comes after. */
class PageFaultChecks {
  private static final int ILLEGAL_ADDRESS = 700;
  private static final boolean OF_A_QUEUE = Boolean.getBoolean("of.a.queue");

  private final Device gpu = Hip.device(0);
  private final Map<String, Future<?>> pending = new LinkedHashMap<>();

  @Test
  void everyPendingFutureAndWaitFailsAndNothingLeaks() throws Exception {
    GpuStream stream = gpu.newStream();
    GpuStream closing = gpu.newStream();
    GpuEvent event = gpu.newEvent();
    DeviceBuffer buffer = gpu.upload(new int[1]);
    DeviceBuffer used = gpu.allocate(4);
    DeviceBuffer exposed = gpu.allocate(4);
    exposed.address();
    buffer.fill32(0, stream);
    buffer.fill32(0, closing);
    buffer.download(new int[1]);
    Simulator.pause();
    used.fill32(1, stream);
    buffer.fill32(1, closing);
    stream.record(event);
    pending.put("whenDone", stream.whenDone());
    pending.put("uploadAsync", buffer.uploadAsync(HostData.of(new int[1]), stream));
    pending.put("downloadAsync", buffer.downloadAsync(HostData.of(new int[1]), stream));
    stream.addCallback(() -> {});
    pending.put("whenDone after a callback", stream.whenDone().thenRun(() -> {}));
    park("the stream", stream::synchronize);
    park("the event", event::synchronize);
    park("the default stream", gpu.defaultStream()::synchronize);
    park("the device", gpu::synchronize);
    park("download", () -> buffer.download(new int[1], stream));
    park("closing a buffer", used::close);
    park("closing an exposed buffer", exposed::close);
    park("closing a stream", closing::close);
    pending.forEach((name, future) -> assertThat(future).as(name).isNotDone());

    Path preload = Path.of(System.getProperty("rocm.loader.preload"));
    long report = Rocm.runtime().open(preload).require(OF_A_QUEUE ? "fail_queue" : "fault_at");
    LocalProcess.get().call(report, OF_A_QUEUE ? 0L : 0x1000L);

    pending.forEach(
        (name, future) ->
            assertThat(future)
                .as(name)
                .failsWithin(Duration.ofSeconds(30))
                .withThrowableThat()
                .havingCause()
                .isInstanceOfSatisfying(GpuException.class, PageFaultChecks::isTheFault));
    assertThatThrownBy(() -> stream.await(Duration.ofSeconds(30)))
        .isInstanceOfSatisfying(GpuException.class, PageFaultChecks::isTheFault);
    assertThat(gpu.memoryPool().buffersInUse()).isOne();
    assertThat(Files.readString(Path.of("/proc/self/limits")))
        .containsPattern("Max core file size +4096 ");
  }

  private static void isTheFault(GpuException thrown) {
    assertThat(thrown.status())
        .isNotZero()
        .matches(status -> OF_A_QUEUE || status == ILLEGAL_ADDRESS);
  }

  private void park(String name, Runnable wait) throws InterruptedException {
    FutureTask<Void> task = new FutureTask<>(wait, null);
    pending.put(name, task);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    while (thread.getState() == Thread.State.RUNNABLE) {
      Thread.sleep(1);
    }
  }
}
