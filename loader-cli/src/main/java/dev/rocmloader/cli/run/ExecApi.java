package dev.rocmloader.cli.run;

import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.Pointer;
import java.lang.invoke.MethodHandles;

/** The C library's functions with which a JVM becomes another program. */
public interface ExecApi {
  Binder<ExecApi> BINDER = Binder.of(MethodHandles.lookup(), ExecApi.class);

  int F_SETFD = 2;
  int FD_CLOEXEC = 1;

  int setenv(String name, String value, int overwrite);

  int fcntl(int descriptor, int command, int flags);

  @Pointer
  long strdup(byte[] text);

  int execv(String path, long[] words);
}
