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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class TimerChecks extends OnGpu {
  /** A timing runs the work once to load it, and five times for an estimate. */
  private static final int FIRST_RUNS = 6;

  private static final Duration STEP = Duration.ofMillis(4);

  /**
   * Work that lasts at least a given time on any device, however busy the machine is: the host
   * sleeps between two kernels. The host's clock around each run then bounds it from above.
   */
  private final class Paced implements Consumer<GpuStream> {
    private final Launch launch = module.kernel("nothing").prepare(ONE_THREAD);
    private final IntFunction<Duration> timeOfRun;
    final List<Long> began = new ArrayList<>();
    final List<Long> ended = new ArrayList<>();

    Paced(IntFunction<Duration> timeOfRun) {
      this.timeOfRun = timeOfRun;
    }

    @Override
    public void accept(GpuStream on) {
      began.add(System.nanoTime());
      launch.run(on);
      on.synchronize();
      long end = System.nanoTime() + timeOfRun.apply(ended.size()).toNanos();
      while (System.nanoTime() < end) {
        LockSupport.parkNanos(end - System.nanoTime());
      }
      launch.run(on);
      ended.add(System.nanoTime());
    }
  }

  @Test
  void theSamplesAreTheTimesThatTheWorkTook() {
    int[] steps = {3, 1, 5, 2, 4};
    Paced work =
        new Paced(run -> STEP.multipliedBy(run < FIRST_RUNS ? 0 : steps[run - FIRST_RUNS]));
    Timing timing =
        own(new KernelTimer(stream)).warmUp(Duration.ZERO).budget(Duration.ZERO).time(work);
    long onHost = System.nanoTime() - work.ended.get(FIRST_RUNS - 1);

    assertThat(timing.samples()).isEqualTo(steps.length);
    long[] sorted = new long[steps.length];
    for (int i = 0; i < sorted.length; i++) {
      sorted[i] = timing.quantile(i / 4.0).toNanos();
      // One percent is for the device's clock, whose rate is not exactly the host's.
      assertThat(sorted[i]).isGreaterThanOrEqualTo(STEP.toNanos() * (i + 1) * 99 / 100);
    }
    assertThat(sorted).isSorted();
    assertThat(Arrays.stream(sorted).sum()).isLessThanOrEqualTo(onHost * 101 / 100);
    assertThat(timing.median()).hasNanos(sorted[2]);
    assertThat(timing.spread()).hasNanos(sorted[3] - sorted[1]);
  }

  @Test
  void theBudgetsSetHowManyRunsWarmUpAndAreSampled() {
    Duration warmUp = STEP.multipliedBy(15);
    Duration budget = STEP.multipliedBy(40);
    Paced work = new Paced(run -> STEP);
    Timing timing = own(new KernelTimer(stream)).warmUp(warmUp).budget(budget).time(work);

    // The timer's estimate lies between the times from inside and from outside its five runs.
    Duration least = Duration.ofNanos((work.ended.get(FIRST_RUNS - 1) - work.began.get(1)) / 5);
    Duration most = Duration.ofNanos((work.began.get(FIRST_RUNS) - work.ended.get(0)) / 5);
    assertThat((long) timing.samples())
        .isBetween(Math.max(5, budget.dividedBy(most)), Math.max(5, budget.dividedBy(least)));
    assertThat((long) work.ended.size() - FIRST_RUNS - timing.samples())
        .isBetween(warmUp.dividedBy(most), warmUp.dividedBy(least));
  }

  @Test
  void aColdSampleFollowsAFlush() {
    Launch launch = module.kernel("nothing").prepare(ONE_THREAD);
    KernelTimer timer = own(new KernelTimer(stream)).warmUp(Duration.ZERO).budget(Duration.ZERO);
    long free = gpu.freeMemory();
    assertThat(timer.flushCaches(true).time(launch::run).samples()).isEqualTo(5);
    if (simulated) {
      assertThat(free - gpu.freeMemory()).isGreaterThan(gpu.info().arch().lastLevelCache());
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
    long start = System.nanoTime();
    assertThatThrownBy(() -> timer.time(launch::run))
        .isInstanceOf(RocmException.class)
        .hasMessageContaining("100 ms");
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(100));
    timer.close();
    buffer.close();
    hung.close();
    release.run();
    gpu.synchronize();
  }
}
