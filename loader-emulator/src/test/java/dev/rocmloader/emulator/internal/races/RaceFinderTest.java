package dev.rocmloader.emulator.internal.races;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.checks.Reach;
import dev.rocmloader.emulator.internal.checks.Rules;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.memory.GlobalChecks;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.GridSync;
import dev.rocmloader.emulator.internal.memory.Window;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Patterns, rows and logs are only short cuts, which must change no value and no verdict. */
class RaceFinderTest {
  private static final long START = 0x10000;
  private static final int LANES = 32;
  private static final int[] SIZES = {1, 2, 4, 4, 4, 8};

  @Test
  void judgesAPatternAsItJudgesEachLane() {
    int races = 0;
    int sound = 0;
    for (int seed = 0; seed < 6000; seed++) {
      List<String> plain = run(new Random(seed), false);
      assertThat(run(new Random(seed), true)).as("seed %d", seed).isEqualTo(plain);
      races += plain.contains("race") ? 1 : 0;
      sound += plain.contains("race") ? 0 : 1;
    }
    assertThat(races).isGreaterThan(1000);
    assertThat(sound).isGreaterThan(1000);
  }

  private static List<String> run(Random random, boolean fast) {
    LaunchHistory launch = new LaunchHistory();
    RaceFinder races = new RaceFinder(launch, Generation.CDNA3);
    ByteBuffer bytes = ByteBuffer.allocate(4096);
    Window window = new Window(START, bytes, true, false, () -> {});
    GlobalChecks checks = new GlobalChecks(Rules.fromSettings(""), races, 0, false);
    GlobalMemory memory = new GlobalMemory(address -> window, new GridSync(), checks);
    BlockOrder[] blocks = {order(0, fast), order(1, fast)};
    List<String> outcome = new ArrayList<>();
    for (int step = 0; step < 10; step++) {
      BlockOrder block = blocks[random.nextInt(4) / 3];
      if (random.nextInt(4) == 0) {
        block.passBarrier();
      }
      block.enter(random.nextInt(2));
      races.enter(block);
      checks.site = 4L * step;
      try {
        outcome.add(access(memory, random, fast));
      } catch (Race race) {
        outcome.add("race");
        return outcome;
      } catch (KernelFault betweenLanes) {
        outcome.add(betweenLanes.getMessage());
      }
      if (launch.unexcused() != null) {
        // A write that races with a read is only suspected, until the launch ends.
        outcome.set(step, "race");
        return outcome;
      }
    }
    outcome.add(Arrays.toString(bytes.array()));
    return outcome;
  }

  /** A wave that has signalled is never logged. */
  private static BlockOrder order(int index, boolean logged) {
    BlockOrder order = new BlockOrder(index, 2, () -> false);
    for (int wave = 0; !logged && wave < 2; wave++) {
      order.enter(wave);
      order.signalled();
    }
    return order;
  }

  private static String access(GlobalMemory memory, Random random, boolean fast) {
    int size = SIZES[random.nextInt(SIZES.length)];
    int row = 4 << random.nextInt(4);
    int step = random.nextInt(5) == 0 ? size * random.nextInt(3) : size;
    int pitch = size * random.nextInt(24);
    int[] offsets = IntStream.range(0, LANES).map(i -> i % row * step + i / row * pitch).toArray();
    long start =
        START + (random.nextBoolean() ? 128 * random.nextInt(8) : size * random.nextInt(99));
    long[] masks = {0xffff_ffffL, 0xffff_ffffL, 0xfff, 0xfff00, 4, random.nextInt(1, 1 << 30)};
    long lanes = masks[random.nextInt(masks.length)];
    Reach reach =
        fast
            ? memory.reach.set(start, LanePattern.of(offsets), lanes, size, new long[Long.SIZE])
            : memory.reach.set(
                IntStream.of(offsets).mapToLong(n -> start + n).toArray(), lanes, size);
    if (random.nextInt(3) != 0) {
      memory.load(reach);
      return IntStream.range(0, LANES)
          .filter(lane -> (lanes >> lane & 1) != 0)
          .mapToObj(lane -> memory.loaded()[(size - 1) / 4][lane])
          .toList()
          .toString();
    }
    int[] word = new int[LANES];
    Arrays.fill(word, 0x0101_0101 * random.nextInt(3));
    memory.store(reach, new int[][] {word, word});
    return "stored";
  }
}
