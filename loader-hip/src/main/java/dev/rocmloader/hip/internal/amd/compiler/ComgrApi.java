package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.NoStatus;
import java.lang.invoke.MethodHandles;

/** comgr's C functions. {@link Binder} explains the declarations. */
@CheckStatus
public interface ComgrApi {
  Binder<ComgrApi> BINDER = Binder.of(MethodHandles.lookup(), ComgrApi.class);

  @NoStatus
  void amd_comgr_get_version(long[] major, long[] minor);

  int amd_comgr_get_isa_metadata(String isa, long[] metadata);

  void amd_comgr_destroy_metadata(long metadata);
}
