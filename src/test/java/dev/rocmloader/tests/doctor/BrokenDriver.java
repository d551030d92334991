package dev.rocmloader.tests.doctor;

import dev.rocmloader.tests.harness.Command;
import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A preload that goes wrong at the runtime's first request to the driver. */
public enum BrokenDriver {
  CRASHES("*(volatile int *)0 = 0"),
  HANGS("for (;;) pause()");

  private final String statement;

  BrokenDriver(String statement) {
    this.statement = statement;
  }

  public Path build(Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve(name() + ".c"),
            "#include <unistd.h>\nint ioctl(void) { " + statement + "; return 0; }\n");
    Path library = folder.resolve(name() + ".so");
    Command.run(Needs.program("gcc"), "-shared", "-fPIC", source, "-o", library).succeeded();
    return library;
  }
}
