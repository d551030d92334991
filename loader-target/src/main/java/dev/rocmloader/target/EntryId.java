package dev.rocmloader.target;

import org.jspecify.annotations.Nullable;

/** The name of a bundle's entry: kind, triple and target, joined by dashes. */
final class EntryId {
  static final String HOST = "host-x86_64-unknown-linux-gnu-";

  private EntryId() {}

  /** Returns the target of an entry, or null if the entry is not for a GPU. */
  static @Nullable TargetId parse(String id) {
    // Targets contain dashes too, so count from the left: kind, architecture, vendor, system.
    String[] fields = id.split("-", 5);
    if (fields.length < 2 || fields[0].equals("host")) {
      return null;
    }
    String rest = fields.length == 5 ? fields[4] : "";
    boolean hasEnvironment = !rest.startsWith("gfx") && !rest.startsWith("sm_");
    return target(fields[1], hasEnvironment ? rest.substring(rest.indexOf('-') + 1) : rest);
  }

  /** Returns the target for a triple and a processor, or null if the triple is not a GPU's. */
  static @Nullable TargetId target(String triple, String processor) {
    if (triple.startsWith("spirv")) {
      return processor.equals(TargetId.SPIRV.processor()) ? TargetId.SPIRV : TargetId.UNKNOWN;
    }
    return triple.startsWith("amdgcn") || triple.startsWith("nvptx") ? target(processor) : null;
  }

  static TargetId target(String text) {
    try {
      return text.length() > Limits.ENTRY_ID_BYTES ? TargetId.UNKNOWN : TargetId.parseLenient(text);
    } catch (IllegalArgumentException e) {
      return TargetId.UNKNOWN; // Still worth listing and extracting.
    }
  }

  static String triple(TargetId target) {
    if (target.isNvidia()) {
      return "nvptx64-nvidia-cuda";
    }
    return target.equals(TargetId.SPIRV) ? "spirv64-amd-amdhsa" : "amdgcn-amd-amdhsa";
  }

  static String of(TargetId target, Image.Format format) {
    // Under "hip", runtimes expect a code object older than version 4 and ignore the features.
    String kind = format == Image.Format.BITCODE || format == Image.Format.SPIRV ? "hip" : "hipv4";
    return kind + "-" + triple(target) + "--" + target;
  }
}
