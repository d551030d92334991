package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.discovery.Discovery;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Layout;
import dev.rocmloader.core.internal.discovery.LibraryNames;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.SearchPath;
import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.core.internal.shim.Shim;
import dev.rocmloader.core.internal.shim.StoredImages;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The runtime of one process: this JVM's, or a child's. */
public final class NativeRuntime {
  /**
   * A string literal is one object for all class loaders, so this lock is the whole process's.
   * Every release must spell it alike, and it must not look like a package, which shading renames.
   */
  private static final Object PROCESS_LOCK = "rocm-loader: one runtime per process";

  private static volatile @Nullable NativeRuntime local;

  private final Shim shim;
  private final LoadRecord loaded;

  private NativeRuntime(Shim shim, LoadRecord loaded) {
    this.shim = shim;
    this.loaded = loaded;
  }

  /** This JVM's runtime, loaded if need be. A failure is not remembered. */
  public static NativeRuntime get() {
    return get(null);
  }

  /** The same. During a load the calling thread is idle, so it runs what the caller needs next. */
  public static NativeRuntime get(@Nullable Runnable preparation) {
    NativeRuntime runtime = local;
    if (runtime != null) {
      return runtime;
    }
    ProcessLimits.check();
    return new LocalLoad(preparation).await("rocm-loader-load");
  }

  /** This JVM's runtime, if this copy of the classes has loaded or joined it. */
  public static @Nullable NativeRuntime ifLoaded() {
    return local;
  }

  /** The installation that is loaded, or else the one that a load would pick. Loads nothing. */
  public static Installation installation() {
    NativeRuntime runtime = local;
    return runtime != null
        ? runtime.loaded.installation()
        : Discovery.search(Machine.wantedPlatform()).warned().require();
  }

  public static void configure(Map<Setting, String> changes) {
    synchronized (PROCESS_LOCK) {
      Map<Setting, String> all = Setting.fromCodeWith(changes);
      NativeRuntime runtime = local;
      String conflict = runtime == null ? null : runtime.loaded.conflict(all);
      if (conflict != null) {
        throw new IllegalStateException(conflict);
      }
      Setting.setFromCode(all);
    }
  }

  /** Loads the runtime in a process, or joins the one that it has. */
  static NativeRuntime start(Shim shim) {
    LoadRecord loaded = LoadRecord.read(shim);
    if (loaded == null) {
      loaded = Adoption.attempt(shim);
      if (loaded == null) {
        loaded =
            FirstLoad.prepare(shim, Discovery.search(Machine.wantedPlatform()).warned().require());
      }
      loaded.store(shim);
    }
    String conflict = loaded.conflict(Setting.fromCodeWith(Map.of()));
    if (conflict != null) {
      throw new UnavailableException(conflict);
    }
    return start(shim, loaded);
  }

  static NativeRuntime start(Shim shim, LoadRecord loaded) {
    NativeRuntime runtime = new NativeRuntime(shim, loaded);
    if (loaded.layout().loadsWhole() && loaded.adopted() == 0) {
      runtime.loadWhole();
    }
    if (loaded.layout().handsOver()) {
      shim.functions().rocm_loader_offer_hip(runtime.library(Role.RUNTIME).handle());
    }
    return runtime;
  }

  /** By absolute path and in order, or ld.so would take HIP's dependencies from anywhere. */
  private void loadWhole() {
    try {
      for (Path library : loaded.installation().libraries().values()) {
        Library.open(shim, library);
      }
    } catch (UnavailableException e) {
      throw Discovery.search(loaded.platform())
          .failure(
              e.getMessage() + "\nRepair the installation in " + loaded.folder(),
              new BrokenInstallation(e));
    }
  }

  public LoadRecord loadRecord() {
    return loaded;
  }

  public Shim shim() {
    return shim;
  }

  public NativeProcess process() {
    return shim.process();
  }

  public String ffi() {
    return LocalProcess.get().ffi.name();
  }

  public boolean has(Role role) {
    return loaded.installation().libraries().containsKey(role);
  }

  /** One of the installation's libraries. */
  public Library library(Role role) {
    Map<Role, Path> libraries = loaded.installation().libraries();
    Path file = libraries.get(role);
    if (loaded.adopted() != 0) {
      Library adopted = new Library(shim, loaded.adopted());
      if (role == Role.RUNTIME || (file != null && file.equals(libraries.get(Role.RUNTIME)))) {
        return adopted;
      }
      // Whichever HSA that HIP brought in holds the session, wherever it came from.
      Library hsa = role == Role.HSA ? Library.ifLoaded(shim, "libhsa-runtime64.so.1") : null;
      if (hsa != null) {
        return hsa;
      }
    }
    if (file == null) {
      throw Discovery.search(loaded.platform())
          .failure(loaded.layout().lacking(role, loaded.folder()), null);
    }
    if (role == Role.COMPILER && has(Role.BUILTINS)) {
      library(Role.BUILTINS);
    }
    return Library.open(shim, file);
  }

  /** The simulated driver's library, if the runtime runs on it. */
  public @Nullable Library simulator() {
    return loaded.simulated() ? Library.open(shim, loaded.simulatorLibrary()) : null;
  }

  public Library open(Path file) {
    String hip = Layout.rocm().runtimePrefix();
    for (String needed : Library.inspect(file).needed()) {
      // ld.so would bring in a second HIP, which would see no device.
      if (needed.startsWith(hip) && Library.ifLoaded(shim, needed) == null) {
        throw new UnavailableException(
            ("%s is built for %s, but this process has %s. Use a library and an installation of"
                    + " the same ROCm version.")
                .formatted(file, needed, loaded));
      }
    }
    return Library.open(shim, file);
  }

  public Library open(String name) {
    if (name.isBlank()) {
      throw new IllegalArgumentException("A library's name cannot be empty.");
    }
    if (name.contains("/") || name.contains(File.separator)) {
      return open(Path.of(name));
    }
    Role role = loaded.layout().roleOf(name);
    if (role != null && has(role)) {
      return library(role);
    }
    for (Map.Entry<Role, Path> own : loaded.installation().libraries().entrySet()) {
      String ownFile = own.getValue().getFileName().toString();
      if (ownFile.equals(name) || LibraryNames.isVersionOf(ownFile, name)) {
        return library(own.getKey());
      }
    }
    Path file = SearchPath.find(name, loaded.installation());
    if (file != null) {
      return open(file);
    }
    throw new UnavailableException(
        ("There is no library \"%s\" in %s or the system's folders. Install it, or open it by its"
                + " path.")
            .formatted(name, loaded.folder()));
  }

  /** On a thread of its own: a load must stay on one OS thread, and LLVM wants a large stack. */
  private static final class LocalLoad extends LargeStack<NativeRuntime> {
    private final @Nullable Runnable preparation;

    /** Until the shim is loaded, the JIT needs the other core. */
    private final Semaphore shimLoaded = new Semaphore(0);

    LocalLoad(@Nullable Runnable preparation) {
      this.preparation = preparation;
    }

    @Override
    protected void meanwhile() {
      if (preparation != null) {
        shimLoaded.acquireUninterruptibly();
        preparation.run();
      }
    }

    @Override
    protected NativeRuntime compute() {
      try {
        synchronized (PROCESS_LOCK) {
          NativeRuntime runtime = local;
          if (runtime == null) {
            runtime = load(LocalProcess.get());
            local = runtime;
          }
          return runtime;
        }
      } finally {
        shimLoaded.release();
      }
    }

    private NativeRuntime load(LocalProcess process) {
      StoredImages images = new StoredImages(false);
      Shim shim = null;
      try {
        shim = new Shim(process, images);
        images.keep();
        shimLoaded.release();
        NativeRuntime runtime = start(shim);
        Forwarders.install(runtime);
        // A copy that only joins needs no emulator of its own.
        String emulate = Setting.EMULATE.value();
        if (emulate != null) {
          Machine.kernelRunner().start(runtime, emulate);
        }
        return runtime;
      } finally {
        if (shim != null && LoadRecord.read(shim) != null) {
          images.keep();
        }
        images.close();
      }
    }
  }
}
