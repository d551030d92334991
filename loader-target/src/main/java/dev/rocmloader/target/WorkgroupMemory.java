package dev.rocmloader.target;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A layout of named arrays in a kernel's dynamic LDS, which starts where its static LDS ends.
 *
 * <p>The kernel declares {@code extern __shared__ char lds[]} and finds each array at {@code lds +
 * offset}. It gets the offsets from {@link #defines()} or {@link #offsets()}, and the launch gets
 * {@link #dynamicBytes()}.
 */
public final class WorkgroupMemory {
  /** The type of an array's elements, each aligned to its size. */
  public enum Type {
    /** 8-bit integers or floats. */
    BYTE(1),
    /** 16-bit integers. */
    SHORT(2),
    /** 16-bit floats, IEEE or bfloat16. */
    HALF(2),
    /** 32-bit integers. */
    INT(4),
    /** 32-bit floats. */
    FLOAT(4),
    /** 64-bit integers or pointers. */
    LONG(8),
    /** 64-bit floats. */
    DOUBLE(8),
    /** 128-bit vectors, such as {@code float4}. */
    VECTOR128(16);

    private final int size;

    Type(int size) {
      this.size = size;
    }
  }

  /**
   * The bytes of one array.
   *
   * @param name the array's name
   * @param offset where it starts, counted from the start of dynamic LDS
   * @param size its length in bytes
   */
  public record Range(String name, int offset, int size) {}

  private final int staticBytes;
  private final int dynamicStart;
  private final int totalBytes;
  private final List<Range> ranges;

  private WorkgroupMemory(int staticBytes, int dynamicStart, int totalBytes, List<Range> ranges) {
    this.staticBytes = staticBytes;
    this.dynamicStart = dynamicStart;
    this.totalBytes = totalBytes;
    this.ranges = List.copyOf(ranges);
  }

  /** Starts a plan on top of a kernel's static LDS. */
  public static Builder after(KernelInfo kernel) {
    return after(kernel.lds());
  }

  /** Starts a plan on top of so many bytes of static LDS; 0 if the kernel has none. */
  public static Builder after(int staticBytes) {
    if (staticBytes < 0) {
      throw new IllegalArgumentException(
          "Cannot plan on top of " + staticBytes + " bytes of static LDS. Give 0 or more.");
    }
    return new Builder(staticBytes);
  }

  /** Returns the static LDS that the plan was made for. */
  public int staticBytes() {
    return staticBytes;
  }

  /** Returns the size that a launch declares. */
  public int dynamicBytes() {
    return totalBytes - dynamicStart;
  }

  /** Returns all the LDS that a workgroup uses. */
  public int totalBytes() {
    return totalBytes;
  }

  /**
   * Returns the arrays in the order in which they were added, which is also their address order.
   */
  public List<Range> ranges() {
    return ranges;
  }

  /** Returns an array's offset from the start of dynamic LDS. */
  public int offset(String name) {
    for (Range range : ranges) {
      if (range.name().equals(name)) {
        return range.offset();
      }
    }
    throw new IllegalArgumentException(
        "The plan has no array \"%s\". It has: %s."
            .formatted(name, ranges.stream().map(Range::name).toList()));
  }

  /** Returns the offsets in order, to pass as kernel arguments. */
  public int[] offsets() {
    return ranges.stream().mapToInt(Range::offset).toArray();
  }

  /** Returns a compiler option for each array, such as {@code -DLDS_OFFSET_tile=256}. */
  public List<String> defines() {
    return ranges.stream().map(r -> "-DLDS_OFFSET_" + r.name() + "=" + r.offset()).toList();
  }

  @Override
  public String toString() {
    return staticBytes + " static and " + dynamicBytes() + " dynamic bytes of LDS: " + ranges;
  }

  /** Collects the arrays. A refused one throws IllegalArgumentException and changes nothing. */
  public static final class Builder {
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");

    /** NVIDIA starts dynamic shared memory on this boundary. AMD's static size includes padding. */
    private static final int NVIDIA_ALIGNMENT = 16;

    private record Request(int size, int alignment) {}

    private final int staticBytes;
    private final Map<String, Request> requests = new LinkedHashMap<>();

    private Builder(int staticBytes) {
      this.staticBytes = staticBytes;
    }

    /**
     * Adds an array.
     *
     * @param name a C identifier that the plan does not have yet
     * @param shape the dimensions, each known and positive; none for a single element
     */
    public Builder add(String name, Type type, long... shape) {
      return addAligned(name, type, type.size, shape);
    }

    /** Adds an array on a stricter boundary than its type's: a power of two, in bytes. */
    public Builder addAligned(String name, Type type, int alignment, long... shape) {
      if (!IDENTIFIER.matcher(name).matches()) {
        throw refusal(name, "the name becomes part of a macro, so make it a C identifier.");
      }
      if (requests.containsKey(name)) {
        throw refusal(name, "it is placed twice. Give each array its own name.");
      }
      if (alignment < type.size || Integer.bitCount(alignment) != 1) {
        throw refusal(
            name,
            "its alignment is %s, and must be a power of two of at least %s."
                .formatted(alignment, type.size));
      }
      long size = type.size;
      for (long dimension : shape) {
        if (dimension <= 0) {
          throw refusal(
              name,
              "the shape %s has an unknown size. Every dimension must be fixed and positive."
                  .formatted(Arrays.toString(shape)));
        }
        if (dimension > Integer.MAX_VALUE / size) {
          throw refusal(
              name, "the size of " + type + Arrays.toString(shape) + " overflows 32 bits.");
        }
        size *= dimension;
      }
      requests.put(name, new Request((int) size, alignment));
      return this;
    }

    /**
     * Lays the arrays out.
     *
     * @throws IllegalArgumentException if they need more LDS than a workgroup has on that chip
     */
    public WorkgroupMemory plan(ArchInfo arch) {
      long start = aligned(staticBytes, arch.target().isNvidia() ? NVIDIA_ALIGNMENT : 1);
      long end = start;
      List<Range> ranges = new ArrayList<>();
      for (Map.Entry<String, Request> entry : requests.entrySet()) {
        Request request = entry.getValue();
        // It is the address that must be aligned, and static LDS can end anywhere.
        long address = aligned(end, request.alignment());
        ranges.add(new Range(entry.getKey(), (int) (address - start), request.size()));
        end = address + request.size();
      }
      if (end > arch.ldsPerWorkgroup()) {
        throw new IllegalArgumentException(
            ("The arrays %s and %s bytes of static LDS need %s bytes, but a workgroup on %s has"
                    + " %s. Make them smaller.")
                .formatted(
                    requests.keySet(), staticBytes, end, arch.target(), arch.ldsPerWorkgroup()));
      }
      return new WorkgroupMemory(staticBytes, (int) start, (int) end, ranges);
    }

    private static long aligned(long address, long alignment) {
      return (address + alignment - 1) & -alignment;
    }

    private static IllegalArgumentException refusal(String name, String reason) {
      return new IllegalArgumentException(
          "Cannot place \"" + name + "\" in workgroup memory: " + reason);
    }
  }
}
