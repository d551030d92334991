package dev.rocmloader.target.internal.metadata;

import dev.rocmloader.target.internal.chips.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is known of a kernel. A parser fills it in, and nothing changes it afterwards. */
public final class KernelNote {
  /** One slot of the argument buffer. A name is empty if the note has none. */
  public record Argument(
      String name, String valueKind, int offset, int size, String typeName, boolean readOnly) {}

  public static final int UNKNOWN = -1;

  public final Target target;
  public String name = "";
  public @Nullable List<Argument> arguments;
  public int kernargSize = UNKNOWN;
  public int lds = UNKNOWN;
  public int scratch = UNKNOWN;
  public boolean usesDynamicStack;
  public int waveSize = UNKNOWN;
  public int sgprs = UNKNOWN;
  public int vgprs = UNKNOWN;
  public int agprs;
  public int sgprSpills = UNKNOWN;
  public int vgprSpills = UNKNOWN;
  public int maxWorkgroupSize = 1024;
  public List<Integer> requiredWorkgroupSize = List.of();
  public boolean computeUnitMode;

  public KernelNote(Target target) {
    this.target = target;
  }
}
