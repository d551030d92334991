package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.simulator.Dispatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Structs that are passed by value. */
class ArgumentChecks extends OnGpu {
  private record Struct(int alignment, int size) {
    String kernel() {
      return "take_" + alignment + "_" + size;
    }

    String source() {
      return """
          struct alignas(%2$d) %1$s_s { signed char c[%3$d]; };
          extern "C" __global__ void %1$s(int *out, %1$s_s s, int last) {
            out[0] = s.c[0], out[1] = s.c[%3$d / 2], out[2] = s.c[%3$d - 1], out[3] = last;
          }
          """
          .formatted(kernel(), alignment, size);
    }
  }

  private static final List<Struct> EVERYWHERE =
      List.of(new Struct(1, 3), new Struct(16, 48), new Struct(64, 128), new Struct(4, 4000));

  /** NVIDIA's compiler refuses the large ones itself. */
  private static final List<Struct> ON_EVERY_ROCM =
      List.of(new Struct(128, 128), new Struct(4, 65_000));

  private static final List<Struct> ON_SOME =
      List.of(
          new Struct(256, 256),
          new Struct(32_768, 32_768),
          new Struct(4, 66_000),
          new Struct(4, 130_000),
          new Struct(65_536, 65_536),
          new Struct(4, 140_000));

  private GpuModule load() {
    StringBuilder source =
        new StringBuilder(
            """
            struct View { int *data; };
            extern "C" __global__ void through(View view, int value) { *view.data = value; }
            """);
    (onAmd() ? List.of(EVERYWHERE, ON_EVERY_ROCM, ON_SOME) : List.of(EVERYWHERE))
        .forEach(structs -> structs.forEach(struct -> source.append(struct.source())));
    return own(gpu.load(Hiprtc.compile(source.toString(), gpu.target())));
  }

  @Test
  void aStructOfAnySizeAndAlignmentArrivesIntactOrIsRefused() {
    GpuModule structs = load();
    EVERYWHERE.forEach(struct -> arrives(structs.kernel(struct.kernel()), struct));
    if (onAmd()) {
      ON_EVERY_ROCM.forEach(struct -> arrives(structs.kernel(struct.kernel()), struct));
      for (Struct struct : ON_SOME) {
        Kernel kernel;
        try {
          kernel = structs.kernel(struct.kernel());
        } catch (IllegalArgumentException e) {
          assertThat(e).hasMessageContainingAll(struct.kernel(), "HIP", "in a buffer");
          continue;
        }
        arrives(kernel, struct);
      }
    }
  }

  @Test
  void aStructOfOnePointerIsPassedAsAnyOther() {
    Kernel through = load().kernel("through");
    DeviceBuffer out = own(gpu.upload(new byte[4]));
    ByteBuffer view = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
    through.launch(stream, ONE_THREAD, view.putLong(0, out.address()), 7);
    if (simulated) {
      assertThat(dispatches("through").get(0).arguments().getLong(0)).isEqualTo(out.address());
    } else {
      assertThat(bytesOf(out)).containsExactly(7, 0, 0, 0);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                through.launch(stream, ONE_THREAD, ByteBuffer.allocate(4).order(LITTLE_ENDIAN), 7));
  }

  /** Launches often enough for a large block to go round the runtime's pool of arguments. */
  private void arrives(Kernel kernel, Struct struct) {
    byte[] bytes = randomBytes(struct.size);
    DeviceBuffer out = own(gpu.allocate(16));
    Runnable launch =
        () ->
            kernel.launch(stream, ONE_THREAD, out, ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN), 42);
    for (int round = 0; round < 10; round++) {
      out.fill32(0, stream);
      if (round == 0) {
        own(stream.capture(launch)).run(stream);
      } else {
        launch.run();
      }
      int[] got = new int[4];
      out.download(got, stream);
      if (simulated) {
        List<Dispatch> all = dispatches(struct.kernel());
        ByteBuffer block = all.get(round).arguments();
        int start = Math.max(struct.alignment, 8);
        assertThat(block.slice(start, struct.size).mismatch(ByteBuffer.wrap(bytes))).isEqualTo(-1);
        assertThat(block.getInt((start + struct.size + 3) & -4)).isEqualTo(42);
      } else {
        assertThat(got)
            .as("%s", struct)
            .containsExactly(bytes[0], bytes[struct.size / 2], bytes[struct.size - 1], 42);
      }
    }
  }
}
