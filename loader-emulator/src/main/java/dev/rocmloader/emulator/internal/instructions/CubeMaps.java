package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.forms.Table;

/** The face of a cube that a direction points at, and the place on it. Ties go to z, then y. */
final class CubeMaps {
  private CubeMaps() {}

  static void define(Table t) {
    t.floating(
        "v_cubeid_f32", (x, y, z) -> onFace(x, y, z, x < 0 ? 1 : 0, y < 0 ? 3 : 2, z < 0 ? 5 : 4));
    t.floating("v_cubesc_f32", (x, y, z) -> onFace(x, y, z, x < 0 ? z : -z, x, z < 0 ? -x : x));
    t.floating("v_cubetc_f32", (x, y, z) -> onFace(x, y, z, -y, y < 0 ? -z : z, -y));
    t.floating("v_cubema_f32", (x, y, z) -> 2 * onFace(x, y, z, x, y, z));
  }

  private static double onFace(double x, double y, double z, double ofX, double ofY, double ofZ) {
    if (Math.abs(z) >= Math.abs(x) && Math.abs(z) >= Math.abs(y)) {
      return ofZ;
    }
    return Math.abs(y) >= Math.abs(x) ? ofY : ofX;
  }
}
