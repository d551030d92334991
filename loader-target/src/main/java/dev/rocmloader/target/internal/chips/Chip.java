package dev.rocmloader.target.internal.chips;

import static dev.rocmloader.target.Feature.DOT;
import static dev.rocmloader.target.Feature.FP8_FNUZ;
import static dev.rocmloader.target.Feature.FP8_OCP;
import static dev.rocmloader.target.internal.chips.Family.CDNA1;
import static dev.rocmloader.target.internal.chips.Family.CDNA2;
import static dev.rocmloader.target.internal.chips.Family.CDNA3;
import static dev.rocmloader.target.internal.chips.Family.CDNA4;
import static dev.rocmloader.target.internal.chips.Family.GCN;
import static dev.rocmloader.target.internal.chips.Family.GFX125;
import static dev.rocmloader.target.internal.chips.Family.GFX13;
import static dev.rocmloader.target.internal.chips.Family.RDNA1;
import static dev.rocmloader.target.internal.chips.Family.RDNA2;
import static dev.rocmloader.target.internal.chips.Family.RDNA3;
import static dev.rocmloader.target.internal.chips.Family.RDNA4;

import dev.rocmloader.target.Feature;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table of AMD chips and generic families. */
public final class Chip {
  private static final int XNACK = 1;
  private static final int SRAMECC = 2;
  private static final int BOTH = XNACK | SRAMECC;

  // Name, ELF machine, family, switches, VGPRs per SIMD, fewest multiprocessors, most XCCs, KiB of
  // last-level cache, generic family, and features beyond the family's. Chips are in version order,
  // and a variant comes before its plain chip.
  private static final Chip[] TABLE = {
    new Chip("gfx803", 0x2a, GCN, 0, 256, 8, 1, 0, ""),
    new Chip("gfx900", 0x2c, GCN, XNACK, 256, 56, 1, 0, "gfx9-generic"),
    new Chip("gfx902", 0x2d, GCN, XNACK, 256, 3, 1, 0, "gfx9-generic"),
    new Chip("gfx904", 0x2e, GCN, XNACK, 256, 16, 1, 0, "gfx9-generic"),
    new Chip("gfx906", 0x2f, GCN, BOTH, 256, 10, 1, 4096, "gfx9-generic", DOT),
    new Chip("gfx908", 0x30, CDNA1, BOTH, 256, 120, 1, 8192, ""),
    new Chip("gfx909", 0x31, GCN, XNACK, 256, 2, 1, 0, "gfx9-generic"),
    new Chip("gfx90a", 0x3f, CDNA2, BOTH, 512, 104, 1, 8192, ""),
    new Chip("gfx90c", 0x32, GCN, XNACK, 256, 5, 1, 0, "gfx9-generic"),
    new Chip("gfx940", 0x40, CDNA3, BOTH, 512, 20, 8, 262144, "", FP8_FNUZ),
    new Chip("gfx941", 0x4b, CDNA3, BOTH, 512, 20, 8, 262144, "", FP8_FNUZ),
    new Chip("gfx942", 0x4c, CDNA3, BOTH, 512, 20, 8, 262144, "gfx9-4-generic", FP8_FNUZ),
    new Chip("gfx950", 0x4f, CDNA4, BOTH, 512, 32, 8, 262144, "gfx9-4-generic"),
    new Chip("gfx1010", 0x33, RDNA1, XNACK, 1024, 2, 1, 4096, "gfx10-1-generic"),
    new Chip("gfx1011", 0x34, RDNA1, XNACK, 1024, 18, 1, 4096, "gfx10-1-generic", DOT),
    new Chip("gfx1012", 0x35, RDNA1, XNACK, 1024, 2, 1, 2048, "gfx10-1-generic", DOT),
    new Chip("gfx1013", 0x42, RDNA1, XNACK, 1024, 12, 1, 4096, "gfx10-1-generic"),
    new Chip("gfx1030", 0x36, RDNA2, 0, 1024, 2, 1, 131072, "gfx10-3-generic"),
    new Chip("gfx1031", 0x37, RDNA2, 0, 1024, 2, 1, 98304, "gfx10-3-generic"),
    new Chip("gfx1032", 0x38, RDNA2, 0, 1024, 2, 1, 32768, "gfx10-3-generic"),
    new Chip("gfx1033", 0x39, RDNA2, 0, 1024, 2, 1, 1024, "gfx10-3-generic"),
    new Chip("gfx1034", 0x3e, RDNA2, 0, 1024, 2, 1, 16384, "gfx10-3-generic"),
    new Chip("gfx1035", 0x3d, RDNA2, 0, 1024, 2, 1, 2048, "gfx10-3-generic"),
    new Chip("gfx1036", 0x45, RDNA2, 0, 1024, 1, 1, 256, "gfx10-3-generic"),
    new Chip("gfx1100", 0x41, RDNA3, 0, 1536, 2, 1, 98304, "gfx11-generic"),
    new Chip("gfx1101", 0x46, RDNA3, 0, 1536, 2, 1, 65536, "gfx11-generic"),
    new Chip("gfx1102", 0x47, RDNA3, 0, 1024, 2, 1, 32768, "gfx11-generic"),
    new Chip("gfx1103", 0x44, RDNA3, 0, 1024, 2, 1, 2048, "gfx11-generic"),
    new Chip("gfx1150", 0x43, RDNA3, 0, 1024, 2, 1, 2048, "gfx11-generic"),
    new Chip("gfx1151", 0x4a, RDNA3, 0, 1536, 2, 1, 32768, "gfx11-generic"),
    new Chip("gfx1152", 0x55, RDNA3, 0, 1024, 2, 1, 1024, "gfx11-generic"),
    new Chip("gfx1153", 0x58, RDNA3, 0, 1024, 1, 1, 0, "gfx11-generic"),
    new Chip("gfx1154", 0x57, RDNA3, 0, 1024, 1, 1, 0, "gfx11-generic"),
    new Chip("gfx1170", 0x5d, RDNA3, 0, 1024, 2, 1, 0, "gfx11-7-generic", FP8_OCP),
    new Chip("gfx1171", 0x5e, RDNA3, 0, 1024, 1, 1, 0, "gfx11-7-generic", FP8_OCP),
    new Chip("gfx1172", 0x5c, RDNA3, 0, 1024, 1, 1, 0, "gfx11-7-generic", FP8_OCP),
    new Chip("gfx1200", 0x48, RDNA4, 0, 1536, 12, 1, 32768, "gfx12-generic"),
    new Chip("gfx1201", 0x4e, RDNA4, 0, 1536, 12, 1, 65536, "gfx12-generic"),
    new Chip("gfx1250-strict", 0xeb, GFX125, SRAMECC, 1024, 256, 8, 196608, ""),
    new Chip("gfx1250", 0x49, GFX125, SRAMECC, 1024, 256, 8, 196608, "gfx12-5-generic"),
    new Chip("gfx1251", 0x5a, GFX125, SRAMECC, 1024, 256, 8, 0, "gfx12-5-generic"),
    new Chip("gfx1310", 0x50, GFX13, 0, 1536, 1, 1, 0, "gfx13-generic"),
    new Chip("gfx9-generic", 0x51, GCN, XNACK, 256, 2, 1, 0, ""),
    new Chip("gfx9-4-generic", 0x5f, CDNA3, BOTH, 512, 20, 8, 0, ""),
    new Chip("gfx10-1-generic", 0x52, RDNA1, XNACK, 1024, 2, 1, 0, ""),
    new Chip("gfx10-3-generic", 0x53, RDNA2, 0, 1024, 1, 1, 0, ""),
    new Chip("gfx11-generic", 0x54, RDNA3, 0, 1024, 1, 1, 0, ""),
    new Chip("gfx11-7-generic", 0x62, RDNA3, 0, 1024, 1, 1, 0, "", FP8_OCP),
    new Chip("gfx12-generic", 0x59, RDNA4, 0, 1536, 12, 1, 0, ""),
    new Chip("gfx12-5-generic", 0x5b, GFX125, SRAMECC, 1024, 256, 8, 0, ""),
    new Chip("gfx13-generic", 0x63, GFX13, 0, 1536, 1, 1, 0, ""),
  };

  public final String name;
  public final int elfMachine;
  public final Family family;
  public final boolean hasXnack;
  public final boolean hasSramecc;
  public final int vgprsPerSimd;
  public final int multiprocessors;
  public final int xccs;
  public final int cacheKib;

  /** The generic family whose code runs here, or the empty string. */
  final String generic;

  private final int features;

  private Chip(
      String name,
      int elfMachine,
      Family family,
      int switches,
      int vgprsPerSimd,
      int multiprocessors,
      int xccs,
      int cacheKib,
      String generic,
      Feature... extras) {
    this.name = name;
    this.elfMachine = elfMachine;
    this.family = family;
    this.hasXnack = (switches & XNACK) != 0;
    this.hasSramecc = (switches & SRAMECC) != 0;
    this.vgprsPerSimd = vgprsPerSimd;
    this.multiprocessors = multiprocessors;
    this.xccs = xccs;
    this.cacheKib = cacheKib;
    this.generic = generic;
    int bits = family.features;
    for (Feature extra : extras) {
      bits |= Family.bit(extra);
    }
    this.features = bits;
  }

  public boolean has(Feature feature) {
    return (features & Family.bit(feature)) != 0;
  }

  /** Early steppings of gfx942, which today's compilers have dropped. */
  boolean isWithdrawn() {
    return name.equals("gfx940") || name.equals("gfx941");
  }

  public static List<Chip> all() {
    return List.of(TABLE);
  }

  public static @Nullable Chip named(String name) {
    for (Chip chip : TABLE) {
      if (chip.name.equals(name)) {
        return chip;
      }
    }
    return null;
  }

  public static @Nullable Chip withElfMachine(int machine) {
    for (Chip chip : TABLE) {
      if (chip.elfMachine == machine) {
        return chip;
      }
    }
    return null;
  }

  /** The row of a well-formed gfx name, or else of the last chip before it in its generation. */
  public static Chip nearest(String name) {
    Chip nearest = named(name);
    if (nearest != null) {
      return nearest;
    }
    int version = version(name);
    nearest = TABLE[0];
    for (Chip chip : TABLE) {
      if (isGeneric(chip.name)) {
        break;
      }
      int candidate = version(chip.name);
      boolean opensGeneration =
          candidate >> 8 == version >> 8 && version(nearest.name) >> 8 != version >> 8;
      if (candidate <= version || opensGeneration) {
        nearest = chip;
      }
    }
    return nearest;
  }

  /** The generic family of a well-formed gfx name, or the empty string. */
  static String genericFamilyOf(String name) {
    Chip nearest = nearest(name);
    // A new stepping joins its siblings' family, but a variant may lack what they share. The
    // runtime
    // has the last word when it loads.
    return name.indexOf('-') < 0 && version(nearest.name) >> 4 == version(name) >> 4
        ? nearest.generic
        : "";
  }

  static boolean isGeneric(String name) {
    return name.endsWith("-generic");
  }

  /**
   * Major, minor and stepping as hexadecimal digits: gfx90a is 0x90a, gfx10-3-generic 0x1030. What
   * follows them, as in gfx1250-strict, makes no difference.
   */
  private static int version(String name) {
    String[] parts = name.substring(3).split("-", -1);
    String digits =
        isGeneric(name) ? parts[0] + (parts.length > 2 ? parts[1] : "0") + "0" : parts[0];
    int version = 0;
    for (int i = 0; i < Math.min(4, digits.length()); i++) {
      version = version * 16 + Math.max(0, Character.digit(digits.charAt(i), 16));
    }
    return version;
  }

  /** How many waves' vector registers one SIMD holds. */
  public int wavesByVgprs(int vgprs, int waveSize) {
    int total = vgprsPerSimd;
    int granule = family.sharesVgprsWithAgprs() ? 8 : 4;
    if (family.isGfx10OrLater()) {
      granule = family == Family.RDNA1 ? 8 : total / 64;
      if (waveSize == 64) {
        // Each register is twice as wide.
        total /= 2;
        granule /= 2;
      }
    }
    return total / granule / (Math.max(0, vgprs - 1) / granule + 1);
  }
}
