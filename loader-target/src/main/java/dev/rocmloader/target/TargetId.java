package dev.rocmloader.target;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What code is compiled for, or what a device is: {@code gfx942:sramecc+:xnack-}, a generic family
 * such as {@code gfx11-generic}, or NVIDIA's {@code sm_90}.
 */
public final class TargetId {
  /** The state of {@code sramecc} or {@code xnack} in a target id. */
  public enum Setting {
    /** Left out: the code runs either way, or the chip has no such switch. */
    ANY,
    /** Written with a plus. */
    ON,
    /** Written with a minus. */
    OFF
  }

  /** The target of SPIR-V images, which suit every AMD chip once translated. */
  static final TargetId SPIRV = new TargetId("amdgcnspirv", Setting.ANY, Setting.ANY);

  /** The target of images that do not name one. */
  static final TargetId UNKNOWN = new TargetId("unknown", Setting.ANY, Setting.ANY);

  private final String processor;
  private final Setting sramecc;
  private final Setting xnack;

  TargetId(String processor, Setting sramecc, Setting xnack) {
    this.processor = processor;
    this.sramecc = sramecc;
    this.xnack = xnack;
  }

  /**
   * Parses what a user wrote. Case, surrounding spaces and the order of features do not matter, and
   * a triple may come first: {@code amdgcn-amd-amdhsa:gfx942} or {@code amdgcn-amd-amdhsa--gfx942}.
   *
   * @throws IllegalArgumentException if the text is malformed, the AMD chip is not in the table, or
   *     it lacks a feature that the text sets
   */
  public static TargetId parse(String text) {
    return new TargetParser(text).parse(true);
  }

  /**
   * Parses what a runtime or a file reports. Any well-formed name is accepted, so that a chip newer
   * than the table still has an id; features other than sramecc and xnack are dropped.
   *
   * @throws IllegalArgumentException if the text is malformed
   */
  public static TargetId parseLenient(String text) {
    return new TargetParser(text).parse(false);
  }

  /** Returns every AMD chip in the table, oldest first, and then the generic families. */
  public static List<TargetId> known() {
    List<TargetId> ids = new ArrayList<>();
    for (Chip chip : Chip.all()) {
      ids.add(new TargetId(chip.name, Setting.ANY, Setting.ANY));
    }
    return List.copyOf(ids);
  }

  /** Returns the name without features, such as {@code gfx942}. */
  public String processor() {
    return processor;
  }

  /** Returns the state of error correction in SRAM. */
  public Setting sramecc() {
    return sramecc;
  }

  /** Returns the state of retrying after a page fault. */
  public Setting xnack() {
    return xnack;
  }

  /** Returns whether the processor has the sramecc switch; false if it is not in the table. */
  public boolean supportsSramecc() {
    Chip chip = Chip.named(processor);
    return chip != null && chip.hasSramecc;
  }

  /** Returns whether the processor has the xnack switch; false if it is not in the table. */
  public boolean supportsXnack() {
    Chip chip = Chip.named(processor);
    return chip != null && chip.hasXnack;
  }

  /** Returns whether this is an {@code sm_NN} target. */
  public boolean isNvidia() {
    return processor.startsWith("sm_");
  }

  /** Returns whether this names a family of chips, such as {@code gfx11-generic}. */
  public boolean isGeneric() {
    return Chip.isGeneric(processor);
  }

  /**
   * Returns whether code built for this target runs on a device: it is the same chip or in this
   * generic family, and no feature conflicts. A feature that either side omits matches both
   * settings. NVIDIA code also runs on later minor versions, unless its name ends in {@code a}.
   */
  public boolean runsOn(TargetId device) {
    if (isNvidia() != device.isNvidia() || !device.namesChip()) {
      return false;
    }
    if (!namesChip()) {
      return equals(SPIRV);
    }
    if (isNvidia()) {
      int built = capability();
      int actual = device.capability();
      return processor.endsWith("a")
          ? built == actual
          : built / 10 == actual / 10 && built <= actual;
    }
    return (processor.equals(device.processor)
            || processor.equals(Chip.genericFamilyOf(device.processor)))
        && agree(sramecc, device.sramecc)
        && agree(xnack, device.xnack);
  }

  boolean namesChip() {
    return !equals(SPIRV) && !equals(UNKNOWN);
  }

  /** The number in an NVIDIA name: 90 for sm_90a. */
  int capability() {
    boolean suffixed = processor.endsWith("a") || processor.endsWith("f");
    return Integer.parseInt(processor.substring(3, processor.length() - (suffixed ? 1 : 0)));
  }

  private static boolean agree(Setting one, Setting other) {
    return one == Setting.ANY || other == Setting.ANY || one == other;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TargetId that
        && processor.equals(that.processor)
        && sramecc == that.sramecc
        && xnack == that.xnack;
  }

  @Override
  public int hashCode() {
    return (processor.hashCode() * 31 + sramecc.name().hashCode()) * 31 + xnack.name().hashCode();
  }

  /** Returns the canonical form, which compilers take: {@code gfx942:sramecc+:xnack-}. */
  @Override
  public String toString() {
    return processor + suffix(":sramecc", sramecc) + suffix(":xnack", xnack);
  }

  private static String suffix(String feature, Setting setting) {
    return setting == Setting.ANY ? "" : feature + (setting == Setting.ON ? '+' : '-');
  }
}
