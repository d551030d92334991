package dev.rocmloader.examples;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.Feature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A compiler's driver: takes {@code --arch native:N}, and tunes the code to what that means. */
public final class CompilerDriver {
  private CompilerDriver() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 4 || !args[0].equals("--arch")) {
      System.err.println("Usage: CompilerDriver --arch native:N|TARGET SOURCE OUT");
      System.exit(2);
    }
    try {
      ArchInfo arch = Arch.resolve(args[1]);
      byte[] code =
          Hiprtc.file(Path.of(args[2]))
              .define("COMPUTE_UNITS", arch.computeUnits())
              .define("HAS_MFMA", arch.has(Feature.MFMA))
              .target(arch.target())
              .compile()
              .bytes();
      Files.write(Path.of(args[3]), code);
      System.out.println("Compiled for " + arch.target() + ", " + arch.computeUnits() + " CUs");
    } catch (IllegalArgumentException | RocmException e) {
      System.err.println(e.getMessage()); // The messages are written for the compiler's own users.
      System.exit(1);
    }
  }
}
