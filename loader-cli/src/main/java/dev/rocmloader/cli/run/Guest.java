package dev.rocmloader.cli.run;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.core.internal.shim.StoredImages;
import dev.rocmloader.emulator.internal.dispatch.Packet;
import dev.rocmloader.emulator.internal.driver.Counting;
import dev.rocmloader.emulator.internal.driver.EmulatorService;
import java.util.Objects;

/** The emulator in a program that has loaded ROCm itself, on a preloaded simulator. */
public final class Guest implements EmulatorService.Listener {
  private final boolean verbose = System.getenv("ROCM_GUEST_VERBOSE") != null;

  private Guest() {}

  public static void start() {
    StoredImages images = new StoredImages(false);
    Shim shim = new Shim(LocalProcess.get(), images);
    images.keep();
    if (System.getenv("ROCM_GUEST_COUNTS") != null) {
      // It lasts as long as the program.
      Counting.start(Counting.ANYWHERE, 0, launch -> System.err.println(launch.table()));
    }
    EmulatorService.start(
        Library.open(shim, "librocm-simulator.so"),
        Objects.requireNonNull(Setting.EMULATE.value()),
        new Guest());
  }

  @Override
  public void failed(String fault) {
    System.err.println("rocm-loader: " + fault);
  }

  @Override
  public void starts(Packet packet) {
    if (verbose) {
      System.err.println(
          "rocm-loader: Running %s with %s threads in blocks of %s."
              .formatted(packet.kernel(), packet.threads(), packet.block()));
    }
  }
}
