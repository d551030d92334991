package dev.rocmloader.tests.binaries;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Damaged copies of real files are read or refused with BinaryFormatException, and nothing else.
 */
@Timeout(120)
class CorruptionTest {
  private static final long[] EXTREMES = {
    0,
    1,
    -1,
    0x7f,
    0x80,
    0xffff,
    Integer.MAX_VALUE,
    1L << 31,
    0xffffffffL,
    1L << 32,
    Long.MAX_VALUE,
    Long.MIN_VALUE,
    -64
  };

  static List<Path> samples() {
    return Fixtures.samples();
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aTruncatedFileIsRefused(Path sample) throws IOException {
    byte[] file = Llvm.read(sample);
    assertThat(FuzzTarget.accepts(file)).isTrue();
    Random random = new Random(4);
    for (int i = 0; i < 400; i++) {
      int length = i < 100 ? i : i < 120 ? file.length - (i - 99) : random.nextInt(file.length);
      byte[] cut = Arrays.copyOf(file, length);
      if (FuzzTarget.accepts(cut)) {
        // These two are mere sequences, which a cut between members leaves valid.
        assertThat(sample.toString()).as("cut at %d", length).matches(".*\\.(a|bin)");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("samples")
  void flippedBytesAndExtremeFieldsRaiseNoOtherException(Path sample) throws IOException {
    byte[] file = Llvm.read(sample);
    Random random = new Random(5);
    int refused = 0;
    for (int i = 0; i < 1000; i++) {
      ByteBuffer copy = ByteBuffer.wrap(file.clone()).order(ByteOrder.LITTLE_ENDIAN);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        // Headers cluster at the two ends.
        int near = random.nextInt(Math.min(file.length - 8, 64 << random.nextInt(12)));
        int at = random.nextBoolean() ? near : file.length - 8 - near;
        long extreme = EXTREMES[random.nextInt(EXTREMES.length)];
        switch (random.nextInt(3)) {
          case 0 -> copy.put(at, (byte) (copy.get(at) ^ (1 << random.nextInt(8))));
          case 1 -> copy.putInt(at & -4, (int) extreme);
          default -> copy.putLong(at & -8, extreme);
        }
      }
      refused += FuzzTarget.accepts(copy.array()) ? 0 : 1;
    }
    assertThat(refused).isPositive();
  }
}
