package dev.rocmloader.target;

import dev.rocmloader.target.internal.metadata.KernelNote;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One slot of a kernel's argument buffer. */
public final class KernelArgument {
  /** What a slot holds. */
  public enum Kind {
    /** A number or a structure, copied into the buffer. */
    BY_VALUE,
    /** A pointer to global memory. */
    GLOBAL_BUFFER,
    /** An OpenCL pointer to LDS that the launch allocates. */
    DYNAMIC_SHARED_POINTER,
    /** Something that the runtime fills in, such as the grid's size. */
    HIDDEN,
    /** An OpenCL image, sampler, pipe or queue, or a kind newer than this library. */
    OTHER
  }

  private final String name;
  private final String valueKind;
  private final int offset;
  private final int size;
  private final String typeName;
  private final boolean readOnly;

  KernelArgument(KernelNote.Argument argument) {
    name = argument.name();
    valueKind = argument.valueKind();
    offset = argument.offset();
    size = argument.size();
    typeName = argument.typeName();
    readOnly = argument.readOnly();
  }

  /** Returns the name in the source, which compilers often leave out. */
  public Optional<String> name() {
    return name.isEmpty() ? Optional.empty() : Optional.of(name);
  }

  /** Returns the type in the source, such as {@code float*}. Only OpenCL's compiler gives it. */
  public Optional<String> typeName() {
    return typeName.isEmpty() ? Optional.empty() : Optional.of(typeName);
  }

  /** Returns whether the metadata says that the kernel only reads through this pointer. */
  public boolean readOnly() {
    return readOnly;
  }

  /** Returns the offset in the argument buffer, in bytes. */
  public int offset() {
    return offset;
  }

  /** Returns the size in bytes. */
  public int size() {
    return size;
  }

  /** Returns what the slot holds. */
  public Kind kind() {
    return switch (valueKind) {
      case "by_value" -> Kind.BY_VALUE;
      case "global_buffer" -> Kind.GLOBAL_BUFFER;
      case "dynamic_shared_pointer" -> Kind.DYNAMIC_SHARED_POINTER;
      default -> hidden() ? Kind.HIDDEN : Kind.OTHER;
    };
  }

  /** Returns the kind as the metadata spells it, such as {@code hidden_block_count_x}. */
  public String valueKind() {
    return valueKind;
  }

  /** Returns whether the runtime, not the caller, supplies the value. */
  public boolean hidden() {
    return valueKind.startsWith("hidden_");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KernelArgument that
        && name.equals(that.name)
        && valueKind.equals(that.valueKind)
        && offset == that.offset
        && size == that.size
        && typeName.equals(that.typeName)
        && readOnly == that.readOnly;
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, valueKind, offset, size);
  }

  @Override
  public String toString() {
    return (name.isEmpty() ? "" : name + ": ") + valueKind + " at " + offset + ", size " + size;
  }
}
