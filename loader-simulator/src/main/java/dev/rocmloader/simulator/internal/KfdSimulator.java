package dev.rocmloader.simulator.internal;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.runtime.SimulatedDriver;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** What loader-core finds when the setting {@code simulate} is given. */
public final class KfdSimulator implements SimulatedDriver {
  private static final String PREFIX = "rocm-simulator-";

  /** For the service loader. */
  public KfdSimulator() {}

  @Override
  public void check(String spec) {
    MachineSpec.parse(spec);
  }

  @Override
  public Path createMachine(String spec) {
    List<SimulatedGpu> gpus = MachineSpec.parse(spec);
    if (!Host.platformFolder().startsWith("linux-")) {
      throw unsupported();
    }
    Path chosen = Setting.TMPDIR.path();
    return createMachine(
        gpus, chosen != null ? chosen : Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** The same, below a given folder. */
  public static Path createMachine(String spec, Path parent) {
    return createMachine(MachineSpec.parse(spec), parent);
  }

  private static Path createMachine(List<SimulatedGpu> gpus, Path parent) {
    try {
      Path root = createPrivateFolder(parent.toAbsolutePath());
      // A shutdown hook of our own would keep this class loader alive.
      root.toFile().deleteOnExit();
      MachineFolder.write(root, gpus);
      return root;
    } catch (IOException e) {
      throw new UnavailableException(
          ("Cannot write the simulated machine's files in %s (%s). Set rocm.loader.tmpdir to a"
                  + " folder that can be written.")
              .formatted(parent, e),
          e);
    }
  }

  /** As Files.createTempDirectory, without the 40 ms that SecureRandom takes to start. */
  private static Path createPrivateFolder(Path parent) throws IOException {
    byte[] random;
    try (InputStream in = new FileInputStream("/dev/urandom")) {
      random = in.readNBytes(12);
    }
    return Files.createDirectory(
        parent.resolve(PREFIX + HexFormat.of().formatHex(random)),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  @Override
  public byte[] library() {
    return nativeFile("librocm-simulator.so");
  }

  /** One of those that build.sh makes. */
  public static byte[] nativeFile(String file) {
    String name = "/dev/rocmloader/simulator/" + Host.platformFolder() + "/" + file;
    try (InputStream in = KfdSimulator.class.getResourceAsStream(name)) {
      if (in == null) {
        throw unsupported();
      }
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UnavailableException("Cannot read " + name + " from its jar: " + e, e);
    }
  }

  @Override
  public Map<String, String> environment(Path sysroot) {
    return Map.of("ROCM_SIMULATOR_ROOT", sysroot.toString());
  }

  private static UnavailableException unsupported() {
    return new UnavailableException(
        "This loader-simulator has no driver for "
            + Host.platformFolder()
            + ". It runs on Linux; build it there from source, or unset simulate.");
  }
}
