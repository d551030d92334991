package dev.rocmloader.hip.internal.amd;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.PrivateFolder;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.EnvironmentApi;
import dev.rocmloader.hip.Finding.Kind;
import dev.rocmloader.hip.internal.checkup.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The folder through which HIP compiles its own kernels, in this process, on a device's first use.
 * If that fails, HIP 7 crashes and older ones say that memory is short. A full disk ends any.
 */
final class TempFolder {
  /** In the order that LLVM reads them. */
  private static final List<String> VARIABLES = List.of("TMPDIR", "TMP", "TEMP", "TEMPDIR");

  /** ROCm 6.3 writes 6.3 MiB in all. */
  private static final int NEEDED_MIB = 8;

  private TempFolder() {}

  /** Gives the namespace another folder if its own will not do, or else throws. */
  static void ensure(NativeRuntime runtime) {
    if (Host.WINDOWS) {
      return;
    }
    EnvironmentApi variables =
        EnvironmentApi.BINDER.bind(runtime.library(Role.RUNTIME)).functions();
    Fault fault = fault(variables::getenv);
    if (fault == null) {
      return;
    }
    // Elsewhere the variables are the host's, and not ours to change.
    String other = runtime.loadRecord().isolation() == Isolation.NAMESPACE ? substitute() : null;
    if (other == null || variables.setenv("TMPDIR", other, 1) != 0) {
      throw new UnavailableException(fault.toString());
    }
    Log.warn(fault.problem() + " It uses " + other + " instead. " + fault.remedy());
  }

  /** What is wrong with the folder that these variables name, if anything. */
  static @Nullable Fault fault(Function<String, @Nullable String> variables) {
    String folder = "/tmp";
    String origin = "";
    for (String name : VARIABLES) {
      String value = variables.apply(name);
      if (value != null) {
        folder = value;
        origin = " (" + name + ")";
        break;
      }
    }
    String reason;
    try {
      reason = Host.WINDOWS ? null : whyUnusable(Path.of(folder));
    } catch (InvalidPathException e) {
      return null; // Java cannot spell it in this locale, which does not hinder ROCm.
    }
    return reason == null
        ? null
        : new Fault(
            Kind.TEMP_FOLDER,
            "ROCm cannot write its temporary files in " + folder + origin + ": " + reason + ".",
            "Point TMPDIR at a writable folder with " + NEEDED_MIB + " MiB free.");
  }

  private static @Nullable String substitute() {
    List<String> folders = new ArrayList<>(PrivateFolder.usualParents());
    Path chosen = Setting.TMPDIR.path();
    if (chosen != null) {
      folders.add(0, chosen.toString());
    }
    for (String folder : folders) {
      try {
        if (!folder.isEmpty() && whyUnusable(Path.of(folder)) == null) {
          return Path.of(folder).toAbsolutePath().toString();
        }
      } catch (InvalidPathException e) {
        Log.debug("Cannot use " + folder, e);
      }
    }
    return null;
  }

  /** Writes a file and removes it. Only that shows a quota. */
  static void tryWriting(Path folder, int mebibytes) throws IOException {
    // Not createTempFile, whose secure random numbers are slow to start in a fresh JVM.
    Path trial = folder.resolve(PrivateFolder.PREFIX + new Random().nextLong());
    try (OutputStream out = Files.newOutputStream(trial, CREATE_NEW, DELETE_ON_CLOSE)) {
      byte[] mebibyte = new byte[1 << 20];
      for (int i = 0; i < mebibytes; i++) {
        out.write(mebibyte);
      }
    }
  }

  private static @Nullable String whyUnusable(Path folder) {
    try {
      tryWriting(folder, NEEDED_MIB);
      return null;
    } catch (NoSuchFileException e) {
      return "there is no such folder";
    } catch (AccessDeniedException e) {
      return "permission is denied";
    } catch (IOException e) {
      return String.valueOf(
          e instanceof FileSystemException named ? named.getReason() : e.getMessage());
    }
  }
}
