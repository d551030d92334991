package dev.rocmloader.hsa.internal;

/** Writes PCI addresses as lspci does. */
public final class PciAddress {
  private PciAddress() {}

  /** From the driver's packing of bus, device and function into 8, 5 and 3 bits. */
  public static String format(int domain, int location) {
    return hex(domain, 4)
        + ':'
        + hex(location >> 8 & 0xff, 2)
        + ':'
        + hex(location >> 3 & 0x1f, 2)
        + '.'
        + (location & 7);
  }

  /** String.format would cost a fresh JVM several milliseconds. */
  private static String hex(int value, int width) {
    String digits = Integer.toHexString(value);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
