package dev.rocmloader.hip.internal.driver;

import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hsa.internal.launch.LaunchLimits;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;

/** A driver that only notes its calls, for testing the order in which the engine makes them. */
public final class LoggingDriver {
  private static final Set<String> UNTRUE =
      Set.of("isCaptured", "refusesCallback", "prefersNonBlockingStreams");

  /** As in {@code free[3]}. Handles and addresses count up from 1. */
  public final List<String> calls = new CopyOnWriteArrayList<>();

  /** What a method gives or does, in place of the default. */
  public final Map<String, Function<Object[], Object>> answers = new ConcurrentHashMap<>();

  private final AtomicLong handles = new AtomicLong();

  public static DeviceFacts facts(int ordinal, String chip) {
    LaunchLimits.Extent block = new LaunchLimits.Extent(1024, 1024, 1024);
    LaunchLimits.Extent grid = new LaunchLimits.Extent(Integer.MAX_VALUE, 65536, 65536);
    LaunchLimits limits = new LaunchLimits(1024, block, grid, 0xffff_ffffL);
    ArchInfo arch = ArchInfo.of(TargetId.parse(chip));
    return new DeviceFacts(
        ordinal, "Card", arch, "", "", 1L << 30, 0, 0, false, false, false, limits);
  }

  public static DeviceStream newStream(OpenDevice device) {
    return DeviceStream.create(device, StreamPriority.NORMAL);
  }

  /** Enqueues work that uses no buffer. */
  public static void submit(DeviceStream stream, LongConsumer work) {
    Operands.ofCode().submit(stream, work);
  }

  public OpenDevice open(int ordinal) {
    DeviceFacts facts = facts(ordinal, "gfx942");
    Object driver =
        Proxy.newProxyInstance(
            Driver.class.getClassLoader(),
            new Class<?>[] {Driver.class},
            (self, method, arguments) -> {
              String name = method.getName();
              if (name.equals("facts")) {
                return facts;
              }
              calls.add(name + (arguments == null ? "" : Arrays.toString(arguments)));
              if (answers.containsKey(name)) {
                return answers.get(name).apply(arguments);
              } else if (method.getReturnType() == long.class) {
                return handles.incrementAndGet();
              }
              return method.getReturnType() == boolean.class ? !UNTRUE.contains(name) : null;
            });
    OpenDevice device = new OpenDevice((Driver) driver);
    calls.clear();
    return device;
  }
}
