package dev.rocmloader.tests.gpu;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@link DeviceHeaderChecks} shows on a GPU, as far as a machine without one can. */
class PackedEmulationTest {
  @Test
  void thePackedOperationsMatchOneLaneAtATime(@TempDir Path folder) {
    Path headers =
        Needs.ROOT.resolve("loader-hip/src/main/resources/dev/rocmloader/hip/internal/compile");
    Path source = Needs.ROOT.resolve("src/test/resources/gpu/packed_on_cpu.cpp");
    Command.run(Needs.program("g++"), "-O1", "-I", headers, source, "-o", folder.resolve("packed"))
        .succeeded();
    Command.run(folder.resolve("packed")).succeeded();
  }
}
