package dev.rocmloader.hip;

import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.core.internal.ffi.SegmentViews;
import dev.rocmloader.hip.internal.memory.JavaMemory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalLong;

/** The bridge to {@code java.lang.foreign}. This class alone needs JDK 22 or later. */
public final class Segments {
  private Segments() {}

  /** Views a segment, of any size and on or off the heap, as one side of a copy. */
  public static HostData data(MemorySegment segment) {
    boolean shared = segment.isAccessibleBy(Thread.ofPlatform().unstarted(() -> {}));
    JavaMemory.Adapter access =
        new JavaMemory.Adapter(
            (offset, staging) ->
                MemorySegment.copy(
                    segment, offset, MemorySegment.ofBuffer(staging), 0, staging.capacity()),
            (offset, staging) ->
                MemorySegment.copy(
                    MemorySegment.ofBuffer(staging), 0, segment, offset, staging.capacity()),
            () -> !shared);
    return new HostData(
        new JavaMemory(access, 0, segment.byteSize(), null, !segment.isReadOnly(), shared));
  }

  /**
   * Pins a native segment, as {@link Device#register} does a buffer. Its arena must not be
   * confined, and cannot be closed before the result is.
   */
  public static HostBuffer register(Device device, MemorySegment segment) {
    if (!segment.isNative() || segment.isReadOnly()) {
      throw new IllegalArgumentException("Only a native, writable segment can be registered.");
    }
    return new HostBuffer(
        device,
        device
            .memory()
            .registered(
                segment.asSlice(0, Math.min(1, segment.byteSize())).asByteBuffer(),
                segment.address(),
                segment.byteSize(),
                (offset, size) -> segment.asSlice(offset, size).asByteBuffer()));
  }

  /**
   * Returns a host buffer's memory itself, of any size. Like {@link HostBuffer#asByteBuffer}, it is
   * safe to touch even after the close.
   */
  public static MemorySegment view(HostBuffer buffer) {
    ByteBuffer start = buffer.region.slice(0, Math.min(1, buffer.size())).view();
    return (MemorySegment) SegmentViews.extend(start, buffer.size());
  }

  /** Returns a library's symbols in the form that a {@code Linker} and jextract's bindings take. */
  public static SymbolLookup lookup(SharedLibrary library) {
    return name -> {
      OptionalLong address = name.indexOf('\0') < 0 ? library.find(name) : OptionalLong.empty();
      return address.isPresent()
          ? Optional.of(MemorySegment.ofAddress(address.getAsLong()))
          : Optional.empty();
    };
  }
}
