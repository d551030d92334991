package dev.rocmloader.emulator.internal.instructions;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Wave;

/** Where the lanes of an access through a buffer's descriptor go, and what is in its range. */
final class BufferAddressing {
  // The descriptor's last word.
  private static final int FORMAT = 0x7f << 12;
  private static final int DATA_FORMAT = 0xf << 15;
  private static final int ADDS_LANE_ID = 23;
  private static final int RANGE_CHECK = 28;

  // The kinds of range check, as RDNA numbers them.
  private static final int INDEX_AND_STRIDE = 0;
  private static final int INDEX = 1;
  private static final int EMPTY = 2;
  private static final int BYTES = 3;

  final int offset;

  /** The first of the registers with a lane's index and offset. */
  final int firstRegister;

  private final Generation generation;
  private final int descriptor;
  private final Scalar scalarOffset;
  private final int indexRegister;
  private final int offsetRegister;

  /** Takes three operands from {@code first} on. */
  BufferAddressing(Syntax syntax, int first) {
    generation = syntax.generation();
    firstRegister = syntax.operand(first).register();
    boolean indexed = syntax.flag("idxen");
    indexRegister = indexed ? firstRegister : -1;
    offsetRegister = syntax.flag("offen") ? firstRegister + (indexed ? 1 : 0) : -1;
    descriptor = syntax.operand(first + 1).register();
    scalarOffset = new Scalar(syntax.operand(first + 2), Type.U32);
    offset = syntax.number("offset", 0);
  }

  /** The descriptor's last word. */
  int flags(Wave wave) {
    return wave.scalars[descriptor + 3];
  }

  /** Only the descriptor of scratch memory adds each lane's id. */
  boolean isScratch(Wave wave) {
    return Wave.has(flags(wave), ADDS_LANE_ID);
  }

  static long lanesWith(int[] room, int bytes, long lanes) {
    long found = 0;
    for (int lane = 0, count = Wave.span(lanes); lane < count; lane++) {
      found |= room[lane] >= bytes ? 1L << lane : 0;
    }
    return found & lanes;
  }

  /**
   * Sets each lane's address as {@link #locate} does, if they have a pattern and so many bytes of
   * each are in range.
   */
  boolean locateAtOnce(Wave wave, long exec, int size) {
    if (offsetRegister < 0 || indexRegister >= 0 || !wave.knows(offsetRegister, false, exec)) {
      return false;
    }
    LanePattern pattern = wave.register(offsetRegister).pattern();
    long within = offset + wave.firstOf(offsetRegister, false);
    long address = base(wave) + within;
    if (check(wave) != BYTES
        || within + pattern.greatest + size > records(wave) - scalarOffset.raw(wave)
        || !pattern.fits((int) address)) {
      return false;
    }
    wave.register(Wave.FIRST_SPARE).set((int) address, pattern, exec);
    wave.register(Wave.FIRST_SPARE + 1).set((int) (address >> 32), LanePattern.UNIFORM, exec);
    return true;
  }

  private long base(Wave wave) {
    return (wave.pair(descriptor) & 0xffff_ffff_ffffL) + scalarOffset.raw(wave);
  }

  private long stride(Wave wave) {
    return wave.pair(descriptor) >>> 48 & 0x3fff;
  }

  private long records(Wave wave) {
    return Integer.toUnsignedLong(wave.scalars[descriptor + 2]);
  }

  /** The kind of range check. It refuses a descriptor that cannot be used. */
  private int check(Wave wave) {
    int flags = flags(wave);
    if ((wave.pair(descriptor) >>> 62 != 0 && stride(wave) != 0) || isScratch(wave)) {
      throw KernelFault.unknown("a swizzled buffer");
    } else if (records(wave) != 0 && (flags & (generation.isCdna() ? DATA_FORMAT : FORMAT)) == 0) {
      throw new KernelFault(
          "used a buffer whose descriptor has no data format, which a card may take as unbound");
    }
    return !generation.isCdna()
        ? flags >> RANGE_CHECK & 3
        : stride(wave) != 0 && indexRegister >= 0 ? INDEX : BYTES;
  }

  /**
   * Sets each lane's address in the first two spare registers, and gives how many bytes from there
   * on are in range, up to 16.
   */
  int[] locate(Wave wave, long exec) {
    int check = check(wave);
    long stride = stride(wave);
    long skipped = scalarOffset.raw(wave);
    long base = base(wave);
    long records = records(wave);

    int[] indices = indexRegister < 0 ? null : wave.read(indexRegister);
    int[] offsets = offsetRegister < 0 ? null : wave.read(offsetRegister);
    int[] low = wave.vector(Wave.FIRST_SPARE);
    int[] high = wave.vector(Wave.FIRST_SPARE + 1);
    int[] room = wave.vector(Wave.FIRST_SPARE + 2);
    for (int lane = 0, count = Wave.span(exec); lane < count; lane++) {
      long index = indices == null ? 0 : Integer.toUnsignedLong(indices[lane]);
      long within = offset + (offsets == null ? 0 : Integer.toUnsignedLong(offsets[lane]));
      long address = base + index * stride + within;
      low[lane] = (int) address;
      high[lane] = (int) (address >> 32);
      long left =
          switch (check) {
            case INDEX_AND_STRIDE -> index < records ? stride - within : 0;
            case INDEX -> index < records ? Long.MAX_VALUE : 0;
            case EMPTY -> records != 0 ? Long.MAX_VALUE : 0;
            default -> records - skipped - within;
          };
      room[lane] = (int) Math.max(0, Math.min(left, 16));
    }
    return room;
  }
}
