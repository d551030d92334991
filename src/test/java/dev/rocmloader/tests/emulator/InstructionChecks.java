package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.Kernel;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Instructions that need more than one wave, real memory, or the compiler to say what they mean.
 */
public class InstructionChecks extends OnEmulator {
  static List<Device> devices() {
    return Hip.devices();
  }

  private Kernel kernel(Device device, String name) {
    return load(device, "instructions.hip").kernel(name);
  }

  private static Device chip(String name) {
    return devices().stream()
        .filter(each -> each.target().processor().equals(name))
        .findAny()
        .orElseThrow();
  }

  @ParameterizedTest
  @MethodSource("devices")
  void aWholeGridMeetsAtItsBarrier(Device device) {
    DeviceBuffer sums = own(device.allocate(80));
    kernel(device, "grid_barrier").launch(Grid.blocks(10).withBlock(128).cooperative(), sums, 3);
    assertThat(sums.slice(0, 40).downloadInts()).containsOnly(10 * (1 + 2 + 3));
  }

  @ParameterizedTest
  @MethodSource("devices")
  void wavesKeepPaceOnceRacesAreAllowed(Device device) {
    DeviceBuffer out = own(device.allocate(1024));
    Kernel kernel = kernel(device, "keeping_pace");
    kernel.launch(Grid.blocks(1).withBlock(256), out);
    assertThatThrownBy(device::synchronize).hasMessageContaining("in a race");
    System.setProperty("rocm.loader.checks", "bounds,unwritten,barriers");
    try {
      kernel.launch(Grid.blocks(1).withBlock(256), out);
      assertThat(out.downloadFloats()).containsOnly(16);
    } finally {
      System.clearProperty("rocm.loader.checks");
    }
  }

  @Test
  void gfx90aWouldDropAFloatAtomicOnTheHostsMemory() {
    for (Device device : List.of(chip("gfx90a"), chip("gfx942"))) {
      Kernel add = kernel(device, "hardware_add");
      DeviceBuffer own = own(device.allocate(4));
      add.launch(ONE_THREAD, own);
      assertThat(own.downloadFloats()).containsExactly(1);
      HostBuffer hosts = own(device.allocatePinned(4));
      add.launch(ONE_THREAD, hosts);
      if (device.equals(chip("gfx90a"))) {
        assertThatThrownBy(device::synchronize)
            .hasMessageContaining("drops on fine-grained memory");
      } else {
        assertThat(hosts.downloadFloats()).containsExactly(1);
      }
    }
  }

  @Test
  void eachLaneGetsAColumnOfItsTile() {
    Device device = chip("gfx950");
    long[] tile = new Random(1).longs(64).toArray();
    DeviceBuffer out = own(device.allocate(3 * 512));
    kernel(device, "transposed")
        .launch(Grid.blocks(1).withBlock(64), own(device.upload(tile)), out);
    long[] expected = new long[3 * 64];
    for (int i = 0; i < expected.length; i++) {
      int bits = 16 >> (i / 64);
      for (int row = 0; row < 64 / bits; row++) {
        int at = i % 64 / 16 * 1024 + (16 * row + i % 16) * bits;
        expected[i] |= (tile[at / 64] >>> at & ((1 << bits) - 1)) << (row * bits);
      }
    }
    assertThat(out.downloadLongs()).isEqualTo(expected);
  }

  @Test
  void scaledConversionsPickTheirParts() {
    Device device = chip("gfx950");
    float[] in = new float[33];
    float[] expected = new float[36];
    for (int i = 0; i < 32; i++) {
      in[i] = i < 16 ? i : 16 - i;
      expected[i % 16 * 2 + i / 16] = in[i];
    }
    in[32] = 2.9f; // Only its exponent counts.
    System.arraycopy(new float[] {2, 3, 2, 3}, 0, expected, 32, 4);
    DeviceBuffer out = own(device.allocate(16));
    DeviceBuffer back = own(device.allocate(4 * 36));
    kernel(device, "scaled").launch(ONE_THREAD, own(device.upload(in)), out, back);
    assertThat(out.downloadInts()).containsExactly(0x11113211, 0x11321111, 0x3c381111, 0x11114511);
    assertThat(back.downloadFloats()).isEqualTo(expected);
  }
}
