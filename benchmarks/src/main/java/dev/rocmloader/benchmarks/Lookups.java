package dev.rocmloader.benchmarks;

import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.target.ArchInfo;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class Lookups {
  private String device = "native:0";
  private String target = "gfx942:xnack-";

  @Benchmark
  public ArchInfo resolveNative() {
    return Arch.resolve(device);
  }

  @Benchmark
  public ArchInfo resolveTarget() {
    return Arch.resolve(target);
  }

  /** A cache hit, or a compile if the cache is off. */
  @Benchmark
  public CompiledCode compile() {
    return Hiprtc.compile(Work.SAXPY, Hip.device(0).target());
  }
}
