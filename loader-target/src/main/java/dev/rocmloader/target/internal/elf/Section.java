package dev.rocmloader.target.internal.elf;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A section's header, whose own place in the file is {@code at}. */
public record Section(
    long at,
    long name,
    int type,
    long flags,
    long address,
    long offset,
    long size,
    int link,
    int info,
    long alignment,
    long entrySize) {
  public static final int BYTES = 64;
  public static final int SHT_PROGBITS = 1;
  public static final int SHT_SYMTAB = 2;
  public static final int SHT_STRTAB = 3;
  public static final int SHT_RELA = 4;
  public static final int SHT_NOTE = 7;
  public static final int SHT_NOBITS = 8;
  public static final int SHT_DYNSYM = 11;
  public static final int SHF_ALLOC = 2;
  public static final int SHF_EXECINSTR = 4;
  public static final int SHF_COMPRESSED = 0x800;

  /** The components are in the file's order. */
  static Section read(long at, ByteBuffer in) {
    return new Section(
        at,
        Integer.toUnsignedLong(in.getInt()),
        in.getInt(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getInt(),
        in.getInt(),
        in.getLong(),
        in.getLong());
  }

  /** Writes this header with some other fields. */
  public void write(
      ByteBuffer out, long name, int type, long flags, long offset, long size, int link) {
    out.putInt((int) name)
        .putInt(type)
        .putLong(flags)
        .putLong(address)
        .putLong(offset)
        .putLong(size);
    out.putInt(link).putInt(info).putLong(alignment).putLong(entrySize);
  }

  /** A record's equals would keep this class loader alive, in a cache of the JDK's. */
  public boolean is(@Nullable Section other) {
    return other != null && other.at == at;
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  public boolean isInFile() {
    return type != 0 && type != SHT_NOBITS;
  }

  /** Where it ends in the file. */
  public long end() {
    return type == SHT_NOBITS ? offset : offset + size;
  }

  /** Whether a range of addresses is in it. */
  public boolean holds(long start, long length) {
    return has(SHF_ALLOC) && start >= address && length >= 0 && length <= size - (start - address);
  }

  /** Those that --emit-relocs keeps. The linker has applied them, and a loader must not. */
  public boolean isLinkersRelocations() {
    return type == SHT_RELA && !has(SHF_ALLOC);
  }
}
