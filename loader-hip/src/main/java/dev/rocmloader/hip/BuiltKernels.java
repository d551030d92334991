package dev.rocmloader.hip;

import dev.rocmloader.core.internal.classes.UserTypes;
import dev.rocmloader.hip.internal.compile.BundledSource;
import dev.rocmloader.hip.internal.compile.Input;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Loads on one device what {@code rocm-loader generate} put beside an interface. */
final class BuiltKernels {
  /** A class's value may be computed twice, so the loading is done under the value's lock. */
  private static final class Slot {
    final Lock lock = new ReentrantLock();
    volatile @Nullable Object bound;
  }

  private final Device device;
  private final ClassValue<Slot> slots =
      new ClassValue<>() {
        @Override
        protected Slot computeValue(Class<?> type) {
          return new Slot();
        }
      };

  BuiltKernels(Device device) {
    this.device = device;
  }

  <T> T shared(Class<T> type) {
    Slot slot = slots.get(type);
    Object bound = slot.bound;
    if (bound == null) {
      slot.lock.lock();
      try {
        bound = slot.bound;
        if (bound == null) {
          bound = bind(type);
          slot.bound = bound;
        }
      } finally {
        slot.lock.unlock();
      }
    }
    return type.cast(bound);
  }

  private Object bind(Class<?> type) {
    GpuModule module = load(type);
    try {
      return module.bind(type);
    } catch (RuntimeException e) {
      module.close();
      throw e;
    }
  }

  GpuModule load(Class<?> type) {
    try {
      byte[] code = UserTypes.resource(type, ".hipfb");
      if (code == null) {
        throw new IllegalArgumentException(
            ("There is no resource %s.hipfb. loader-maven-plugin and 'rocm-loader generate' make"
                    + " it together with the interface, and both must be in the jar.")
                .formatted(type.getName().replace('.', '/')));
      }
      List<TargetId> targets;
      try (GpuBinary binary = GpuBinary.of(code)) {
        targets = binary.images().stream().map(Image::target).toList();
      }
      boolean listed = targets.stream().anyMatch(target -> target.runsOn(device.target()));
      return listed ? device.load(code) : device.load(compile(type, targets));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot read a resource of " + type.getName() + ": " + e.getMessage(), e);
    }
  }

  private CompiledCode compile(Class<?> type, List<TargetId> targets) throws IOException {
    byte[] archive = UserTypes.resource(type, ".source.zip");
    if (archive == null) {
      throw new IllegalArgumentException(
          ("%s was built for %s, and not for %s. Add that to its targets, or build it with"
                  + " bundleSource or --bundle-source.")
              .formatted(type.getName(), targets, device.target()));
    }
    BundledSource source = BundledSource.read(archive);
    Compilation compilation = new Compilation(Input.source(type.getName(), source.text(), null));
    source.headers().forEach(compilation::header);
    source.nameExpressions().forEach(compilation::nameExpression);
    return compilation.options(source.options()).target(device.target()).compile();
  }
}
