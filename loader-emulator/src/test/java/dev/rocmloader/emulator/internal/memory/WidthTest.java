package dev.rocmloader.emulator.internal.memory;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.checks.Reach;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lanes have gaps, and lie in several of the pieces that {@link QuadLocks} has. */
class WidthTest {
  private static final long START = 0x13ff0;
  private static final int STRIDE = 1600;
  private static final long LANES = 0xf0f0_ff01_8000_0ff5L;
  private static final long[] ADDRESSES =
      LongStream.range(0, Long.SIZE).map(lane -> START + STRIDE * (lane ^ 5)).toArray();

  private final Random random = new Random(1);
  private final ByteBuffer bytes = ByteBuffer.allocate(STRIDE * Long.SIZE).order(LITTLE_ENDIAN);

  private interface Place {
    void at(int index, int lane, int offset);
  }

  private static void forEachByte(int size, Place place) {
    for (long left = LANES; left != 0; left &= left - 1) {
      int lane = Long.numberOfTrailingZeros(left);
      for (int i = 0; i < size; i++) {
        place.at((int) (ADDRESSES[lane] - START) + i, lane, i);
      }
    }
  }

  /** The last two are scalar loads. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8, 12, 16, 32, 64})
  void loadsAllBytesOfTheActiveLanes(int size) {
    random.nextBytes(bytes.array());
    int[][] words = new int[Words.count(size)][Long.SIZE];
    Width.of(size).load(bytes, START, new Reach().set(ADDRESSES, LANES, size), words);

    int[][] expected = new int[words.length][Long.SIZE];
    forEachByte(size, (index, lane, i) -> Words.append(expected, lane, i, bytes.get(index) & 0xff));
    assertThat(words).isDeepEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8, 12, 16})
  void storesNoOtherBytes(int size) {
    int[][] words = new int[Words.count(size)][];
    Arrays.setAll(words, word -> random.ints(Long.SIZE).toArray());
    Width.of(size).store(bytes, START, new Reach().set(ADDRESSES, LANES, size), words);

    byte[] expected = new byte[bytes.capacity()];
    forEachByte(
        size, (index, lane, i) -> expected[index] = (byte) Words.byteOf(words[i >> 2][lane], i));
    assertThat(bytes.array()).isEqualTo(expected);
  }
}
