package dev.rocmloader.tests.gpu;

import dev.rocmloader.core.Symbol;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.Grid;

/** Stands for the interface that {@link BuiltCodeChecks} generates. */
public interface TimesKernels {
  @Symbol("product<int>")
  void times(Grid grid, int n, GpuBuffer out);
}
