package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The loader and system calls of the host's C library, for what comes before the shim. */
public interface LinuxApi {
  Binder<LinuxApi> BINDER = Binder.of(MethodHandles.lookup(), LinuxApi.class);

  @Pointer
  long dlopen(@Nullable String file, int flags);

  @Pointer
  long dlsym(@Pointer long library, String name);

  @Pointer
  long dlerror();

  @Pointer
  long strncpy(Cell target, @Pointer long source, long size);

  int prctl(int option);

  @MayBeMissing
  int memfd_create(String name, int flags);

  int open(String path, int flags);

  long write(int descriptor, byte[] bytes, long size);

  int close(int descriptor);

  @Pointer
  long mmap(@Pointer long at, long size, int access, int flags, int descriptor, long offset);

  int munmap(@Pointer long at, long size);
}
