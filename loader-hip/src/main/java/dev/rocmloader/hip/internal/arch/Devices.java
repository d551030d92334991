package dev.rocmloader.hip.internal.arch;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.core.internal.host.ProcessLimits;
import dev.rocmloader.core.internal.runtime.DriverStart;
import dev.rocmloader.core.internal.runtime.Forwarders;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.internal.driver.DeviceFacts;
import dev.rocmloader.hip.internal.platform.Backends;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The devices of this JVM's runtime. */
public final class Devices {
  private static final AtomicReference<List<DeviceFacts>> KNOWN = new AtomicReference<>(List.of());

  private Devices() {}

  /** The first call loads the runtime. The list is never empty. */
  public static List<DeviceFacts> list() {
    List<DeviceFacts> known = KNOWN.get();
    if (known.isEmpty()) {
      NativeRuntime runtime = NativeRuntime.get(Backends.PREPARATION);
      if (DriverStart.isAtRisk()) {
        DriverStart.rehearse(child -> Backends.of(child).devices(child));
      }
      // No lock is held over the query. If threads race, all of them get the first one's answer.
      KNOWN.compareAndSet(known, new Query(runtime).await("rocm-loader-devices"));
      DriverStart.done();
    }
    return KNOWN.get();
  }

  /** Picks from this list or a child process's, and names those that exist if it cannot. */
  public static DeviceFacts pick(int ordinal, List<DeviceFacts> devices) {
    if (ordinal < devices.size()) {
      return devices.get(ordinal);
    }
    StringBuilder text = new StringBuilder("There is no device " + ordinal + ". The devices are:");
    for (DeviceFacts device : devices) {
      text.append("\n  ").append(device);
    }
    throw new UnavailableException(text.toString());
  }

  public static OpenDevice open(DeviceFacts device) {
    ProcessLimits.check();
    NativeRuntime runtime = NativeRuntime.get();
    Forwarders.warnOfSecondHip();
    OpenDevice open = new OpenDevice(Backends.of(runtime).open(runtime, device));
    DeviceStream.side(open); // Now, so that a buffer can get its zeros even on a full GPU.
    return open;
  }

  private static final class Query extends LargeStack<List<DeviceFacts>> {
    private final NativeRuntime runtime;

    Query(NativeRuntime runtime) {
      this.runtime = runtime;
    }

    @Override
    protected List<DeviceFacts> compute() {
      return List.copyOf(Backends.of(runtime).devices(runtime));
    }
  }
}
