package dev.rocmloader.emulator.internal.guest;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.core.internal.shim.StoredImages;
import dev.rocmloader.emulator.internal.driver.Emulator;
import java.util.Objects;

/** The emulator in a program that has loaded ROCm itself, on a preloaded simulator. */
public final class Guest {
  private Guest() {}

  public static void start() {
    // A fault on one line, as the command prints its errors.
    System.getProperties()
        .putIfAbsent("java.util.logging.SimpleFormatter.format", "rocm-loader: %5$s%n");
    StoredImages images = new StoredImages(false);
    Shim shim = new Shim(LocalProcess.get(), images);
    images.keep();
    Emulator.start(
        Library.open(shim, "librocm-simulator.so"),
        Objects.requireNonNull(Setting.EMULATE.value()));
  }
}
