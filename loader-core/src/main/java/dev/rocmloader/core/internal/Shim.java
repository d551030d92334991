package dev.rocmloader.core.internal;

import dev.rocmloader.core.UnavailableException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A process's one shim: found if any class loader has loaded it, and otherwise loaded. */
public final class Shim {
  /** The oldest version of the C interface that has all that these classes call. */
  private static final int VERSION = 1;

  /** The size of a text that the shim fills. */
  static final int TEXT = 4096;

  private static final String SONAME = "librocm-loader-shim.so";
  private static final int RTLD_NOW = 2;
  private static final int RTLD_NOLOAD = 4;
  private static final int RTLD_GLOBAL = 0x100;

  private final NativeProcess process;
  private final long dlsym;
  private final long handle;
  private final Map<ShimFunction, Long> addresses = new ConcurrentHashMap<>();

  Shim(NativeProcess process) {
    this.process = process;
    dlsym = process.loaderFunction("dlsym");
    handle = findOrLoad();
    int version = (int) call(ShimFunction.rocm_loader_version);
    if (version < VERSION) {
      throw new UnavailableException(
          "An older rocm-loader in this process loaded version "
              + version
              + " of the native shim; this one needs version "
              + VERSION
              + ". Upgrade the older copy, or let the newer one load first.");
    }
  }

  private long findOrLoad() {
    long dlopen = process.loaderFunction("dlopen");
    long dlerror = process.loaderFunction("dlerror");
    long found = process.call(dlopen, SONAME, RTLD_NOW | RTLD_NOLOAD);
    if (found != 0) {
      return found;
    }
    // musl does not know libraries by SONAME, so there the shim is found in the global scope.
    long global = process.call(dlopen, 0, RTLD_NOW);
    if (process.call(dlsym, global, ShimFunction.rocm_loader_version.name()) != 0) {
      return global;
    }
    String path = process.store(SONAME, Host.nativeImage(SONAME));
    long loaded = process.call(dlopen, path, RTLD_NOW);
    if (loaded == 0) {
      Cell reason = new Cell(TEXT);
      long text = process.call(dlerror);
      if (text != 0) {
        process.call(process.call(dlsym, global, "strncpy"), reason, text, TEXT - 1);
      }
      throw new UnavailableException("The native shim did not load: " + reason.asText());
    }
    if (process.call(dlopen, SONAME, RTLD_NOW | RTLD_NOLOAD) == 0) {
      process.call(dlopen, path, RTLD_NOW | RTLD_GLOBAL);
    }
    return loaded;
  }

  NativeProcess process() {
    return process;
  }

  public long address(ShimFunction function) {
    Long address = addresses.get(function);
    if (address == null) {
      address = process.call(dlsym, handle, function.name());
      if (address == 0) {
        throw new UnavailableException("The loaded " + SONAME + " lacks " + function + ".");
      }
      addresses.put(function, address);
    }
    return address;
  }

  long call(ShimFunction function, Object... arguments) {
    FunctionTable.checkArguments(function, arguments);
    long result = process.call(address(function), arguments);
    return function.signature().charAt(0) == 'i' ? (int) result : result;
  }
}
