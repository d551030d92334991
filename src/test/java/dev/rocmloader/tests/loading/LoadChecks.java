package dev.rocmloader.tests.loading;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.CompiledCode;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuException;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.internal.amd.runtime.HipApi;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaExecutable;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.simulator.Dispatch;
import dev.rocmloader.simulator.Simulator;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.tests.harness.RealRocm;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loads what {@link LoadTest} made, on a simulated gfx90a. */
class LoadChecks {
  private final Device gpu = Hip.device(0);

  private static Path file(String name) {
    return Path.of(System.getProperty("objects"), name);
  }

  private void runs(String name) throws IOException {
    try (GpuModule module = gpu.load(file(name));
        DeviceBuffer out = gpu.allocate(4)) {
      Simulator.clear();
      module.kernel("k").launch(Grid.blocks(1), out);
      int[] value = new int[1];
      module.global("counter").download(value);
      assertThat(value).containsExactly(41);
      assertThat(Simulator.dispatches()).extracting(Dispatch::kernel).contains("k");
    }
  }

  private void refused(String name, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.load(file(name)))
        .withMessageContainingAll(words);
  }

  @Test
  void noDamagedObjectEndsTheProcess() throws IOException {
    assertThat(DamagedLoads.run(1, 200, false)).containsKeys("used", "refused");
  }

  @Test
  void strippedObjectsRun() throws IOException {
    runs("stripped.co");
    runs("partly-stripped.co");
    runs("with-relocations.co");
  }

  @Test
  void metadataMayHaveKeysOfItsOwnAsRocblasHas() throws IOException {
    runs("custom.co");
  }

  @Test
  void whatTheRuntimeCannotDoWithoutIsNamed() {
    refused("no-sections.co", "--strip-sections");
    refused("no-note.co", "no metadata note");
    refused("unlinked.o", "ld.lld -shared");
    refused("undefined.co", "\"elsewhere\"", "link it");
  }

  @Test
  void aVersionThatIsTooNewIsNamedWithTheOptionThatFixesIt() throws IOException {
    if (RealRocm.current() == RealRocm.DEBIAN_5_2) {
      refused("v5.co", "version 5", "too new", "-mcode-object-version=4");
      refused("v6.co", "version 6", "too new", "-mcode-object-version=4");
    } else {
      runs("v5.co");
      runs("v6.co");
    }
    byte[] future = Files.readAllBytes(file("v6.co"));
    future[8]++;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> gpu.load(future))
        .withMessageContainingAll("version 7", "too new", "-mcode-object-version=");
  }

  @Test
  void onlyVariablesAreGlobals() throws IOException {
    try (GpuModule module = gpu.load(file("v4.co"))) {
      for (String name : List.of("k.kd", "k", "empty", "", "counter\0")) {
        assertThatIllegalArgumentException()
            .isThrownBy(() -> module.global(name))
            .withMessageContaining("no variable");
      }
    }
  }

  @Test
  void aLibraryHasTheKernelsAndVariablesOfEverySourceFile() throws IOException {
    byte[] bytes = Files.readAllBytes(file("library.so"));
    try (GpuModule fromFile = gpu.load(file("library.so"));
        GpuModule fromBytes = gpu.load(bytes);
        DeviceBuffer out = gpu.allocate(4)) {
      Arrays.fill(bytes, (byte) 0);
      for (GpuModule module : List.of(fromFile, fromBytes)) {
        assertThat(module.kernelNames())
            .containsExactlyInAnyOrder("k0", "k1", "_Z6sharedILi1EEvv", "_ZN5innerL3ownEPi");
        Simulator.clear();
        for (int unit : new int[] {1, 0}) {
          int[] value = new int[1];
          module.global("v" + unit).download(value);
          assertThat(value).containsExactly(40 + unit);
          module.kernel("k" + unit).launch(Grid.blocks(1), out);
        }
        module.kernel("_Z6sharedILi1EEvv").launch(Grid.blocks(1));
        gpu.synchronize();
        assertThat(Simulator.dispatches())
            .extracting(Dispatch::kernel)
            .containsSubsequence("k1", "k0", "_Z6sharedILi1EEvv");
        assertThatIllegalArgumentException()
            .isThrownBy(() -> module.kernel("_ZN5innerL3ownEPi"))
            .withMessageContaining("2 source files");
        assertThatIllegalArgumentException()
            .isThrownBy(() -> module.global("everywhere"))
            .withMessageContaining("2 source files");
        assertThatThrownBy(module::handle).isInstanceOf(IllegalStateException.class);
      }
    }
  }

  @Test
  void soItHasThroughHsa() throws Exception {
    Agent agent = Hsa.gpus().get(gpu.ordinal());
    try (HsaExecutable library = agent.load(file("library.so"));
        HsaQueue queue = agent.newQueue();
        HsaBuffer out = agent.allocate(4)) {
      Simulator.clear();
      for (int unit : new int[] {1, 0}) {
        ByteBuffer value = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
        library.global("v" + unit).download(value);
        assertThat(value.getInt()).isEqualTo(40 + unit);
        queue.dispatch(library.kernel("k" + unit), HsaGrid.blocks(1), out);
      }
      queue.await(Duration.ofMinutes(1));
      assertThat(Simulator.dispatches())
          .extracting(Dispatch::kernel)
          .containsSubsequence("k1", "k0");
    }
  }

  @Test
  void aLibrarysImageIsLoadedOnlyWhenItIsNeeded() throws IOException {
    byte[] library = Files.readAllBytes(file("library.so"));
    try (GpuBinary binary = GpuBinary.of(library)) {
      String first = new String(binary.selectAll(gpu.target()).get(0).bytes(), ISO_8859_1);
      library[new String(library, ISO_8859_1).indexOf(first) + 6] = 9; // The ELF version.
    }
    try (GpuModule module = gpu.load(library)) {
      assertThat(module.kernel("k1").name()).isEqualTo("k1");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> module.kernel("k0"))
          .withMessageContaining("damaged");
    }
  }

  @Test
  void aStaticVariableIsFoundOrItsExpressionIsNamed() {
    var compilation =
        Hiprtc.source("static __device__ int total = 7; __global__ void k() { total++; }")
            .nameExpression("&total")
            .target(gpu.target());
    int[] value = new int[1];
    try (GpuModule module = gpu.load(compilation.compile())) {
      module.global("&total").download(value);
      assertThat(value).containsExactly(7);
    } catch (CompileException | IllegalArgumentException e) {
      assertThat(e).hasMessageContainingAll("\"&total\"", "static");
    }
  }

  @Test
  void namesComeFromTheImageThatIsLoaded() {
    TargetId exact = TargetId.parse("gfx90a:xnack-");
    TargetId any = TargetId.parse("gfx90a");
    for (List<TargetId> order : List.of(List.of(exact, any), List.of(any, exact))) {
      var compilation = Hiprtc.source("template<int N> __global__ void k() {}");
      order.forEach(each -> compilation.target(each, "-DTILE=" + (each == exact ? 16 : 32)));
      CompiledCode code = compilation.nameExpression("k<TILE>").compile();
      try (GpuModule module = gpu.load(code)) {
        assertThat(module.kernelNames()).containsExactly("_Z1kILi16EEvv");
        assertThat(module.kernel("k<TILE>").name()).isEqualTo("k<TILE>");
      }
    }
  }

  @Test
  void aNameExpressionNeedNotBeSpeltAsTheDemanglerWould() {
    CompiledCode code =
        Hiprtc.source(
                """
                template <class T, int N = 1> __global__ void k(T *) {}
                namespace stats { __device__ int total; __constant__ int most[2] = {1, 2}; }
                // no line end""")
            .nameExpression("k<unsigned>")
            .nameExpression("&stats::total")
            .nameExpression("&stats::most")
            .target(gpu.target())
            .compile();
    assertThat(code.loweredNames(gpu.target()))
        .containsOnly(
            entry("k<unsigned>", "_Z1kIjLi1EEvPT_"),
            entry("&stats::total", "_ZN5stats5totalE"),
            entry("&stats::most", "_ZN5stats4mostE"));
  }

  @Test
  void anErrorThatWasHandledIsNotLeftForTheNextLibrary() {
    HipApi hip = HipApi.BINDER.bind(NativeRuntime.get().library(Role.RUNTIME)).functions();
    for (Device device : Hip.devices()) {
      assertThatThrownBy(() -> device.allocate(1L << 45)).isInstanceOf(GpuException.class);
      assertThat(hip.hipGetLastError()).isZero();
      assertThatIllegalArgumentException().isThrownBy(() -> device.wrap(4096, 8));
      assertThat(hip.hipGetLastError()).isZero();
    }
  }

  @Test
  void aTraceFromTheLibrarysThreadsShowsTheCaller() {
    var one = Hiprtc.source("oops").target(gpu.target());
    var two = Hiprtc.source("oops").target(gpu.target()).target(TargetId.parse("gfx1030"));
    for (var compilation : List.of(one, two)) {
      assertThatThrownBy(compilation::compile)
          .isInstanceOf(CompileException.class)
          .hasStackTraceContaining("LoadChecks.aTraceFromTheLibrarysThreadsShowsTheCaller");
    }
  }
}
