package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.target.Container;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.loading.LoadableCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The images of a library's source files as one module. Each is loaded when it is first needed. */
final class LibraryModule<K> implements LoadedModule<K> {
  private final GpuBinary binary;
  private final TargetId device;
  private final Function<byte[], LoadedModule<K>> loader;
  private final List<Image> images = new ArrayList<>();
  private final Map<String, List<Image>> kernels = new LinkedHashMap<>();

  /**
   * Guards the fields below. A load is slow, and a monitor would pin a virtual thread's carrier.
   */
  private final ReentrantLock lock = new ReentrantLock();

  private final Map<Image, LoadedModule<K>> loaded = new HashMap<>();

  /** The images that define each variable. Cubins are not read, so they may define any. */
  private @Nullable Map<String, List<Image>> variables;

  LibraryModule(GpuBinary binary, TargetId device, Function<byte[], LoadedModule<K>> loader) {
    this.device = device;
    this.binary = binary;
    this.loader = loader;
  }

  /** Adds an image, before the module is shared. */
  void add(Image image) {
    images.add(image);
    List<String> names =
        isCubin(image)
            ? load(image).kernelNames()
            : image.kernels().stream().map(KernelInfo::name).toList();
    names.forEach(name -> kernels.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(image));
  }

  @Override
  public long handle() {
    throw new IllegalStateException(
        ("%s has %s images for this device, and so no one handle. Take a kernel's handle, or load"
                + " the bytes of one image of GpuBinary.selectAll.")
            .formatted(binary, images.size()));
  }

  @Override
  public List<String> kernelNames() {
    return List.copyOf(kernels.keySet());
  }

  @Override
  public @Nullable K kernel(String symbol) {
    List<Image> owners = mostSpecific(kernels.getOrDefault(symbol, List.of()));
    if (owners.isEmpty()) {
      return null;
    }
    // C++ requires all definitions of a template's instance to agree. Others may differ.
    if (owners.size() > 1 && !KernelNames.isSharedByItsDefiners(symbol)) {
      throw ambiguous("kernel", symbol, owners);
    }
    return locked(() -> load(owners.get(0))).kernel(symbol);
  }

  @Override
  public @Nullable Variable variable(String symbol) {
    return locked(
        () -> {
          List<Image> all = new ArrayList<>(variables().getOrDefault(symbol, List.of()));
          for (Image image : images) {
            if (isCubin(image) && load(image).variable(symbol) != null) {
              all.add(image);
            }
          }
          List<Image> owners = mostSpecific(all);
          if (owners.size() > 1) {
            throw ambiguous("variable", symbol, owners);
          }
          return owners.isEmpty() ? null : load(owners.get(0)).variable(symbol);
        });
  }

  @Override
  public void unload() {
    lock.lock();
    try (binary) {
      loaded.values().forEach(LoadedModule::unload);
    } finally {
      loaded.clear();
      lock.unlock();
    }
  }

  /** An archive may hold the same code for a chip and for its family, as bare code objects. */
  private List<Image> mostSpecific(List<Image> owners) {
    if (owners.size() < 2
        || owners.stream().anyMatch(image -> image.container() != Container.NONE)) {
      return owners;
    }
    TargetId best = binary.select(device).target();
    List<Image> fewer = owners.stream().filter(image -> image.target().equals(best)).toList();
    return fewer.isEmpty() ? owners : fewer;
  }

  private Map<String, List<Image>> variables() {
    if (variables == null) {
      Map<String, List<Image>> all = new HashMap<>();
      for (Image image : images) {
        if (!isCubin(image)) {
          for (String name : new LoadableCode(image.bytes(), true).exports().variables()) {
            all.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(image);
          }
        }
      }
      variables = all;
    }
    return variables;
  }

  private boolean isCubin(Image image) {
    return image.format() == Image.Format.CUBIN;
  }

  private LoadedModule<K> load(Image image) {
    return loaded.computeIfAbsent(image, unused -> loader.apply(image.bytes()));
  }

  private <T extends @Nullable Object> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  private IllegalArgumentException ambiguous(String kind, String symbol, List<Image> owners) {
    return new IllegalArgumentException(
        ("The %s \"%s\" is defined by %s source files, the first in %s and the second in %s. Load"
                + " the bytes of the one that you mean, from GpuBinary.images.")
            .formatted(kind, symbol, owners.size(), owners.get(0), owners.get(1)));
  }
}
