package dev.rocmloader.tests.binaries;

import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.Occupancy;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads all of a file. The corruption tests and scripts/fuzz both drive it. */
public final class FuzzTarget {
  private FuzzTarget() {}

  /** Jazzer's entry point: anything thrown is a finding. */
  public static void fuzzerTestOneInput(byte[] file) throws IOException {
    accepts(file);
  }

  /** Returns whether the whole file was read, or false if it was refused in the proper way. */
  static boolean accepts(byte[] file) throws IOException {
    try (GpuBinary binary = GpuBinary.of(file)) {
      for (Image image : binary.images()) {
        image.writeTo(OutputStream.nullOutputStream());
        for (KernelInfo kernel : image.kernels()) {
          measure(kernel);
        }
        image.signatures();
        image.loweredNames();
        select(binary, image.target());
      }
      return true;
    } catch (BinaryFormatException e) {
      if (e.offset() < 0 || e.offset() > file.length) {
        throw new AssertionError("The offset is outside the file", e);
      }
      return false;
    }
  }

  private static void select(GpuBinary binary, TargetId target) {
    try {
      binary.select(target);
    } catch (IllegalArgumentException e) {
      if (!e.getMessage().startsWith("No image")) {
        throw e;
      }
    }
  }

  private static void measure(KernelInfo kernel) {
    if (kernel.target().processor().startsWith("gfx")
        && kernel.lds() < 65536
        && kernel.maxWorkgroupSize() > 0) {
      Occupancy occupancy = Occupancy.of(ArchInfo.of(kernel.target()), kernel, 1);
      if (occupancy.wavesPerSimd() < 0 || occupancy.wavesPerSimd() > occupancy.maxWavesPerSimd()) {
        throw new AssertionError(occupancy);
      }
    }
  }

  /** Writes a seed corpus into a folder. */
  public static void main(String[] arguments) throws IOException {
    for (Path sample : Fixtures.samples()) {
      Files.write(Path.of(arguments[0]).resolve(sample.getFileName()), Llvm.read(sample));
    }
  }
}
