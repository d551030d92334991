package dev.rocmloader.hip.internal.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.internal.driver.LoggingDriver;
import dev.rocmloader.hip.internal.memory.DeviceMemory;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.Parameter;
import dev.rocmloader.hsa.internal.launch.Parameter.Kind;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class KernelArgumentsTest {
  private final OpenDevice device = new LoggingDriver().open(0);
  private final KernelArguments layout =
      layout("k", List.of(new Parameter(4, Kind.VALUE, "n"), new Parameter(8, Kind.POINTER, "")));
  private final ArgumentBlock block =
      new ArgumentBlock(ByteBuffer.allocate(layout.layout.size), 4096);

  @Test
  void eachPointerLeadsToItsValue() {
    Region buffer = new DeviceMemory(device).allocate(64, false, null).slice(40, 8);
    layout.link(block);
    put(0, 7);
    put(1, buffer);
    assertThat(block.bytes().getInt((int) (block.bytes().getLong(0) - block.address())))
        .isEqualTo(7);
    assertThat(block.bytes().getLong((int) (block.bytes().getLong(8) - block.address())))
        .isEqualTo(41);
  }

  @Test
  void kernelsThatTakeTurnsWithABlockEachGetTheirOwnPointers() {
    KernelArguments other = layout("other", List.of(new Parameter(8, Kind.VALUE, "")));
    layout.link(block);
    other.link(block);
    block.bytes().putLong(8, -1);
    layout.link(block);
    put(1, null);
    assertThat(block.bytes().getLong((int) (block.bytes().getLong(8) - block.address()))).isZero();
  }

  @Test
  void onlyALongForAPointerIsTakenForAnAddress() {
    assertThatThrownBy(() -> put(1, 5L))
        .hasMessage("Argument 1 of k is a pointer, but got a long. Use Device.wrap on an address.");
    assertThatThrownBy(() -> put(1, 5.0)).hasMessageEndingWith("got a double.");
    assertThatThrownBy(() -> put(0, 5L))
        .hasMessage("Argument 0 (n) of k is a value of 4 bytes, but got a long of 8 bytes.");
  }

  @Test
  void anotherDevicesBufferIsRefused() {
    Region foreign = new DeviceMemory(new LoggingDriver().open(1)).allocate(8, false, null);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> put(1, foreign))
        .withMessageContaining("buffer of device 1");
  }

  private KernelArguments layout(String kernel, List<Parameter> parameters) {
    return new KernelArguments(new ArgumentLayout(kernel, parameters), device, Handles.NONE);
  }

  private void put(int index, Object value) {
    if (value instanceof Region buffer) {
      layout.put(block.bytes(), index, buffer);
    } else {
      layout.layout.put(block.bytes(), index, value, (target, at) -> 0);
    }
  }
}
