package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.core.internal.host.Log;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Plain {@code native} is device 0, which on many desktops is the CPU's GPU and not the card. */
public final class DefaultDevice {
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private DefaultDevice() {}

  /** What to say if device 0 is integrated and another is not. */
  public static @Nullable String remark(List<DeviceFacts> devices) {
    for (DeviceFacts other : devices) {
      if (devices.get(0).integrated() && !other.integrated()) {
        String chip = devices.get(0).arch().target().processor();
        return remark(chip, other.ordinal(), other.arch().target().processor());
      }
    }
    return null;
  }

  public static String remark(String integrated, int ordinal, String discrete) {
    return ("native is the integrated %s, which is device 0. Write native:%s for the discrete %s, or"
            + " native:0 if you mean the integrated one.")
        .formatted(integrated, ordinal, discrete);
  }

  /** Logs a remark, once. */
  public static void warn(@Nullable String remark) {
    if (remark != null && WARNED.add(remark)) {
      Log.warn(remark);
    }
  }
}
