package dev.rocmloader.hsa.internal.struct;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** How a Java type lies in C's memory. */
public sealed interface TypeLayout permits Primitive, Struct, FixedArray, HandleMember {
  /** Gives the address that is written, at an index, for a buffer or another handle. */
  interface Addresses {
    long of(NativeHandle target, int at);
  }

  int size();

  int alignment();

  /** What it means, to compare with what a kernel declares. */
  SourceType type();

  /** Writes a value, and leaves its padding as it was. It allocates nothing. */
  void write(ByteBuffer bytes, int at, @Nullable Object value, Addresses addresses);

  Object read(ByteBuffer bytes, int at);

  /** A member that is a buffer or another handle, which cannot be read back; or else null. */
  @Nullable String handleMember();
}
