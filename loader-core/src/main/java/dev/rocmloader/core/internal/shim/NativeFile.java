package dev.rocmloader.core.internal.shim;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.binding.Binding;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.host.Log;
import dev.rocmloader.core.internal.host.PrivateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A native image where ld.so can read it: in memory if the kernel allows, so that no folder is
 * involved, and otherwise in a new private folder.
 */
public final class NativeFile implements AutoCloseable {
  private static final int MFD_CLOEXEC = 1;
  private static final int MFD_EXEC = 0x10;
  private static final int O_RDONLY_CLOEXEC = 0x80000;
  private static final int PROT_READ_EXEC = 5;
  private static final int MAP_PRIVATE = 2;
  private static final int PR_GET_DUMPABLE = 3;

  /** Not bound by the class's initializer, which would hide why JNA cannot load. */
  private static volatile @Nullable Binding<LinuxApi> bound;

  private final String path;
  private final int descriptor;
  private final @Nullable PrivateFolder onDisk;

  private NativeFile(String path, int descriptor, @Nullable PrivateFolder onDisk) {
    this.path = path;
    this.descriptor = descriptor;
    this.onDisk = onDisk;
  }

  public static NativeFile of(String name, byte[] image, boolean forChild) {
    // A child may open our descriptors only while this process is dumpable.
    boolean reachable = !forChild || linux().prctl(PR_GET_DUMPABLE) == 1;
    NativeFile file = reachable && binding().has("memfd_create") ? inMemory(name, image) : null;
    return file != null ? file : onDisk(name, image);
  }

  public String path() {
    return path;
  }

  /**
   * Removes what is on disk, once it is loaded. A descriptor stays open: ld.so knows libraries by
   * path, and would give ours to whoever next loads from the same number.
   */
  void unlink() {
    if (onDisk != null) {
      onDisk.close();
    }
  }

  @Override
  public void close() {
    unlink();
    if (descriptor >= 0) {
      linux().close(descriptor);
    }
  }

  private static @Nullable NativeFile inMemory(String name, byte[] image) {
    int descriptor = linux().memfd_create(name, MFD_CLOEXEC | MFD_EXEC);
    if (descriptor < 0) { // Kernels before 6.3 refuse MFD_EXEC, and imply it.
      descriptor = linux().memfd_create(name, MFD_CLOEXEC);
    }
    if (descriptor < 0) {
      return null;
    }
    try {
      // Our number as /proc knows it, which a child can use too. The dot keeps the path apart from
      // those of other loaders, whose closed descriptors ld.so still remembers.
      Path self = Files.readSymbolicLink(Path.of("/proc/self"));
      String path = "/proc/" + self + "/./fd/" + descriptor;
      // Through the descriptor: a second one, caught by another thread's fork, would block exec.
      if (linux().write(descriptor, image, image.length) == image.length && isExecutable(path)) {
        return new NativeFile(path, descriptor, null);
      }
    } catch (IOException e) {
      Log.debug("Cannot load " + name + " from memory", e);
    }
    linux().close(descriptor);
    return null;
  }

  private static NativeFile onDisk(String name, byte[] image) {
    try {
      PrivateFolder folder = PrivateFolder.create();
      return new NativeFile(folder.write(name, image).toString(), -1, folder);
    } catch (UnavailableException e) {
      throw new UnavailableException(
          "Cannot load %s from memory, which takes memfd_create and /proc. %s"
              .formatted(name, e.getMessage()),
          e);
    }
  }

  private static boolean isExecutable(String path) {
    int descriptor = linux().open(path, O_RDONLY_CLOEXEC);
    if (descriptor < 0) {
      return false;
    }
    long mapping = linux().mmap(0, 1, PROT_READ_EXEC, MAP_PRIVATE, descriptor, 0);
    linux().close(descriptor);
    return mapping != -1 && linux().munmap(mapping, 1) == 0;
  }

  private static LinuxApi linux() {
    return binding().functions();
  }

  private static Binding<LinuxApi> binding() {
    Binding<LinuxApi> known = bound;
    if (known == null) {
      known = LinuxApi.BINDER.bind(LocalProcess.get());
      bound = known;
    }
    return known;
  }
}
