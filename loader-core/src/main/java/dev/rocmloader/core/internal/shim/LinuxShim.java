package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.host.Host;

/** Finds or loads the shim on Linux, with glibc or musl. */
record LinuxShim(NativeProcess process, LinuxApi loader, long handle) implements Symbols {
  private static final String FILE = "librocm-loader-shim.so";
  private static final int RTLD_NOW = 2;
  private static final int RTLD_NOLOAD = 4;
  private static final int RTLD_GLOBAL = 0x100;

  static Symbols in(NativeProcess process, StoredImages images) {
    LinuxApi loader = LinuxApi.BINDER.bind(process).functions();
    return new LinuxShim(process, loader, findOrLoad(images, loader));
  }

  private static long findOrLoad(StoredImages images, LinuxApi loader) {
    long found = loader.dlopen(FILE, RTLD_NOW | RTLD_NOLOAD);
    if (found != 0) {
      return found;
    }
    // musl does not know libraries by SONAME, so there the shim is found in the global scope.
    long global = loader.dlopen(null, RTLD_NOW);
    if (loader.dlsym(global, Shim.VERSION_FUNCTION) != 0) {
      return global;
    }
    String path = images.store(FILE, Host.nativeImage(FILE));
    long loaded = loader.dlopen(path, RTLD_NOW);
    if (loaded == 0) {
      // Any call into the loader frees the text of an error, so the failure is repeated last.
      Cell reason = new Cell(ShimApi.TEXT);
      loader.dlopen(path, RTLD_NOW);
      long text = loader.dlerror();
      if (text != 0) {
        loader.strncpy(reason, text, ShimApi.TEXT - 1);
      }
      throw new UnavailableException("The native shim did not load: " + reason.asText());
    }
    if (loader.dlopen(FILE, RTLD_NOW | RTLD_NOLOAD) == 0) {
      loader.dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    }
    return loaded;
  }

  @Override
  public long function(String name) {
    return loader.dlsym(handle, name);
  }

  @Override
  public String where() {
    return "The loaded native shim";
  }
}
