package dev.rocmloader.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.target.WorkgroupMemory.Range;
import dev.rocmloader.target.WorkgroupMemory.Type;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorkgroupMemoryTest {
  private static final ArchInfo GFX942 = ArchInfo.of(TargetId.parse("gfx942"));

  @Test
  void addressesAreAlignedOnTopOfTheStaticLds() {
    WorkgroupMemory plan =
        WorkgroupMemory.after(6)
            .add("flag", Type.BYTE)
            .add("sums", Type.DOUBLE, 3)
            .addAligned("tile", Type.HALF, 64, 4, 4)
            .plan(GFX942);
    assertThat(plan.ranges())
        .containsExactly(
            new Range("flag", 0, 1), new Range("sums", 2, 24), new Range("tile", 58, 32));
    assertThat(plan.offsets()).containsExactly(0, 2, 58);
    assertThat(plan.offset("sums")).isEqualTo(2);
    assertThat(plan.defines())
        .containsExactly("-DLDS_OFFSET_flag=0", "-DLDS_OFFSET_sums=2", "-DLDS_OFFSET_tile=58");
    assertThat(List.of(plan.staticBytes(), plan.dynamicBytes(), plan.totalBytes()))
        .containsExactly(6, 90, 96);
  }

  @Test
  void nvidiaOffsetsCountFromTheNextMultipleOf16() {
    WorkgroupMemory plan =
        WorkgroupMemory.after(4)
            .add("sums", Type.DOUBLE, 2)
            .plan(ArchInfo.of(TargetId.parse("sm_90")));
    assertThat(List.of(plan.offset("sums"), plan.dynamicBytes(), plan.totalBytes()))
        .containsExactly(0, 16, 32);
  }

  @Test
  void randomPlansAreAlignedDisjointAndTight() {
    Map<Type, Integer> sizes =
        Map.of(
            Type.BYTE,
            1,
            Type.SHORT,
            2,
            Type.HALF,
            2,
            Type.INT,
            4,
            Type.FLOAT,
            4,
            Type.LONG,
            8,
            Type.DOUBLE,
            8,
            Type.VECTOR128,
            16);
    Random random = new Random(2);
    for (int round = 0; round < 500; round++) {
      int base = random.nextInt(1000);
      List<Type> types =
          random.ints(random.nextInt(10), 0, 8).mapToObj(n -> Type.values()[n]).toList();
      int[] counts = random.ints(types.size(), 1, 300).toArray();
      WorkgroupMemory.Builder builder = WorkgroupMemory.after(base);
      for (int i = 0; i < types.size(); i++) {
        builder.add("a" + i, types.get(i), counts[i]);
      }
      WorkgroupMemory plan = builder.plan(GFX942);
      int end = 0;
      for (int i = 0; i < types.size(); i++) {
        Range range = plan.ranges().get(i);
        int size = sizes.get(types.get(i));
        assertThat((base + range.offset()) % size).isZero();
        assertThat(range.offset()).isBetween(end, end + size - 1);
        assertThat(range.size()).isEqualTo(size * counts[i]);
        end = range.offset() + range.size();
      }
      assertThat(plan.dynamicBytes()).isEqualTo(end);
    }
  }

  @Test
  void theLimitIsTheDevicesAndCountsStaticLds() {
    assertThat(WorkgroupMemory.after(4).add("a", Type.INT, 16383).plan(GFX942).totalBytes())
        .isEqualTo(65536);
    WorkgroupMemory.Builder over = WorkgroupMemory.after(4).add("a", Type.INT, 16384);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> over.plan(GFX942))
        .withMessageContainingAll("65540", "65536", "gfx942");
    assertThat(over.plan(ArchInfo.of(TargetId.parse("gfx950"))).totalBytes()).isEqualTo(65540);
  }

  @Test
  void sizesThatOverflowOnlyTogetherAreRefused() {
    WorkgroupMemory.Builder builder =
        WorkgroupMemory.after(2)
            .add("a", Type.BYTE, Integer.MAX_VALUE)
            .add("b", Type.BYTE, Integer.MAX_VALUE);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder.plan(GFX942))
        .withMessageContaining("4294967296");
  }

  @Test
  void aRefusedArrayLeavesThePlanAsItWas() {
    WorkgroupMemory.Builder builder = WorkgroupMemory.after(0).add("a", Type.INT, 2);
    Map<String, Runnable> mistakes =
        Map.of(
            "placed twice", () -> builder.add("a", Type.INT, 1),
            "unknown size", () -> builder.add("b", Type.INT, 4, -1),
            "overflows", () -> builder.add("b", Type.LONG, 1L << 32, 1L << 32),
            "power of two", () -> builder.addAligned("b", Type.INT, 12, 1),
            "C identifier", () -> builder.add("b=1 -DX", Type.INT, 1));
    mistakes.forEach(
        (reason, mistake) ->
            assertThatIllegalArgumentException()
                .isThrownBy(mistake::run)
                .withMessageContaining(reason));
    assertThat(builder.plan(GFX942).ranges()).containsExactly(new Range("a", 0, 8));
  }
}
