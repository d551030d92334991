package dev.rocmloader.tests.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The base of the checks that run a file of kernels, compiled with -g, on each emulated GPU. */
abstract class OnBugs {
  /** Two waves of 64 lanes, or four of 32. */
  static final Grid BLOCK = Grid.blocks(1).withBlock(128);

  private static final Map<String, GpuModule> MODULES = new HashMap<>();

  private final String file;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @MethodSource("devices")
  @interface OnEachGpu {}

  static List<Device> devices() {
    return Hip.devices();
  }

  OnBugs(String file) {
    this.file = file;
  }

  GpuModule module(Device gpu) {
    return module(gpu, file);
  }

  private static GpuModule module(Device gpu, String name) {
    return MODULES.computeIfAbsent(
        name + gpu,
        unused ->
            gpu.load(
                Hiprtc.source(OnEmulator.source(name))
                    .name(name)
                    .options("-g")
                    .target(gpu.target())
                    .compile()));
  }

  /** The file and line of a comment. */
  String at(String mark) {
    List<String> lines = OnEmulator.source(file).lines().toList();
    int index =
        IntStream.range(0, lines.size())
            .filter(i -> lines.get(i).endsWith("// at: " + mark))
            .findFirst()
            .orElseThrow();
    return file + ":" + (index + 1) + ",";
  }

  @AfterEach
  void close() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T own(T resource) {
    opened.push(resource);
    return resource;
  }

  DeviceBuffer zeros(Device gpu, int count) {
    return own(gpu.upload(new int[count]));
  }

  /** Closes after the check, as the emulator reads its settings for each kernel. */
  void set(String setting, String value) {
    System.setProperty("rocm.loader." + setting, value);
    own(() -> System.clearProperty("rocm.loader." + setting));
  }

  void run(Device gpu, String kernel, Grid grid, Object... arguments) {
    module(gpu).kernel(kernel).launch(grid, arguments);
    gpu.synchronize();
  }

  /** Gives the message of the exception that a launch must end in. The next launch must work. */
  String faultOf(Device gpu, String kernel, Grid grid, Object... arguments) {
    String message =
        assertThatThrownBy(() -> run(gpu, kernel, grid, arguments))
            .isInstanceOf(GpuException.class)
            .hasMessageStartingWith("The kernel " + kernel + " was ended")
            .actual()
            .getMessage();
    DeviceBuffer count = zeros(gpu, 1);
    module(gpu, "bugs.hip").kernel("count_at").launch(BLOCK, count, 0);
    assertThat(OnEmulator.ints(count)).containsExactly(128);
    return message;
  }
}
