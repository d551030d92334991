package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.hsa.internal.launch.Geometry;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The arguments that a runtime fills in, named as the metadata does after {@code hidden_}. */
enum HiddenArgument {
  BLOCK_COUNT_X,
  BLOCK_COUNT_Y,
  BLOCK_COUNT_Z,
  GROUP_SIZE_X,
  GROUP_SIZE_Y,
  GROUP_SIZE_Z,
  GRID_DIMS,
  DYNAMIC_LDS_SIZE,
  QUEUE_PTR,

  // Grids start at 0 and have whole blocks.
  NONE,
  REMAINDER_X,
  REMAINDER_Y,
  REMAINDER_Z,
  GLOBAL_OFFSET_X,
  GLOBAL_OFFSET_Y,
  GLOBAL_OFFSET_Z,

  // These point to HIP's or OpenCL's services. They cannot be refused: the compiler lists them
  // wherever it cannot rule their use out, as at -O0.
  PRINTF_BUFFER,
  HOSTCALL_BUFFER,
  HEAP_V1,
  DEFAULT_QUEUE,
  COMPLETION_ACTION,
  MULTIGRID_SYNC_ARG;

  /** Null for a kind that is not one of these. */
  static @Nullable HiddenArgument of(String valueKind) {
    for (HiddenArgument each : values()) {
      if (valueKind.equals("hidden_" + each.name().toLowerCase(Locale.ROOT))) {
        return each;
      }
    }
    return null;
  }

  long value(Geometry grid, long queue) {
    return switch (this) {
      case BLOCK_COUNT_X -> grid.gridX();
      case BLOCK_COUNT_Y -> grid.gridY();
      case BLOCK_COUNT_Z -> grid.gridZ();
      case GROUP_SIZE_X -> grid.blockX();
      case GROUP_SIZE_Y -> grid.blockY();
      case GROUP_SIZE_Z -> grid.blockZ();
      case GRID_DIMS -> grid.dimensions();
      case DYNAMIC_LDS_SIZE -> grid.lds();
      case QUEUE_PTR -> queue;
      default -> 0;
    };
  }
}
