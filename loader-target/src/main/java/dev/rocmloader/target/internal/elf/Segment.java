package dev.rocmloader.target.internal.elf;

import java.nio.ByteBuffer;

/** A program header, whose own place in the file is {@code at}. */
public record Segment(
    long at,
    int type,
    int flags,
    long offset,
    long address,
    long fileSize,
    long size,
    long alignment) {
  public static final int BYTES = 56;
  public static final int PT_LOAD = 1;
  public static final int PT_DYNAMIC = 2;
  public static final int PT_NOTE = 4;
  public static final int PT_GNU_STACK = 0x6474e551;
  public static final int PF_X = 1;

  static Segment read(long at, ByteBuffer in) {
    int type = in.getInt();
    int flags = in.getInt();
    long offset = in.getLong();
    long address = in.getLong();
    in.getLong(); // The physical address.
    return new Segment(at, type, flags, offset, address, in.getLong(), in.getLong(), in.getLong());
  }
}
