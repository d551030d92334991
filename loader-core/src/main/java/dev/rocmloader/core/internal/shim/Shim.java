package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.ffi.Symbols;
import dev.rocmloader.core.internal.host.Host;

/** A process's one shim: found if any class loader has loaded it, and otherwise loaded. */
public final class Shim {
  static final String VERSION_FUNCTION = "rocm_loader_version";

  /** The oldest version of the C interface that has all that these classes need. */
  private static final int VERSION = 3;

  public final StoredImages images;
  private final NativeProcess process;
  private final Binding<ShimApi> binding;

  public Shim(NativeProcess process, StoredImages images) {
    this.images = images;
    this.process = process;
    Symbols library = Host.WINDOWS ? WindowsShim.in(process) : LinuxShim.in(process, images);
    // Ahead of the binding, which would only say that some function is missing.
    int version = (int) process.call(library.require(VERSION_FUNCTION));
    if (version < VERSION) {
      throw new UnavailableException(
          ("An older rocm-loader in this process loaded version %s of the native shim; this one"
                  + " needs version %s. Upgrade the older copy, or let the newer one load first.")
              .formatted(version, VERSION));
    }
    if (process instanceof LocalProcess local) {
      local.attach(library);
    }
    binding = ShimApi.BINDER.bind(library);
  }

  public NativeProcess process() {
    return process;
  }

  public ShimApi functions() {
    return binding.functions();
  }

  /** The address of one of {@link ShimApi}'s callbacks, for native code to call. */
  public long callback(String name) {
    return binding.address(name);
  }
}
