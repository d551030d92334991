package dev.rocmloader.tests.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Extent;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.WorkgroupMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LaunchChecks extends OnGpu {
  @Test
  void saxpyReachesEachDeviceFromAnotherThread() {
    int n = 1000;
    for (Device device : Hip.devices()) {
      Kernel saxpy = own(device.load(code())).kernel("saxpy");
      float[] values = new float[n];
      Arrays.fill(values, 3);
      DeviceBuffer x = own(device.upload(values));
      DeviceBuffer y = own(device.upload(values));
      CompletableFuture.runAsync(
              () -> saxpy.launch(Grid.covering(n).withBlock(256), n, 2f, x, y),
              work -> new Thread(work).start())
          .join();
      y.download(values);
      if (simulated) {
        Dispatch dispatch = dispatches("saxpy").get(device.ordinal());
        assertThat(dispatch.gpu()).isEqualTo(device.ordinal());
        assertThat(dispatch.grid()).isEqualTo(new Extent(4, 1, 1));
        assertThat(dispatch.block()).isEqualTo(new Extent(256, 1, 1));
        assertThat(dispatch.arguments().slice(0, 24))
            .isEqualTo(
                little(24).putInt(n).putFloat(2).putLong(x.address()).putLong(y.address()).flip());
      } else {
        assertThat(values).containsOnly(9);
      }
    }
  }

  @Test
  void oneBundleGetsEachDevicesOwnWaveSize() {
    for (Device device : Hip.devices()) {
      Kernel nothing = own(device.load(code().bytes())).kernel("nothing");
      int wave = device.target().processor().matches("gfx[89].*") ? 64 : 32;
      assertThat(nothing.waveSize()).isEqualTo(wave);
      nothing.launch(Grid.covering(1000).withWaves(1));
      nothing.launch(Grid.covering(1000, 9));
      if (simulated) {
        List<Dispatch> both =
            dispatches("nothing").subList(2 * device.ordinal(), 2 * device.ordinal() + 2);
        assertThat(both)
            .extracting(Dispatch::block)
            .containsExactly(new Extent(wave, 1, 1), new Extent(wave, 4, 1));
        assertThat(both)
            .extracting(Dispatch::grid)
            .containsExactly(new Extent(1024 / wave, 1, 1), new Extent(1024 / wave, 3, 1));
      }
    }
  }

  @Test
  void aLoneNullIsOneArgument() {
    Object[] lone = null;
    Kernel nothing = module.kernel("nothing");
    String message = catchThrowable(() -> nothing.launch(ONE_THREAD, (Object) null)).getMessage();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> nothing.launch(ONE_THREAD, lone))
        .withMessage(message);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> nothing.prepare(ONE_THREAD, lone))
        .withMessage(message);
  }

  @Test
  void everyKindOfArgumentArrives() {
    DeviceBuffer out = own(gpu.allocate(64));
    ByteBuffer pair = little(16).put(0, (byte) 2).putDouble(8, 3.5);
    module
        .kernel("every_kind")
        .launch(stream, ONE_THREAD, (byte) 1, pair, out, (short) -4, true, 1L << 40, 7.25, null);
    if (simulated) {
      ByteBuffer got = dispatches("every_kind").get(0).arguments();
      assertThat(
              List.of(got.get(0), got.get(8), got.getDouble(16), got.getLong(24), got.getShort(32)))
          .isEqualTo(List.of((byte) 1, (byte) 2, 3.5, out.address(), (short) -4));
      assertThat(List.of(got.get(34), got.getLong(40), got.getDouble(48), got.getLong(56)))
          .isEqualTo(List.of((byte) 1, 1L << 40, 7.25, 0L));
    } else {
      double[] got = new double[8];
      out.download(got, stream);
      assertThat(got).containsExactly(1, 2, 3.5, -4, 1, 1L << 40, 7.25, 1);
    }
  }

  @Test
  void aPreparedLaunchTakesItsArgumentsAtEachRun() {
    DeviceBuffer first = own(gpu.upload(new long[1]));
    DeviceBuffer second = own(gpu.upload(new long[1]));
    Launch launch = module.kernel("append").prepare(ONE_THREAD, first, 1);
    launch.run(stream);
    launch.setInt(1, 2).run(stream);
    launch.set(0, second).run();
    launch.setGrid(Grid.covering(0)).run(stream);
    assertThat(List.of(appended(first), appended(second))).containsExactly(12L, 2L);
  }

  @Test
  void allOfTheDevicesLdsCanBeUsed() {
    Kernel reverse = module.kernel("reverse");
    int limit = gpu.info().arch().ldsPerWorkgroup();
    int words = (limit - reverse.lds()) / 4;
    WorkgroupMemory plan =
        WorkgroupMemory.after(reverse.lds())
            .add("words", WorkgroupMemory.Type.INT, words)
            .plan(gpu.info().arch());
    int[] data = {1, 2, 3, 4};
    DeviceBuffer buffer = own(gpu.upload(data));
    reverse.launch(Grid.blocks(1).withBlock(4).withWorkgroupMemory(plan), buffer, words);
    buffer.download(data);
    if (simulated) {
      assertThat(dispatches("reverse").get(0).lds()).isEqualTo(limit);
    } else {
      assertThat(data).containsExactly(4, 3, 2, 1);
    }
  }

  @Test
  void globalsCanBeReadAndWritten() {
    int[] counter = new int[1];
    module.global("counter").download(counter);
    assertThat(counter).containsExactly(41);
    assertThat(module.global("table").size()).isEqualTo(16);
    module.global("table").upload(new float[] {0, 100});
    module.kernel("count").launch(ONE_THREAD, 1);
    module.global("counter").download(counter);
    assertThat(counter).containsExactly(simulated ? 41 : 141);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> module.global("absent"))
        .withMessageContaining("absent");
  }

  @Test
  void aTemplateIsFoundByItsNameExpression() {
    DeviceBuffer out = own(gpu.upload(new int[1]));
    module.kernel("store<int, 7>").launch(ONE_THREAD, out);
    if (simulated) {
      assertThat(dispatches("_Z5storeIiLi7EEvPT_")).hasSize(1);
    } else {
      assertThat(bytesOf(out)).containsExactly(7, 0, 0, 0);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> module.kernel("stow"))
        .withMessageContainingAll("no kernel \"stow\"", "store<int, 7>(int*)");
  }

  @Test
  void attributesAndOccupancyDescribeTheKernel() {
    Kernel reverse = module.kernel("reverse");
    assertThat(reverse.maxBlockSize()).isEqualTo(128);
    assertThat(reverse.lds()).isEqualTo(1024);
    assertThat(reverse.registers()).isPositive();
    assertThat(reverse.scratch()).isZero();
    assertThat(reverse.blocksPerMultiprocessor(128, 40_000))
        .isPositive()
        .isLessThan(reverse.blocksPerMultiprocessor(128, 0));
    assertThat(reverse.blocksPerMultiprocessor(256, 0)).isZero();
    assertThat(reverse.suggestedBlockSize(40_000)).isEqualTo(128);
    assertThat(module.kernelNames()).contains("saxpy", "reverse");
  }

  @Test
  void wrongArgumentsNameTheKernelAndTheArgument() {
    Kernel saxpy = module.kernel("saxpy");
    DeviceBuffer x = own(gpu.allocate(4));
    refused(saxpy, "saxpy takes 4 arguments, but got 3", 1, 2f, x);
    refused(saxpy, "Argument 1 of saxpy is float, but got a double", 1, 2.0, x, x);
    refused(saxpy, "Argument 0 of saxpy is int, but got a buffer", x, 2f, x, x);
    refused(saxpy, "Argument 0 of saxpy is int, but got null", null, 2f, x, x);
    refused(saxpy, "Argument 2 of saxpy is const float*", 1, 2f, 3, x);
    refused(saxpy, "Upload an array first", 1, 2f, new float[1], x);
    refused(saxpy, "but got a String", 1, "2", x, x);
    refused(
        module.kernel("every_kind"),
        "Argument 1 of every_kind is Pair, but got a ByteBuffer of 9",
        (byte) 1,
        little(9),
        x,
        (short) 0,
        true,
        0L,
        0.0,
        null);
    refused(saxpy, "Use Device.wrap", 1, 2f, x.address(), x);
    Launch launch = saxpy.prepare(ONE_THREAD, 1, 2f, x, x);
    assertThatIllegalArgumentException().isThrownBy(() -> launch.setDouble(1, 2));
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> launch.set(4, x))
        .withMessageContaining("saxpy");
  }

  @Test
  void impossibleGridsAreRefusedBeforeTheLaunch() {
    Kernel reverse = module.kernel("reverse");
    DeviceBuffer x = own(gpu.allocate(4));
    int lds = gpu.info().arch().ldsPerWorkgroup();
    Map.of(
            Grid.blocks(1).withWorkgroupMemory(WorkgroupMemory.after(0).plan(gpu.info().arch())),
                "but it has 1024",
            Grid.blocks(1).withBlock(129), "takes 128 in all",
            Grid.blocks(1).withBlock(65536, 65536, 65536), "too large",
            Grid.blocks(1).withWaves(Integer.MAX_VALUE), "too large",
            Grid.covering(Long.MAX_VALUE), "along x",
            Grid.covering(1, 1L << 40), "along y",
            Grid.blocks(1).withLds(lds - 1023), "exceed the device's " + lds)
        .forEach(
            (grid, message) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> reverse.launch(grid, x, 1))
                    .withMessageContainingAll("reverse", message));
    if (onAmd()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> reverse.launch(Grid.blocks(1 << 25).withBlock(128), x, 1));
    }
    if (simulated) {
      assertThat(dispatches("reverse")).isEmpty();
    }
  }

  @Test
  void aBinaryThatCannotLoadIsExplained() {
    TargetId other = TargetId.parse(onAmd() ? "gfx902" : "sm_75");
    byte[] foreign = Hiprtc.compile("__global__ void k() {}", other).bytes();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.load(foreign))
        .withMessageContainingAll(other.toString(), gpu.target().processor());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.load(Arrays.copyOf(code().bytes(), 600)));
    assertThatIllegalArgumentException().isThrownBy(() -> gpu.load(new byte[0]));
  }

  @Test
  void ptxLoadsOnNvidia() {
    assumeFalse(onAmd());
    String ptx = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry idle() { ret; }\n";
    assertThat(own(gpu.load(ptx.getBytes(UTF_8))).kernelNames()).containsExactly("idle");
  }

  private static void refused(Kernel kernel, String message, Object... arguments) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.launch(ONE_THREAD, arguments))
        .satisfies(e -> assertThat(e.getMessage().replaceAll(" \\(\\w+\\)", "")).contains(message));
  }

  private static ByteBuffer little(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
