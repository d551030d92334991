package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.hip.internal.stream.DeviceStream;
import org.jspecify.annotations.Nullable;

/** Leads from the API's handles to the engine behind them, which must not know their classes. */
public interface Handles {
  /** For the engine's own launches, which pass regions. */
  Handles NONE = argument -> argument;

  /** A buffer's {@code Region}. Any other argument stays as it is. */
  @Nullable Object unwrap(@Nullable Object argument);

  /** What a user's interface needs as well. */
  interface Typed extends Handles {
    DeviceStream stream(Object stream);

    FittedShape grid(Object grid);

    boolean isBuffer(Class<?> type);

    boolean isStream(Class<?> type);

    boolean isGrid(Class<?> type);
  }
}
