package dev.rocmloader.tests.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.cli.generate.Demands;
import dev.rocmloader.cli.generate.KernelBuild;
import dev.rocmloader.cli.generate.NameExpression;
import dev.rocmloader.cli.generate.OutputFolders;
import dev.rocmloader.core.Symbol;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.target.TargetId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelBuildChecks {
  private static final Path CACHE = Path.of(System.getProperty("rocm.loader.cache"));

  @TempDir Path sources;
  @TempDir Path output;
  private final List<NameExpression> names = new ArrayList<>();
  private List<String> targets = List.of("gfx942");
  private Demands demands = new Demands(false, 0, 0);
  private boolean bundleSource;
  private String basePackage = "app";

  private void write(String name, String text) throws IOException {
    Files.createDirectories(sources.resolve(name).getParent());
    Files.writeString(sources.resolve(name), text);
  }

  private String build(boolean succeeds) throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PrintStream both = new PrintStream(bytes, true, UTF_8);
    KernelBuild build =
        new KernelBuild(
            targets.stream().map(TargetId::parse).toList(),
            List.of(sources),
            List.of(),
            names,
            bundleSource,
            demands,
            new OutputFolders(output, output),
            both,
            both);
    assertThat(build.run(sources, basePackage)).as(() -> bytes.toString(UTF_8)).isEqualTo(succeeds);
    return bytes.toString(UTF_8);
  }

  /** Whatever is written is moved into place, and so is another file than before. */
  private static Map<Path, Object> identities(Path folder) throws IOException {
    Map<Path, Object> all = new HashMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.put(file, Files.readAttributes(file, BasicFileAttributes.class).fileKey());
      }
    }
    return all;
  }

  @Test
  void aTemplateNeedsNameExpressionsAndEachGetsItsMethod() throws Exception {
    write("sum.hip", "template <class T> __global__ void sum(T start, T *out) {}");
    assertThat(build(false)).contains("sum.hip: error: There is no kernel");
    names.add(NameExpression.parse("sum.hip:sumFloats=sum<float>", sources));
    names.add(NameExpression.parse(" sum.hip: sumInts = sum<int> ", sources));
    build(true);
    assertThat(output.resolve("app/SumKernels.java"))
        .content()
        .contains(
            "@Symbol(\"sum<float>\")",
            "void sumFloats(Grid grid, float start,",
            "void sumInts(Grid grid, int start,");
    names.add(NameExpression.parse("absent.hip:k=k<1>", sources));
    assertThatThrownBy(() -> build(false)).hasMessageContaining("absent.hip");
    assertThatThrownBy(() -> NameExpression.parse("sum<float>", sources))
        .hasMessageContaining("sum.hip:sumFloats=sum<float>");
  }

  @Test
  void buildsOnlyWhatChangedAndRemovesWhatIsGone() throws Exception {
    write("real.h", "typedef float real;");
    write("box-filter.hip", "#include \"real.h\"\n__global__ void blur(real sigma) {}");
    write("deep/2d.cu", "__global__ void other() {}");
    write(".#box-filter.hip", "An editor's lock.");
    bundleSource = true;
    build(true);
    Path blur = output.resolve("app/BoxFilterKernels.java");
    assertThat(blur).content().contains("void blur(Grid grid, float sigma);");

    Map<Path, Object> compiled = identities(CACHE);
    Map<Path, Object> written = identities(output);
    assertThat(build(true)).doesNotContain("built");
    assertThat(identities(CACHE)).isNotEmpty().isEqualTo(compiled);
    assertThat(identities(output)).hasSize(6).isEqualTo(written);

    write("real.h", "typedef double real;");
    assertThat(build(true).lines())
        .containsExactly(
            "app.BoxFilterKernels was built for [gfx942].", "app.deep.Hip2dKernels is up to date.");
    assertThat(blur).content().contains("void blur(Grid grid, double sigma);");

    Path own = Files.writeString(output.resolve("app/Own.java"), "class Own {}");
    Files.delete(sources.resolve("deep/2d.cu"));
    bundleSource = false;
    build(true);
    assertThat(identities(output))
        .containsOnlyKeys(own, blur, output.resolve("app/BoxFilterKernels.hipfb"));

    Files.move(own, blur, REPLACE_EXISTING);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> build(false))
        .withMessageContaining("would overwrite " + blur);
    assertThat(blur).hasContent("class Own {}");
  }

  @Test
  void everyFilesErrorsHaveTheirFileAndLine() throws Exception {
    write("a.hip", "\n__global__ void a() { missing(); }");
    write("b.hip", "#include \"b.h\"");
    write("b.h", "\n\nnonsense b;");
    assertThat(build(false)).contains(sources + "/a.hip:2:", sources + "/b.h:3:1: error:");
    assertThat(output).isEmptyDirectory();
  }

  @Test
  void spillsAndLowOccupancyFailOnlyWhenAsked() throws Exception {
    write(
        "heavy.hip",
        """
        __global__ __attribute__((amdgpu_num_vgpr(16))) void crowded(volatile float *x) {
          float kept[64];
          _Pragma("unroll") for (int i = 0; i < 64; i++) kept[i] = x[i];
          _Pragma("unroll") for (int i = 0; i < 64; i++) x[i] = kept[63 - i];
        }
        __global__ void tiled(float *x) {
          __shared__ volatile float tile[8192];
          tile[threadIdx.x] = x[0];
          x[1] = tile[(int)x[2]];
        }
        """);
    build(true);
    demands = new Demands(true, 0, 0);
    assertThat(build(false).lines())
        .singleElement()
        .asString()
        .startsWith(sources + "/heavy.hip: error: On gfx942, the kernel crowded spills ");

    // 64 KiB of LDS hold two such blocks, whose waves are spread over four SIMDs.
    demands = new Demands(false, 3, 0);
    assertThat(build(false).lines())
        .singleElement()
        .asString()
        .contains("tiled reaches 2 of 8 waves per SIMD, limited by LDS, in blocks of 256");
    demands = new Demands(false, 2, 0);
    build(true);
    demands = new Demands(false, 4, 512);
    build(true);
  }

  @Test
  void noInterfaceIsWrongForOneOfItsTargets() throws Exception {
    targets = List.of("gfx942", "gfx1100");
    write(
        "passed.hip",
        """
        #if __gfx942__
        struct Pair { int a; float b; };
        __global__ void matrix() {}
        #else
        struct Pair { float a; int b; };
        #endif
        __global__ void take(Pair pair) {}
        """);
    write(
        "pointed.hip",
        """
        #include <rocm_loader.h>
        struct Lanes { float each[wave::size]; };
        __global__ void fill(Lanes *lanes) {}
        """);
    assertThat(build(false))
        .contains("kernel matrix differs", "struct Pair differs", "pointed.hip: warning")
        .doesNotContain("take");
    assertThat(output.resolve("app/PassedKernels.java")).doesNotExist();
    assertThat(output.resolve("app/PointedKernels.java")).content().doesNotContain("record");
  }

  @Test
  void namesStayTextInJava() throws Exception {
    write(
        "x\\u002a\\u002f \"{@q} %s.hip",
        """
        // */ class Escaped {} /*
        template <char... C> struct Text { int toString; };
        template <char... C> __global__ void quote(Text<C...> text) {}
        template __global__ void quote(Text<'*', '/', '"', '\\\\', 'u', '\\n', '@'>);
        struct String { int hashCode; };
        struct Symbol { String dev; };
        extern "C" __global__ void wait(String java, Symbol dev, int _, int yield) {}
        __global__ void label() asm("*/\\\\u0022");
        __global__ void label() {}
        """);
    build(true);
    Path source = output.resolve("app/XU002aU002fQSKernels.java");
    BuiltKernelChecks.compile(output, source);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {output.toUri().toURL()})) {
      Class<?> type = loader.loadClass("app.XU002aU002fQSKernels");
      assertThat(type.getMethods())
          .extracting(Method::getName)
          .containsOnly("quote_ptr_u_n", "wait", "label");
      assertThat(type.getMethod("label", Grid.class).getAnnotation(Symbol.class).value())
          .isEqualTo("*/\\u0022");
      assertThat((Object) Hip.device(0).kernels(type)).isInstanceOf(type);
    }
  }

  @Test
  void namesThatJavaCannotTakeAreRefused() throws Exception {
    write("a_b.hip", "");
    write("a-b.hip", "");
    assertRefused("would both become app.ABKernels");
    basePackage = "";
    assertRefused("has no Java package");
    basePackage = "my.native";
    assertRefused("\"my.native\", which Java does not allow");
  }

  private void assertRefused(String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> build(false))
        .withMessageContaining(reason);
  }
}
