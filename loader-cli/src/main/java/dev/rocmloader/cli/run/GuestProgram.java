package dev.rocmloader.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.PrivateFolder;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.simulator.internal.KfdSimulator;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Replaces this JVM by run/run.c, which runs a program with the simulator and a guest preloaded.
 */
public final class GuestProgram {
  private static final String DEFAULT_MACHINE = "gfx942";

  private GuestProgram() {}

  /** Returns only by throwing. The program's words are the last so many of this process's. */
  public static void become(int words, boolean verbose, boolean counts) throws IOException {
    if (Machine.simulation() == null) {
      NativeRuntime.configure(Map.of(Setting.EMULATE, DEFAULT_MACHINE));
    }
    Setting simulation = Objects.requireNonNull(Machine.simulation());
    String spec = Objects.requireNonNull(simulation.value());
    Machine.checkSpec(simulation, spec);
    NativeRuntime.installation(); // The emulator needs its disassembler.
    try (PrivateFolder folder = PrivateFolder.create()) {
      if (folder.path().toString().matches("(?s).*[ :].*")) {
        throw new IllegalArgumentException(
            "LD_PRELOAD cannot name a file in %s. Choose a folder without spaces and colons in the setting tmpdir."
                .formatted(folder.path().getParent()));
      }
      List<String> preloads =
          new ArrayList<>(Stream.ofNullable(System.getenv("LD_PRELOAD")).toList());
      preloads.add(unpack(folder, "librocm-simulator.so"));
      if (simulation == Setting.EMULATE) {
        preloads.add(unpack(folder, "librocm-guest.so"));
      }
      String supervisor = unpack(folder, "rocm-run");
      List<byte[]> command = new ArrayList<>();
      Stream.of(supervisor, folder.path().toString(), String.join(":", preloads))
          .forEach(word -> command.add(word.getBytes(UTF_8)));
      command.addAll(lastWords(words));
      ExecApi libc = ExecApi.BINDER.bind(LocalProcess.get()).functions();
      variables(folder, spec).forEach((name, value) -> libc.setenv(name, value, 1));
      if (verbose) {
        libc.setenv("ROCM_GUEST_VERBOSE", "1", 1);
      }
      if (counts) {
        libc.setenv("ROCM_GUEST_COUNTS", "1", 1);
      }
      closeOwnFilesOnExec(libc);
      long[] texts =
          command.stream()
              .mapToLong(word -> libc.strdup(Arrays.copyOf(word, word.length + 1)))
              .toArray();
      libc.execv(supervisor, Arrays.copyOf(texts, texts.length + 1));
      throw new UnavailableException(
          "Cannot run " + supervisor + ". To fix that, " + PrivateFolder.ADVICE);
    }
  }

  private static String unpack(PrivateFolder folder, String name) {
    return folder.write(name, KfdSimulator.nativeFile(name)).toString();
  }

  private static Map<String, String> variables(PrivateFolder folder, String spec)
      throws IOException {
    Map<String, String> variables =
        new LinkedHashMap<>(
            new KfdSimulator().environment(KfdSimulator.createMachine(spec, folder.path())));
    // A child that is a JVM with rocm-loader gets the same machine by these.
    Setting.snapshot()
        .forEach((setting, value) -> variables.put("ROCM_LOADER_" + setting.name(), value));
    variables.put("ROCM_LOADER_TMPDIR", folder.path().toString());
    variables.put("ROCM_SIMULATOR_FAULTS", folder.path().resolve("faults").toString());
    variables.put(
        "ROCM_GUEST_JVM",
        Path.of(System.getProperty("java.home"), "lib/server/libjvm.so").toString());
    variables.put(
        "ROCM_GUEST_CLASS_PATH",
        Stream.of(classPath())
            .map(File::new)
            .map(File::getAbsolutePath)
            .collect(Collectors.joining(File.pathSeparator)));
    try (InputStream in =
        Objects.requireNonNull(GuestStart.class.getResourceAsStream("GuestStart.class"))) {
      variables.put(
          "ROCM_GUEST_CLASS", folder.write("GuestStart.class", in.readAllBytes()).toString());
    }
    return variables;
  }

  private static String[] classPath() {
    String entries =
        System.getProperty("jdk.module.path", System.getProperty("java.class.path", ""));
    return entries.split(File.pathSeparator, -1);
  }

  /** As bytes, since Java loses those that the locale's encoding lacks. */
  private static List<byte[]> lastWords(int count) throws IOException {
    List<String> all =
        List.of(Files.readString(Path.of("/proc/self/cmdline"), ISO_8859_1).split("\0", -1));
    return all.subList(all.size() - 1 - count, all.size() - 1).stream()
        .map(word -> word.getBytes(ISO_8859_1))
        .toList();
  }

  /** The descriptors that this process inherited pass through, but not the JDK's or the jars'. */
  private static void closeOwnFilesOnExec(ExecApi libc) throws IOException {
    List<Path> own =
        new ArrayList<>(List.of(Path.of(System.getProperty("java.home")).toRealPath()));
    own.addAll(List.of(Path.of("/dev/random"), Path.of("/dev/urandom")));
    for (String entry : classPath()) {
      own.add(new File(entry).getCanonicalFile().toPath());
    }
    for (File descriptor : Objects.requireNonNull(new File("/proc/self/fd").listFiles())) {
      Path file = descriptor.getCanonicalFile().toPath();
      int number = Integer.parseInt(descriptor.getName());
      if (number > 2 && own.stream().anyMatch(file::startsWith)) {
        libc.fcntl(number, ExecApi.F_SETFD, ExecApi.FD_CLOEXEC);
      }
    }
  }
}
