package dev.rocmloader.tests.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.tests.harness.Jdk;
import dev.rocmloader.tests.harness.Jvm;
import dev.rocmloader.tests.harness.Outcome;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompileCommandGuardsTest {
  @TempDir Path folder;

  @Test
  void theOutputIsNeverAnInputUnderAnotherName() throws IOException {
    Path header = Files.writeString(folder.resolve("h.h"), WorkerChecks.PLAIN);
    Path source = Files.writeString(folder.resolve("k.hip"), "#define H \"h.h\"\n#include H");
    Path link = Files.createSymbolicLink(folder.resolve("a.co"), header);
    assertThat(refusal(source, link)).contains("would overwrite the header " + header);
    assertThat(header).hasContent(WorkerChecks.PLAIN);
    assertThat(refusal(source, Files.createLink(folder.resolve("b.co"), source)))
        .contains("would overwrite the source");
  }

  @Test
  void aHugeSourceIsRefusedWithTheLimit() throws IOException {
    Path source = folder.resolve("huge.hip");
    try (RandomAccessFile sparse = new RandomAccessFile(source.toFile(), "rw")) {
      sparse.setLength(20L << 30);
    }
    assertThat(refusal(source, folder.resolve("k.co"))).contains("huge.hip is larger than", "-Xmx");
  }

  @Test
  void aFullDiskIsNamedWithTheFile() throws IOException {
    Path source = Files.writeString(folder.resolve("k.hip"), WorkerChecks.PLAIN);
    assertThat(refusal(source, Path.of("/dev/full"))).contains("/dev/full: No space left");
  }

  private static String refusal(Path source, Path output) {
    Outcome outcome =
        Jvm.on(Jdk.PANAMA)
            .rocm(RealRocm.DEBIAN_7_2)
            .env("AMD_COMGR_CACHE", 0)
            .option("-Xmx128m")
            .runCli("compile", source, "--arch", "gfx90a", "-o", output);
    assertThat(outcome.status()).as(outcome.all()).isEqualTo(2);
    return outcome.err();
  }
}
