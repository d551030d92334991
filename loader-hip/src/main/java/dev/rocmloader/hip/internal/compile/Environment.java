package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What affects every compile of this process: the compiler's files, and its variables. */
final class Environment {
  static final Options APPENDED = Options.ofVariables(System.getenv());

  private static final Pattern VARIABLES =
      Pattern.compile(
          "(HIPRTC|AMD_COMGR|AMD_OCL|NVRTC|__NV|CCC)_.*|(ROCM|HIP|LLVM|DEVICE_LIB)_PATH"
              + "|C(_INCLUDE_|PLUS_INCLUDE_)?PATH|GPU_ENABLE_WGP_MODE|HIP_DEVICE_LIB_PATH");

  /** Some distributions link comgr against a shared LLVM, which they upgrade on its own. */
  private static final Pattern SHARED_LLVM = Pattern.compile("lib(LLVM|clang-cpp|lld).*");

  /**
   * Taken once, so that it describes the compiler that is loaded even after an upgrade. The key is
   * no record, as the JDK would cache our classes for its hash, and so keep their loader.
   */
  private static final Map<Map<Role, Path>, List<String>> COMPILERS = new ConcurrentHashMap<>();

  private Environment() {}

  /** The compiler's libraries by path, size and date, its variables, and what is preloaded. */
  static List<String> describe(Installation installation) {
    List<String> facts =
        new ArrayList<>(
            COMPILERS.computeIfAbsent(installation.libraries(), unused -> facts(installation)));
    facts.add(String.valueOf(Setting.PRELOAD.value()));
    return facts;
  }

  private static List<String> facts(Installation installation) {
    List<String> facts = new ArrayList<>();
    installation.libraries().values().forEach(library -> facts.add(stamp(library.toFile())));
    File[] llvm =
        installation.folder().toFile().listFiles((in, name) -> SHARED_LLVM.matcher(name).matches());
    if (llvm != null) {
      Stream.of(llvm).sorted().forEach(library -> facts.add(stamp(library)));
    }
    new TreeMap<>(System.getenv())
        .forEach(
            (name, value) -> {
              if (VARIABLES.matcher(name).matches()) {
                facts.add(name + '=' + value);
              }
            });
    return facts;
  }

  /** Where a header that is added could hide one of the system's, or answer a __has_include. */
  static List<String> headerFolders(Installation installation) {
    List<String> folders = new ArrayList<>(List.of(".", "/usr/include", "/usr/local/include"));
    InstalledHeaders.candidates(installation).forEach(folder -> folders.add(folder.toString()));
    folders.addAll(variableFolders());
    return folders;
  }

  /** The folders that variables add to every search. */
  static List<String> variableFolders() {
    List<String> folders = new ArrayList<>();
    for (String name : List.of("CPATH", "CPLUS_INCLUDE_PATH")) {
      folders.addAll(List.of(System.getenv().getOrDefault(name, "").split(File.pathSeparator, -1)));
    }
    APPENDED.folders.forEach(folder -> folders.add(folder.toString()));
    folders.removeIf(String::isEmpty);
    return folders;
  }

  private static String stamp(File file) {
    return file.getAbsolutePath() + ' ' + file.length() + ' ' + file.lastModified();
  }
}
