package dev.rocmloader.hip.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hip.Aligned;
import dev.rocmloader.hip.Length;
import dev.rocmloader.hsa.internal.struct.Struct;
import java.nio.ByteBuffer;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StructTest {
  record Inner(char unit, boolean flag) {}

  record Outer(byte tag, @Aligned(8) @Length({2, 1}) Inner[][] inner, @Length(2) float[] tail) {}

  @Test
  void aRecordComesBackAsItWasWritten() {
    Inner[][] inner = {{new Inner('\uffee', true)}, {new Inner('b', false)}};
    Outer outer = new Outer((byte) -1, inner, new float[] {-0f, 2});
    Struct struct = Struct.of(Outer.class);
    assertThat(struct)
        .hasToString("the record Outer of 24 bytes (tag at 0, inner at 8, tail at 16)");
    ByteBuffer bytes = ByteBuffer.allocate(32);
    struct.write(bytes, 8, outer, (handle, at) -> 0);
    assertThat(struct.read(bytes, 8)).usingRecursiveComparison().isEqualTo(outer);
  }

  record Empty() {}

  record Text(String name) {}

  record Unsized(int[] values) {}

  record SizedNumber(@Length(2) int value) {}

  record Huge(@Length({1 << 16, 1 << 16}) long[][] values) {}

  record Odd(@Aligned(12) int value) {}

  record Chain(int value, Chain next) {}

  @Test
  void whatCHasNoFormForIsNamed() {
    Map.of(
            Empty.class, "with components",
            Text.class, "Text.name is a String",
            Unsized.class, "Unsized.values needs a positive @Length",
            SizedNumber.class, "SizedNumber.value",
            Huge.class, "larger than the limit",
            Odd.class, "power of two",
            Chain.class, "not hold itself")
        .forEach(
            (type, message) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> Struct.of(type))
                    .withMessageContaining(message));
  }
}
