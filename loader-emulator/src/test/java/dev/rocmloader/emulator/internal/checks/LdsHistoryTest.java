package dev.rocmloader.emulator.internal.checks;

import static dev.rocmloader.emulator.internal.checks.LdsHistory.READ;
import static dev.rocmloader.emulator.internal.checks.LdsHistory.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.lanes.VectorRegister;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LdsHistoryTest {
  private static final int[] SIZES = {1, 2, 4, 4, 8, 16};

  private final Rules rules = Rules.fromSettings("");
  private final Footprint footprint = new Footprint();

  @Test
  void judgesAWholeAccessAsItJudgesEachByte() {
    int accepted = 0;
    int refused = 0;
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      int limit = 16 * random.nextInt(2, 40);
      LdsHistory whole = new LdsHistory(limit, rules);
      LdsHistory bytes = new LdsHistory(limit, rules);
      for (int at = random.nextBoolean() ? 0 : 5; at < limit; at++) {
        whole.visitByte(at, WRITE);
        bytes.visitByte(at, WRITE);
      }
      boolean sound = true;
      for (int step = 0; sound && step < 40; step++) {
        if (step == 0 || random.nextInt(12) == 0) {
          whole.passBarrier();
          bytes.passBarrier();
        }
        int wave = random.nextInt(3);
        whole.enter(wave);
        bytes.enter(wave);
        int size = SIZES[random.nextInt(SIZES.length)];
        int kind = random.nextInt(5) == 0 ? WRITE : READ;
        int[] addresses = random.ints(3, 0, limit / size - 1).map(index -> index * size).toArray();
        if (random.nextBoolean() && addresses[0] + 9 * size <= limit) {
          addresses = IntStream.iterate(addresses[0], at -> at + size).limit(8).toArray();
        }
        int lanes = addresses.length == 8 ? 255 >> random.nextInt(5) : random.nextInt(1, 8);
        int offset = size * random.nextInt(2);
        for (int lane = 0; lane < addresses.length; lane++) {
          for (int i = 0; (lanes >> lane & 1) != 0 && i < size; i++) {
            sound &= bytes.visitByte(addresses[lane] + offset + i, kind);
          }
        }
        footprint.set(register(addresses, addresses.length == 8 && seed % 2 == 0), lanes);
        assertThat(footprint.fits(footprint.base + offset, size, limit)).isTrue();
        assertThat(whole.visitAll(footprint, footprint.base + offset, size, kind))
            .as("step %d of seed %d", step, seed)
            .isEqualTo(sound);
        accepted += sound ? 1 : 0;
        refused += sound ? 0 : 1;
      }
    }
    assertThat(accepted).isGreaterThan(10_000);
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void remembersMoreReadsThanItCanPutOff() {
    LdsHistory history = new LdsHistory(4 * 64 * 200, rules);
    footprint.set(register(IntStream.range(0, 64).map(lane -> 4 * lane).toArray(), false), -1);
    for (int kind : new int[] {WRITE, READ}) {
      history.passBarrier();
      history.enter(0);
      for (int row = 0; row < 200; row++) {
        assertThat(history.visitAll(footprint, 4 * 64 * row, 4, kind)).isTrue();
      }
    }
    history.enter(1);
    for (int word = 0; word < 64 * 200; word++) {
      assertThat(history.visitWord(word, WRITE)).isFalse();
    }
  }

  private static VectorRegister register(int[] lanes, boolean known) {
    VectorRegister register = new VectorRegister(lanes.length);
    long all = -1L >>> -lanes.length;
    if (known) {
      register.set(lanes[0], LanePattern.of(lanes), all);
    } else {
      register.assign(lanes, all);
    }
    return register;
  }
}
