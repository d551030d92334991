package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.launch.LoadedModule.Variable;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.NvidiaCode;
import dev.rocmloader.target.internal.loading.SavedNames;
import dev.rocmloader.target.internal.types.MangledName;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a binary holds for a device: one image, which is loaded, or a library's several.
 *
 * @param loweredNames the symbol for each name expression that was saved with the code
 */
public record OpenedCode<K>(LoadedModule<K> module, Map<String, String> loweredNames) {
  private static final long LARGEST_ARRAY = Integer.MAX_VALUE - 16;

  public static <K> OpenedCode<K> of(
      TargetId device, Function<byte[], LoadedModule<K>> loader, byte[] binary) {
    if (NvidiaCode.isFatbin(binary) || NvidiaCode.isPtx(binary)) {
      Map<String, String> names = SavedNames.read(binary);
      return new OpenedCode<>(loader.apply(binary), names);
    }
    try (GpuBinary parsed = GpuBinary.of(binary)) {
      List<Image> images = parsed.selectAll(device);
      if (images.size() == 1) {
        Map<String, String> names = images.get(0).loweredNames();
        return new OpenedCode<>(loader.apply(binary), names);
      }
    }
    // A library is read later, when the caller may have changed the array.
    return of(device, loader, GpuBinary.of(binary.clone()));
  }

  public static <K> OpenedCode<K> of(
      TargetId device, Function<byte[], LoadedModule<K>> loader, Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return of(device, loader, Files.readAllBytes(file)); // A pipe can be read only once.
    }
    byte[] head;
    try (InputStream in = Files.newInputStream(file)) {
      head = in.readNBytes(NvidiaCode.HEAD_BYTES);
    }
    if (head.length == NvidiaCode.HEAD_BYTES
        && (NvidiaCode.isFatbin(head) || NvidiaCode.isPtx(head))) {
      long limit = Math.min(LARGEST_ARRAY, Runtime.getRuntime().maxMemory() / 3);
      if (Files.size(file) > limit) {
        throw new IllegalArgumentException(
            ("%s is larger than %s MiB. A fat binary or PTX may have 2 GiB, and at most a third"
                    + " of Java's heap (-Xmx).")
                .formatted(file, limit >> 20));
      }
      return of(device, loader, Files.readAllBytes(file));
    }
    boolean whole = NvidiaCode.isFatbin(head) || NvidiaCode.isPtx(head);
    return whole ? of(device, loader, head) : of(device, loader, GpuBinary.open(file));
  }

  /** Closes the binary, unless the module needs it. */
  private static <K> OpenedCode<K> of(
      TargetId device, Function<byte[], LoadedModule<K>> loader, GpuBinary binary) {
    boolean kept = false;
    try {
      List<Image> images = binary.selectAll(device);
      if (images.size() == 1) {
        Map<String, String> names = images.get(0).loweredNames();
        return new OpenedCode<>(loader.apply(images.get(0).bytes()), names);
      }
      Map<String, String> names = new HashMap<>();
      LibraryModule<K> library = new LibraryModule<>(binary, device, loader);
      for (Image image : images) {
        library.add(image);
        image.loweredNames().forEach(names::putIfAbsent);
      }
      kept = true;
      return new OpenedCode<>(library, names);
    } finally {
      if (!kept) {
        binary.close();
      }
    }
  }

  /** Finds a kernel by its symbol, its name expression, or else its name in C++. */
  public K kernel(String name) {
    K kernel = module.kernel(loweredNames.getOrDefault(name, name));
    if (kernel != null) {
      return kernel;
    }
    List<String> symbols = module.kernelNames();
    List<String> called = KernelNames.called(name, symbols);
    if (called.size() > 1) {
      throw new IllegalArgumentException(
          "Several kernels are called %s: %s Name one in full, or by its symbol. In an interface, use @Symbol."
              .formatted(name, some(called)));
    }
    kernel = called.isEmpty() ? null : module.kernel(called.get(0));
    if (kernel == null) {
      throw new IllegalArgumentException(
          "The module has no kernel \"%s\". It has %s%s"
              .formatted(name, some(symbols), ifExpression(name)));
    }
    return kernel;
  }

  public Variable variable(String name) {
    Variable found = module.variable(loweredNames.getOrDefault(name, name));
    if (found == null) {
      String why =
          loweredNames.containsKey(name)
              ? " The code does not export its symbol, as when it is static or const. Declare it without."
              : ifExpression(name);
      List<String> all = module.variableNames().stream().sorted().toList();
      throw new IllegalArgumentException(
          "The module has no variable \"%s\".%s%s"
              .formatted(name, all.isEmpty() ? "" : " It has " + some(all), why));
    }
    return found;
  }

  private static String some(List<String> names) {
    return names.stream().limit(20).map(MangledName::readable).toList()
        + (names.size() > 20 ? " and more." : ".");
  }

  private String ifExpression(String name) {
    List<String> known = loweredNames.keySet().stream().sorted().limit(20).toList();
    if (name.matches("[\\w.$]*")) {
      return "";
    }
    return known.isEmpty()
        ? " The code has no name expressions. A file loses them if it is stripped."
        : " A name expression must be spelt as it was for the compile: " + known + '.';
  }
}
