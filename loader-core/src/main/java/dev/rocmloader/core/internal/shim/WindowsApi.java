package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import java.lang.invoke.MethodHandles;

/** The loader's functions in kernel32.dll. The byte arrays are text in UTF-16. */
interface WindowsApi {
  Binder<WindowsApi> BINDER = Binder.of(MethodHandles.lookup(), WindowsApi.class);

  @Pointer
  long GetModuleHandleW(byte[] name);

  @Pointer
  long LoadLibraryExW(byte[] path, @Pointer long reserved, int flags);

  @Pointer
  long GetProcAddress(@Pointer long module, String name);
}
