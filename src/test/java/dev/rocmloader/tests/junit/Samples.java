package dev.rocmloader.tests.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.Platform;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.junit.OnEachGpu;
import dev.rocmloader.junit.RequiresGpu;
import dev.rocmloader.junit.RequiresRocm;
import dev.rocmloader.target.Feature;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;

/** Tests as a user would write them, which the checks run through the test kit. */
final class Samples {
  static final String MACHINE = "gfx1100,gfx942,gfx942:cus=20";

  private Samples() {}

  static class Plain {
    @Test
    @RequiresGpu
    void real() {}

    @Test
    @RequiresGpu(simulated = true)
    void any() {}

    @Test
    @RequiresGpu(simulated = true, arch = "gfx90a")
    void otherChip() {}

    @Test
    @RequiresRocm
    void rocm() {}

    @OnEachGpu
    void eachReal(Device gpu) {}
  }

  static class WithField {
    private final Device gpu = Hip.device(0);

    @Test
    @RequiresGpu
    void usesIt() {
      gpu.synchronize();
    }
  }

  static class Kinds {
    @Test
    @RequiresGpu
    void plain() {}

    @OnEachGpu
    void each() {}

    @Test
    @RequiresGpu(hardware = true)
    void hardware() {}

    @Test
    @RequiresGpu(hardware = true, simulated = true)
    void both() {}
  }

  @RequiresGpu(simulated = true)
  static class Matching {
    @Test
    @RequiresGpu(simulated = true, arch = "GFX94*", count = 2)
    void pattern(Device first, Device second) {
      assertThat(List.of(first, second))
          .extracting(gpu -> gpu.info().arch().computeUnits())
          .containsExactly(304, 20);
    }

    @Test
    @RequiresGpu(
        simulated = true,
        arch = {"gfx942:xnack+", "gfx11-generic"})
    void targetIds(List<Device> gpus) {
      assertThat(gpus).extracting(Device::ordinal).containsExactly(0);
    }

    @Test
    @RequiresGpu(simulated = true, features = Feature.MFMA, platform = Platform.AMD)
    void feature(Device gpu) {
      assertThat(gpu.ordinal()).isEqualTo(1);
    }

    @Test
    @RequiresGpu(
        simulated = true,
        features = {Feature.MFMA, Feature.WMMA})
    void noChipHasBoth() {}

    @Test
    @RequiresGpu(simulated = true, platform = Platform.NVIDIA)
    void otherPlatform() {}

    @Test
    @RequiresGpu(simulated = true, arch = "gfx9??", count = 3)
    void tooFew() {}

    @Test
    void tooManyParameters(Device a, Device b, Device c, Device d) {}

    @Nested
    @RequiresGpu(simulated = true, arch = "gfx942")
    class Inner {
      @Test
      @RequiresGpu(simulated = true, features = Feature.WMMA)
      void contradictsItsClass() {}
    }
  }

  @RequiresGpu(simulated = true, arch = "gfx942")
  static class Each {
    private int prepared;

    @BeforeEach
    void prepare(Device gpu) {
      prepared = gpu.ordinal();
    }

    @OnEachGpu
    void runs(Device gpu, Device other, TestInfo test) {
      assertThat(test.getDisplayName()).startsWith("GPU " + gpu.ordinal());
      assertThat(prepared).isEqualTo(gpu.ordinal());
      assertThat(other.ordinal()).isEqualTo(3 - gpu.ordinal());
    }
  }

  @RequiresGpu(arch = "sm_*")
  abstract static class NvidiaBase {}

  static class Derived extends NvidiaBase {
    @Test
    void inherits() {}
  }

  static class Mistakes {
    @Test
    @RequiresGpu(arch = "gfx924")
    void misspelt() {}

    @Test
    @RequiresGpu(count = 0)
    void noGpus() {}
  }
}
