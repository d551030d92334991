package dev.rocmloader.hip.internal.amd.runtime;

import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.hip.internal.driver.Box;

/** The fields of {@code hipMemcpy3DParms} that a copy between linear memory sets. */
public enum HipCopyField {
  SOURCE("srcPtr.ptr", 32),
  SOURCE_PITCH("srcPtr.pitch", 40),
  SOURCE_WIDTH("srcPtr.xsize", 48),
  SOURCE_ROWS("srcPtr.ysize", 56),
  TARGET("dstPtr.ptr", 96),
  TARGET_PITCH("dstPtr.pitch", 104),
  TARGET_WIDTH("dstPtr.xsize", 112),
  TARGET_ROWS("dstPtr.ysize", 120),
  WIDTH("extent.width", 128),
  HEIGHT("extent.height", 136),
  DEPTH("extent.depth", 144),
  KIND("kind", 152);

  public static final int STRUCT_SIZE = 160;

  public final String inC;
  public final int offset;

  HipCopyField(String inC, int offset) {
    this.inC = inC;
    this.offset = offset;
  }

  static byte[] describe(Box target, Box source) {
    Cell struct = new Cell(STRUCT_SIZE);
    struct
        .buffer()
        .putLong(SOURCE.offset, source.start())
        .putLong(SOURCE_PITCH.offset, source.rowPitch())
        .putLong(SOURCE_WIDTH.offset, source.width())
        .putLong(SOURCE_ROWS.offset, source.slicePitch() / source.rowPitch())
        .putLong(TARGET.offset, target.start())
        .putLong(TARGET_PITCH.offset, target.rowPitch())
        .putLong(TARGET_WIDTH.offset, target.width())
        .putLong(TARGET_ROWS.offset, target.slicePitch() / target.rowPitch())
        .putLong(WIDTH.offset, source.width())
        .putLong(HEIGHT.offset, source.height())
        .putLong(DEPTH.offset, source.depth())
        .putInt(KIND.offset, HipApi.hipMemcpyDefault);
    return struct.array();
  }
}
