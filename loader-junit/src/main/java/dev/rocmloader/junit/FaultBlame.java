package dev.rocmloader.junit;

import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hsa.internal.launch.EmulatorApi;
import dev.rocmloader.hsa.internal.launch.EmulatorFaults;
import dev.rocmloader.hsa.internal.launch.FaultLog;
import dev.rocmloader.hsa.internal.launch.Owner;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;

/** Fails a test for the faults of its emulated kernels that it did not wait for. */
final class FaultBlame implements BeforeEachCallback, AfterEachCallback {
  private static final Namespace NAMESPACE = Namespace.create(FaultBlame.class);
  private static final String PARALLEL = "junit.jupiter.execution.parallel.enabled";
  private static final int LAUNCH_FAILURE = 719;
  private static final long POLL_NANOS = 200_000;

  /** Work that has not begun by then, while nothing runs, is paused or waits for the host. */
  private static final long STALL_NANOS = 2_000_000_000;

  /** It is closed when the whole run ends. JUnit knows only the second interface before 5.13. */
  @SuppressWarnings("deprecation")
  private record Run(EmulatorApi simulator)
      implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    @Override
    public void close() {
      failFor(0, "No test waited for an emulated kernel that failed. ");
    }

    /** Takes 0 for the faults of all owners. */
    void failFor(long owner, String opening) {
      awaitKernels(owner);
      FaultLog log =
          new EmulatorFaults(
              simulator,
              EmulatorFaults.NOWHERE,
              text -> new GpuException(opening + text, LAUNCH_FAILURE));
      List<FaultLog.Entry> faults =
          log.since(log.mark()).stream()
              .filter(each -> owner == 0 || each.owner() == owner)
              .toList();
      faults.forEach(log::collect);
      if (!faults.isEmpty()) {
        throw faults.get(0).exception();
      }
    }

    private void awaitKernels(long owner) {
      long lastRan = System.nanoTime();
      for (int progress;
          (progress = simulator.rocm_simulator_progress(owner)) != EmulatorApi.NONE_LEFT; ) {
        lastRan = progress == EmulatorApi.RUNNING ? System.nanoTime() : lastRan;
        if (System.nanoTime() - lastRan > STALL_NANOS) {
          return;
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  /** Not the owner itself, which the store would close on another thread. */
  private record Test(Run run, Owner owner) {}

  @Override
  public void beforeEach(ExtensionContext context) {
    NativeRuntime runtime = NativeRuntime.ifLoaded();
    Library simulator =
        runtime != null && runtime.loadRecord().emulated() ? runtime.simulator() : null;
    if (simulator != null) {
      Run run =
          context
              .getRoot()
              .getStore(NAMESPACE)
              .getOrComputeIfAbsent(
                  Run.class,
                  key -> new Run(EmulatorApi.BINDER.bind(simulator).functions()),
                  Run.class);
      boolean alone =
          !context.getConfigurationParameter(PARALLEL, Boolean::parseBoolean).orElse(false);
      context.getStore(NAMESPACE).put(Test.class, new Test(run, new Owner(run.simulator, alone)));
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Test test = context.getStore(NAMESPACE).remove(Test.class, Test.class);
    if (test != null) {
      test.owner.close();
      test.run.failFor(test.owner.id, "The test did not wait for a kernel that failed. ");
    }
  }
}
