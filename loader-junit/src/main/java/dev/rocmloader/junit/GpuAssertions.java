package dev.rocmloader.junit;

import dev.rocmloader.emulator.KernelCounts;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.simulator.Dispatch;

/**
 * AssertJ assertions for buffers, dispatches and counts. They need {@code assertj-core}, which this
 * module does not bring. Both these and AssertJ's own {@code assertThat} can be imported
 * statically.
 */
public final class GpuAssertions {
  private GpuAssertions() {}

  /** Starts assertions about what a buffer holds. */
  public static BufferAssert assertThat(GpuBuffer buffer) {
    return new BufferAssert(buffer);
  }

  /** Starts assertions about what emulated launches would cost a card. */
  public static CountsAssert assertThat(KernelCounts counts) {
    return new CountsAssert(counts);
  }

  /** Starts assertions about a launch that reached a simulated or emulated GPU. */
  public static DispatchAssert assertThat(Dispatch dispatch) {
    return new DispatchAssert(dispatch);
  }
}
