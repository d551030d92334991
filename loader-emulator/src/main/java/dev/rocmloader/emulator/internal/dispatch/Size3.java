package dev.rocmloader.emulator.internal.dispatch;

/** A size or a position in three dimensions. */
public record Size3(long x, long y, long z) {
  long volume() {
    return x * y * z;
  }

  /** The position with this number, where x counts fastest. */
  Size3 position(long index) {
    return new Size3(index % x, index / x % y, index / x / y);
  }

  /** The number of a position, or -1 if that is outside. */
  long indexOf(long[] position) {
    boolean inside = position[0] < x && position[1] < y && position[2] < z;
    return inside ? position[0] + x * (position[1] + y * position[2]) : -1;
  }

  @Override
  public String toString() {
    return "(" + x + ", " + y + ", " + z + ")";
  }

  /** A record's own equals takes long to link. */
  boolean isSameAs(Size3 other) {
    return x == other.x && y == other.y && z == other.z;
  }
}
