package dev.rocmloader.emulator.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever could show that an addition is late must find it in memory. */
class PendingSumsTest {
  private static final long START = 0x10000;
  private static final int WORDS = 8192;

  private final ByteBuffer bytes = ByteBuffer.allocateDirect(4 * WORDS);
  private final Window window = new Window(START, bytes, true, false, () -> {});
  private final GlobalMemory memory = new GlobalMemory(address -> window);

  private void add(long[] addresses, long[] addends) {
    long lanes = -1L >>> (Long.SIZE - addresses.length);
    memory.update(addresses, lanes, 4, new AddressSpace.Sum(addends), new long[64], false);
  }

  private void addFive() {
    add(new long[] {START, START}, new long[] {2, 3});
    assertThat(bytes.getInt(0)).isZero();
  }

  @Test
  void aLoadSeesThem() {
    addFive();
    int[][] loaded = {new int[1]};
    memory.load(new long[] {START}, 1, 1, loaded);
    assertThat(loaded[0]).containsExactly(5);
  }

  @Test
  void aScalarLoadSeesThem() {
    addFive();
    int[] loaded = new int[1];
    memory.loadScalars(START, 4, loaded, 0);
    assertThat(loaded).containsExactly(5);
  }

  @Test
  void theyComeBeforeAFlag() {
    addFive();
    memory.store(new long[] {START + 400}, 1, 4, new int[][] {{1}});
    assertThat(bytes.getInt(0)).isEqualTo(5);
  }

  @Test
  void theyComeBeforeAnAtomicWithAResult() {
    addFive();
    long[] olds = new long[1];
    memory.update(new long[] {START}, 1, 4, new AddressSpace.Sum(new long[] {1}), olds, true);
    assertThat(olds).containsExactly(5);
  }

  @Test
  void theyComeBeforeTheGridsBarrier() {
    addFive();
    memory.grid();
    assertThat(bytes.getInt(0)).isEqualTo(5);
  }

  @Test
  void noneIsLostWhereverTheyFall() {
    Random random = new Random(1);
    int[] expected = new int[WORDS];
    for (int round = 0; round < 2000; round++) {
      int span = 1 << random.nextInt(13);
      int first = random.nextInt(WORDS - span + 1);
      int[] words = random.ints(64, first, first + span).toArray();
      long[] addends = random.longs(64, 0, 1L << 32).toArray();
      add(Arrays.stream(words).mapToLong(word -> START + 4L * word).toArray(), addends);
      for (int lane = 0; lane < words.length; lane++) {
        expected[words[lane]] += (int) addends[lane];
      }
    }
    memory.release();
    int[] found = new int[WORDS];
    bytes.asIntBuffer().get(found);
    assertThat(found).isEqualTo(expected);
  }
}
