package dev.rocmloader.emulator.internal.driver;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import java.lang.invoke.MethodHandles;

/** comgr's functions for source lines. {@link Binder} explains the declarations. */
@CheckStatus
public interface SymbolizerApi {
  Binder<SymbolizerApi> BINDER = Binder.of(MethodHandles.lookup(), SymbolizerApi.class);

  int AMD_COMGR_DATA_KIND_EXECUTABLE = 8;

  void amd_comgr_create_data(int kind, long[] data);

  void amd_comgr_set_data(long data, long size, byte[] bytes);

  void amd_comgr_release_data(long data);

  void amd_comgr_create_symbolizer_info(long data, @Pointer long print, long[] symbolizer);

  void amd_comgr_symbolize(long symbolizer, long address, boolean isCode, byte[] text);

  void amd_comgr_destroy_symbolizer_info(long symbolizer);
}
