package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** rocm_loader.h on each GPU, at each wave size that it has. */
class WaveHeaderChecks {
  private static final int THREADS = 128;
  private static final int RESULTS = 12;
  private static final String SOURCE =
      """
      #include <rocm_loader.h>
      __global__ void k(double *out) {
        __shared__ int mail[128];
        int t = threadIdx.y * blockDim.x + threadIdx.x, sum = t;
        mail[t] = 1000 + t;
        wave::barrier();
        for (int d = wave::size / 2; d; d /= 2) sum += wave::shuffle_xor(sum, d);
        double all[] = {
            1.0 * wave::size, 1.0 * wave::lane(), 1.0 * mail[t ^ (wave::size - 1)], 1.0 * sum,
            wave::shuffle(t + 0.1, 7 * t - 100), 1.0 * wave::shuffle_up(1LL * t << 32, 17),
            wave::shuffle_down(t + 0.5f, 17), 1.0 * wave::shuffle_down(t, 40),
            rocm_loader::half(t + 0.5f), rocm_loader::bfloat16(t),
            1.0 * __vminu4(t * 0x01010101, 0x40404040), 1.0 * __vcmpgtu2(t, 63)};
        for (int i = 0; i < 12; i++) out[12 * t + i] = all[i];
      }
      """;

  static Stream<Arguments> waves() {
    return Hip.devices().stream()
        .flatMap(
            gpu ->
                Stream.of(gpu.info().arch().waveSize(), 64)
                    .distinct()
                    .map(wave -> Arguments.of(gpu, wave)));
  }

  @ParameterizedTest
  @MethodSource("waves")
  void everyLaneGetsWhatItAsksFor(Device gpu, int wave) {
    String[] options = wave == 64 ? new String[] {"-mwavefrontsize64"} : new String[0];
    try (GpuModule module = gpu.load(Hiprtc.compile(SOURCE, gpu.target(), options));
        DeviceBuffer out = gpu.allocate(8L * RESULTS * THREADS)) {
      module.kernel("k").launch(Grid.blocks(1).withBlock(16, THREADS / 16, 1), out);
      double[] got = out.downloadDoubles();
      for (int t = 0; t < THREADS; t++) {
        int lane = t % wave;
        int first = t - lane;
        assertThat(Arrays.copyOfRange(got, RESULTS * t, RESULTS * (t + 1)))
            .as("thread %d", t)
            .containsExactly(
                wave,
                lane,
                1000 + (t ^ (wave - 1)),
                wave * first + wave * (wave - 1) / 2,
                first + Math.floorMod(7 * t - 100, wave) + 0.1,
                (double) ((long) (lane < 17 ? t : t - 17) << 32),
                (lane + 17 < wave ? t + 17 : t) + 0.5,
                lane + 40 < wave ? t + 40 : t,
                t + 0.5,
                t,
                Math.min(t, 64) * 0x01010101,
                t > 63 ? 0xffff : 0);
      }
    }
  }
}
