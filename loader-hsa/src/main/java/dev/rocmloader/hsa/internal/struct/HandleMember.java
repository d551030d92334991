package dev.rocmloader.hsa.internal.struct;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.target.internal.types.SourceType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A buffer or another handle, in the member of that name. */
record HandleMember(String member) implements TypeLayout {
  @Override
  public int size() {
    return Long.BYTES;
  }

  @Override
  public int alignment() {
    return Long.BYTES;
  }

  @Override
  public SourceType type() {
    return new SourceType(SourceType.Kind.POINTER, "a buffer", Long.BYTES);
  }

  @Override
  public void write(ByteBuffer bytes, int at, @Nullable Object value, Addresses addresses) {
    bytes.putLong(at, value == null ? 0 : addresses.of((NativeHandle) value, at));
  }

  @Override
  public Object read(ByteBuffer bytes, int at) {
    throw new AssertionError(member + " cannot be read.");
  }

  @Override
  public String handleMember() {
    return member;
  }
}
