package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.KernelTimer;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.hip.Timing;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimerChecks extends OnGpu {
  @Test
  void aTimingOrdersItsFigures() {
    Launch launch = module.kernel("nothing").prepare(ONE_THREAD);
    Timing timing = own(new KernelTimer(stream)).budget(Duration.ofMillis(20)).time(launch::run);
    assertThat(timing.samples()).isGreaterThanOrEqualTo(5);
    assertThat(timing.median()).isPositive().isBetween(timing.quantile(0), timing.quantile(1));
    assertThat(timing.trimmedMean()).isBetween(timing.quantile(0), timing.quantile(1));
    assertThat(timing.spread()).isEqualTo(timing.quantile(0.75).minus(timing.quantile(0.25)));
  }

  @Test
  void aColdSampleFollowsAFlush() {
    Launch launch = module.kernel("nothing").prepare(ONE_THREAD);
    KernelTimer timer = own(new KernelTimer(stream)).warmUp(Duration.ZERO).budget(Duration.ZERO);
    assertThat(timer.flushCaches(true).time(launch::run).samples()).isEqualTo(5);
    if (simulated) {
      List<String> order = Simulator.dispatches().stream().map(Dispatch::kernel).toList();
      assertThat(String.join(" ", order)).endsWith(" flush_instructions nothing".repeat(5));
    }
  }

  @Test
  void aHungKernelEndsTheTimingAndNoCloseWaitsForIt() {
    Launch launch = module.kernel("nothing").prepare(ONE_THREAD);
    DeviceBuffer buffer = gpu.allocate(1);
    GpuStream hung = gpu.newStream();
    KernelTimer timer = new KernelTimer(hung).limit(Duration.ofMillis(100));
    launch.run(hung);
    Runnable release = block(hung);
    assertThatThrownBy(() -> timer.time(launch::run))
        .isInstanceOf(RocmException.class)
        .hasMessageContaining("100 ms");
    timer.close();
    buffer.close();
    hung.close();
    release.run();
    gpu.synchronize();
  }
}
