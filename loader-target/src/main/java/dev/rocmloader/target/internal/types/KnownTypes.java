package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.types.SourceType.Kind;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Types that are known by their names. */
public final class KnownTypes {
  /** A number, a vector of OpenCL or CUDA, or a pointer to either. */
  private static final Pattern SPELLING =
      Pattern.compile("u?(char|short|int|long|half|float|double)(2|4|8|16)?(\\*?)");

  private KnownTypes() {}

  /** The 16-bit floats of HIP and CUDA, which hide their bits in unions; or else null. */
  static @Nullable SourceType shortFloat(String name) {
    return switch (name) {
      case "__half", "_Float16", "__fp16" -> new SourceType(Kind.FLOAT, name, 2);
      case "hip_bfloat16", "__hip_bfloat16", "__nv_bfloat16", "__bf16" ->
          new SourceType(Kind.BFLOAT, name, 2);
      case "__half2" -> vector(name, new SourceType(Kind.FLOAT, "__half", 2), 2, 4);
      default -> null;
    };
  }

  static SourceType vector(String name, SourceType lane, long count, long size) {
    return new SourceType(Kind.VECTOR, name, size).of(lane, count);
  }

  /** Reads a name as the metadata of an OpenCL kernel has it. */
  public static SourceType spelt(String name, boolean toConst) {
    Matcher parts = SPELLING.matcher(name);
    if (!parts.matches()) {
      return new SourceType(Kind.UNKNOWN, name, 0);
    }
    String lane = parts.group(1);
    int size =
        switch (lane) {
          case "char" -> 1;
          case "short", "half" -> 2;
          case "int", "float" -> 4;
          default -> 8;
        };
    boolean floating = List.of("half", "float", "double").contains(lane);
    SourceType type = new SourceType(floating ? Kind.FLOAT : Kind.INTEGER, lane, size);
    if (parts.group(2) != null) {
      long count = Long.parseLong(parts.group(2));
      type = vector(lane + count, type, count, count * size);
    }
    return parts.group(3).isEmpty() ? type : SourceType.pointer(type, toConst);
  }
}
