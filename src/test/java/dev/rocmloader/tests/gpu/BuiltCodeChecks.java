package dev.rocmloader.tests.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.cli.generate.Demands;
import dev.rocmloader.cli.generate.KernelBuild;
import dev.rocmloader.cli.generate.NameExpression;
import dev.rocmloader.cli.generate.OutputFolders;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code generate} builds, on a machine that may have no Java compiler. */
class BuiltCodeChecks extends OnGpu {
  @TempDir Path folder;

  @Test
  void codeForThisChipRuns() throws Exception {
    buildAndRun(gpu.target(), false);
  }

  @Test
  void theBundledSourceRunsInPlaceOfAnotherChipsCode() throws Exception {
    TargetId other =
        (onAmd() ? List.of("gfx90a", "gfx1030") : List.of("sm_80", "sm_90"))
            .stream().map(TargetId::parse).filter(id -> !id.runsOn(gpu.target())).toList().get(0);
    buildAndRun(other, true);
  }

  private void buildAndRun(TargetId target, boolean bundleSource) throws Exception {
    needsRealGpu();
    Files.writeString(folder.resolve("factor.h"), "#define FACTOR 6");
    Files.writeString(
        folder.resolve("times.hip"),
        """
        #include "factor.h"
        template <class T> __global__ void product(T n, T *out) { *out = n * FACTOR; }
        """);
    KernelBuild build =
        new KernelBuild(
            List.of(target),
            List.of(folder),
            List.of(),
            List.of(NameExpression.parse("times.hip:times=product<int>", folder)),
            bundleSource,
            new Demands(false, 0, 0),
            new OutputFolders(folder, folder),
            System.out,
            System.err);
    assertThat(build.run(folder, getClass().getPackageName())).isTrue();
    assertThat(folder.resolve(TimesKernels.class.getName().replace('.', '/') + ".java"))
        .content()
        .contains("void times(Grid grid, int n, @Nullable GpuBuffer out);");

    DeviceBuffer out = own(gpu.upload(new int[1]));
    Class<?> type = own(new BesideTheCode(folder)).copyOfTheInterface();
    type.getMethod("times", Grid.class, int.class, GpuBuffer.class)
        .invoke(gpu.kernels(type), ONE_THREAD, 7, out);
    assertThat(out.downloadInts()).containsExactly(42);
  }

  private static final class BesideTheCode extends URLClassLoader {
    BesideTheCode(Path folder) throws IOException {
      super(new URL[] {folder.toUri().toURL()}, TimesKernels.class.getClassLoader());
    }

    Class<?> copyOfTheInterface() throws IOException {
      try (InputStream in = TimesKernels.class.getResourceAsStream("TimesKernels.class")) {
        byte[] bytes = in.readAllBytes();
        return defineClass(null, bytes, 0, bytes.length);
      }
    }
  }
}
