package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.internal.binding.Binder;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** The variables as a library's own C library has them, which in a namespace are a copy. */
public interface EnvironmentApi {
  Binder<EnvironmentApi> BINDER = Binder.of(MethodHandles.lookup(), EnvironmentApi.class);

  @Nullable String getenv(String name);

  int setenv(String name, String value, int overwrite);
}
