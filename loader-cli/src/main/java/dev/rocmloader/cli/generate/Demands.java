package dev.rocmloader.cli.generate;

import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.Occupancy;
import dev.rocmloader.target.internal.types.MangledName;
import java.util.ArrayList;
import java.util.List;

/**
 * What a build asks of every AMD kernel, on every target.
 *
 * @param minOccupancy in waves per SIMD
 * @param blockSize the threads that the occupancy is for; 0 is what a launch takes by default
 */
public record Demands(boolean noSpills, int minOccupancy, int blockSize) {
  private static final int DEFAULT_WAVES_PER_BLOCK = 4;

  public Demands {
    if (minOccupancy < 0 || blockSize < 0) {
      throw new IllegalArgumentException("An occupancy or a block size cannot be negative.");
    }
  }

  /** Returns a sentence for each thing that is wrong with the code. */
  List<String> unmetBy(byte[] code) {
    List<String> faults = new ArrayList<>();
    try (GpuBinary binary = GpuBinary.of(code)) {
      for (Image image : binary.images()) {
        for (KernelInfo kernel : image.kernels()) {
          String name = MangledName.nameOrSymbol(kernel.name());
          check(kernel, "On " + image.target() + ", the kernel " + name, faults);
        }
      }
    }
    return faults;
  }

  private void check(KernelInfo kernel, String subject, List<String> faults) {
    int vector = kernel.vgprSpills().orElse(0);
    int scalar = kernel.sgprSpills().orElse(0);
    if (noSpills && vector + scalar > 0) {
      faults.add(subject + " spills " + vector + " vector and " + scalar + " scalar registers.");
    }
    if (minOccupancy > 0) {
      int wanted = blockSize > 0 ? blockSize : DEFAULT_WAVES_PER_BLOCK * kernel.waveSize();
      int block =
          kernel.requiredWorkgroupSize().stream()
              .reduce((a, b) -> a * b)
              .orElse(Math.min(wanted, kernel.maxWorkgroupSize()));
      Occupancy occupancy = Occupancy.of(ArchInfo.of(kernel.target()), kernel, block);
      if (occupancy.wavesPerSimd() < minOccupancy) {
        faults.add(
            "%s reaches %s, in blocks of %s threads. The least allowed is %s."
                .formatted(subject, occupancy, block, minOccupancy));
      }
    }
  }
}
