package dev.rocmloader.emulator.internal.forms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.instructions.InstructionSet;
import dev.rocmloader.emulator.internal.lanes.LanePattern;
import dev.rocmloader.emulator.internal.memory.GlobalMemory;
import dev.rocmloader.emulator.internal.memory.Lds;
import dev.rocmloader.emulator.internal.wave.Temporaries;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A result that is told from patterns must be the one that computing each lane gives. */
class KnownResultsTest {
  private static final int REGISTERS = 6;
  private static final int MODE = 0xf0;
  private static final int ROUNDS = 40;
  private static final int RUNS = 120;
  private static final int[] EDGES = {0, 1, 2, 31, 32, 64, 1 << 10, 1 << 24, 1 << 31, 0x3ff};

  private static final List<IntUnaryOperator> OFFSETS =
      List.of(
          lane -> 0,
          lane -> 0,
          lane -> lane,
          lane -> 4 * lane,
          lane -> -lane,
          lane -> lane & 1,
          lane -> lane % 16 | lane / 16 << 10,
          lane -> lane ^ 5,
          lane -> lane << 24);

  static Stream<String> lines() {
    return Stream.of(
            "v_mov_b32_e32|v0,{v1,s2}",
            "v_mov_b64_e32|v[0:1],v[2:3]",
            "v_{add,sub,subrev,mul_lo,mul_hi,min,max}_u32|v0,{v0,s2},v1",
            "v_{add,sub,min,max}_i32|v0,v2,v1",
            "v_add_u32_e64|v0,v1,v2|clamp",
            "v_mul_u32_u24|v0,v1,v2",
            "v_{and,or,xor,lshlrev,lshrrev}_b32|v0,{v0,s2,2},v1",
            "v_ashrrev_i32|v0,{31,s2,0},v1",
            "v_{lshlrev_b64,lshrrev_b64,ashrrev_i64}|v[0:1],{2,v4},v[2:3]",
            "v_{add3_u32,xad_u32,add_lshl_u32,lshl_add_u32,lshl_or_b32}|v0,v1,v2,v3",
            "v_{or3_b32,and_or_b32,bfe_u32,bfe_i32,mad_u32_u24}|v0,v1,v2,v3",
            "v_bfe_{u32,i32}|v0,v1,{0,10},10",
            "v_lshl_add_u64|v[0:1],v[2:3],{0,2},{v[4:5],s[2:3]}",
            "v_{add,sub,subrev}_co_u32|v0,vcc,{s2,v2},v1",
            "v_{addc,subb}_co_u32|v0,vcc,v1,v2,vcc",
            "v_mad_{u64_u32,i64_i32}|v[0:1],s[4:5],v2,{v3,s2},{v[4:5],0}",
            "v_cndmask_b32|v0,{v1,0},v2,vcc",
            "v_cmp_{lt,ge,eq,ne}_{u32,i32}|vcc,{s2,v2},v1",
            "v_cmp_{gt,le}_{u64,i64,f64}|vcc,v[0:1],v[2:3]",
            "v_mbcnt_{lo,hi}_u32_b32|v0,{-1,s2},v1",
            "v_cvt_f32_i32|v0,v1",
            "v_mul_f32|v0,v1,v2")
        .flatMap(forms -> Table.expand(forms).stream())
        .map(line -> line.replace("|", " ").replace(",", ", "));
  }

  @ParameterizedTest
  @MethodSource("lines")
  void givesWhatEachLaneWould(String line) {
    LaneOperation hot = translate(line);
    hot.count(MODE, false, HotShapes.LANES);
    hot.count(MODE, true, HotShapes.LANES);
    Random random = new Random(line.hashCode());
    int told = 0;
    for (int round = 0; round < ROUNDS; round++) {
      int size = random.nextBoolean() ? 32 : 64;
      LanePattern[] patterns = new LanePattern[REGISTERS];
      int alone = round % 2 == 0 ? random.nextInt(REGISTERS) : -1;
      Arrays.setAll(
          patterns, i -> alone < 0 || i == alone ? pattern(random, size) : LanePattern.UNIFORM);
      long kept = random.nextLong();
      for (int run = 0; run < RUNS; run++) {
        Wave wave = wave(size, patterns, new Random(kept), random);
        Wave plain = wave.copy(wave.lds);
        (run % 2 == 0 ? hot : hot.frozen()).execute(wave);
        told += wave.register(0).knows(wave.exec()) ? 1 : 0;
        inPasses(hot, plain);
        if (!wave.holdsTheSameAs(plain)) {
          assertThat(registers(wave)).as("round %d", round).isDeepEqualTo(registers(plain));
        }
      }
    }
    assertThat(told).isGreaterThan(RUNS / 4);
  }

  private static void inPasses(LaneOperation operation, Wave wave) {
    // A wave that indexes by 0 gives the same, but never reaches a fused loop.
    wave.indexedOperands = 1;
    operation.execute(wave);
  }

  private static LanePattern pattern(Random random, int size) {
    IntUnaryOperator offset = OFFSETS.get(random.nextInt(OFFSETS.size()));
    return LanePattern.of(IntStream.range(0, size).map(offset).map(n -> n + 64).toArray());
  }

  /** Most numbers stay for a round, so that what is learnt is asked for again with some others. */
  private static Wave wave(int size, LanePattern[] patterns, Random kept, Random fresh) {
    Wave wave = new Wave(size, new GlobalMemory(address -> null), new Lds(0), 0, new Temporaries());
    wave.mode = MODE;
    for (int register = 0; register < REGISTERS; register++) {
      int first = number(kept, fresh);
      LanePattern pattern = patterns[register];
      wave.scalars[register] = number(kept, fresh);
      wave.register(register).set(pattern.fits(first) ? first : 64, pattern, wave.allLanes());
    }
    long[] masks = {-1, -1, -1, 0xffff, 0xff0, kept.nextLong() | 2, 0};
    wave.setMask(Wave.VCC, masks[(fresh.nextInt(8) == 0 ? fresh : kept).nextInt(masks.length)]);
    wave.setMask(Wave.EXEC, masks[fresh.nextInt(masks.length - 1)]);
    return wave;
  }

  private static int number(Random kept, Random fresh) {
    int usual = number(kept);
    return fresh.nextInt(4) == 0 ? number(fresh) : usual;
  }

  private static int number(Random random) {
    int edge = EDGES[random.nextInt(EDGES.length)];
    return switch (random.nextInt(4)) {
      case 0 -> edge - random.nextInt(300);
      case 1 -> random.nextInt() & -64;
      default -> edge;
    };
  }

  private static LaneOperation translate(String line) {
    return (LaneOperation) InstructionSet.translate(line, 0, Generation.CDNA3);
  }

  private static int[][] registers(Wave wave) {
    return IntStream.rangeClosed(0, REGISTERS)
        .mapToObj(i -> i < REGISTERS ? wave.read(i) : wave.scalars)
        .toArray(int[][]::new);
  }
}
