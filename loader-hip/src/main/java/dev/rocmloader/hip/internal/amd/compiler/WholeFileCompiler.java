package dev.rocmloader.hip.internal.amd.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.discovery.RocmQuirk;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.toolchain.ClangFolders;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.hip.internal.toolchain.CompileUnit;
import dev.rocmloader.hip.internal.toolchain.Compiler;
import dev.rocmloader.hip.internal.toolchain.InstalledHeaders;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.linking.Bitcode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles the device's side of a file through comgr, with the headers that hipcc would use. */
final class WholeFileCompiler implements Compiler.Whole {
  private static final String WRAPPER = "__clang_hip_runtime_wrapper.h";
  private static final String NEEDS = "A file that has host code, or includes libraries, needs ";

  private final NativeRuntime runtime;
  private final Comgr comgr;
  private int llvm;

  WholeFileCompiler(NativeRuntime runtime, Comgr comgr) {
    this.runtime = runtime;
    this.comgr = comgr;
  }

  @Override
  public @Nullable String lack(InstalledHeaders installed, TargetId target) {
    if (!installed.isInstalled("hip/hip_runtime.h")) {
      return NEEDS + "HIP's headers. " + installed.source("hip/hip_runtime.h");
    }
    return resources(target) != null
        ? null
        : "%sclang's headers. They are in the package libclang-common-%d-dev (Debian) or rocm-llvm (AMD's repository)."
            .formatted(NEEDS, llvm);
  }

  /** Only what this LLVM writes says which it is. */
  private @Nullable Path resources(TargetId target) {
    if (llvm == 0) {
      Piece empty = new Piece("<empty>", Kind.SOURCE, new byte[] {'\n'}, false);
      llvm =
          Bitcode.read(
                  "",
                  steps(target, "Cannot compile")
                      .run(
                          ComgrAction.COMPILE_SOURCE_TO_BC,
                          List.of(empty),
                          List.of("-nogpuinc", "-nogpulib")))
              .llvm();
    }
    return ClangFolders.resources(runtime.loadRecord().folder(), llvm)
        .filter(folder -> Files.exists(folder.resolve("include").resolve(WRAPPER)))
        .findFirst()
        .orElse(null);
  }

  private ComgrSteps steps(TargetId target, String cannot) {
    return new ComgrSteps(
        ComgrActionApi.BINDER.bind(runtime.library(Role.COMGR)).functions(),
        RocmQuirk.COMGR_HAS_OLD_NUMBERS.affects(comgr.version),
        target,
        log ->
            new CompileException(
                cannot + ":\n" + ClangFiles.withoutOurInclude(log),
                ClangFiles.withoutOurInclude(log)));
  }

  @Override
  public CompileOutput compile(CompileUnit unit) throws IOException {
    synchronized (comgr.lock()) {
      ComgrSteps steps =
          steps(
              unit.target(), CompileUnit.cannotCompile(unit.name(), unit.target(), unit.options()));
      Path resources = Objects.requireNonNull(resources(unit.target()));
      ClangFiles files = new ClangFiles(unit);
      // HIPRTC splits an option at its spaces.
      List<String> given =
          unit.options().stream()
              .flatMap(
                  word ->
                      word.startsWith("-mllvm ") ? Stream.of(word.split("\\s+")) : Stream.of(word))
              .toList();
      List<String> options =
          new ArrayList<>(
              List.of(
                  "-O3",
                  "-std=gnu++17",
                  "-D__HIP_PLATFORM_AMD__",
                  "-Qunused-arguments",
                  "-resource-dir",
                  resources.toString(),
                  "-isystem",
                  resources.resolve("include/cuda_wrappers").toString(),
                  "-include",
                  WRAPPER));
      options.addAll(GenericTargets.options(unit.target()));
      options.addAll(files.options);
      options.addAll(given);
      boolean maps = !RocmQuirk.COMGR_LACKS_NAME_EXPRESSIONS.affects(comgr.version);
      byte[] text =
          maps
              ? withStubs(files.main, unit.nameExpressions())
              : NamePointers.appendedTo(files.main, unit.nameExpressions());
      Piece source = new Piece(unit.name(), Kind.SOURCE, text, false);
      byte[] code =
          steps.run(ComgrAction.COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC, List.of(source), options);
      List<String> included = files.included(WRAPPER);
      Map<String, String> names = maps ? names(steps, code, unit) : new LinkedHashMap<>();
      if (!maps) {
        code = withDeviceLibraries(steps, source.as(Kind.BITCODE, code), unit);
      }
      if (!unit.isUnlinked()) {
        List<String> forCode = new ArrayList<>(List.of("-O3", "-Qunused-arguments"));
        forCode.addAll(unit.target().isGeneric() ? List.of("-mcode-object-version=6") : List.of());
        forCode.addAll(ComgrLinker.LINKER.forCode(given));
        code =
            steps.run(
                ComgrAction.CODEGEN_BC_TO_RELOCATABLE,
                List.of(source.as(Kind.BITCODE, code)),
                forCode);
        code =
            steps.run(
                ComgrAction.LINK_RELOCATABLE_TO_EXECUTABLE,
                List.of(source.as(Kind.OBJECT, code)),
                List.of());
      }
      for (String expression : maps ? List.<String>of() : unit.nameExpressions()) {
        names.put(expression, NamePointers.symbol(code, expression));
      }
      return new CompileOutput(code, ClangFiles.withoutOurInclude(steps.log()), names, included);
    }
  }

  /** A comgr that is too old to map names also leaves these out of a compile. */
  private static byte[] withDeviceLibraries(ComgrSteps steps, Piece bitcode, CompileUnit unit) {
    boolean wide =
        ArchInfo.of(unit.target()).waveSize() == 64 || unit.options().contains("-mwavefrontsize64");
    List<String> options =
        wide
            ? List.of("correctly_rounded_sqrt", "wavefrontsize64")
            : List.of("correctly_rounded_sqrt");
    List<Piece> all =
        steps
            .runAll(ComgrAction.ADD_DEVICE_LIBRARIES, List.of(bitcode), options, unit.target())
            .stream()
            .map(each -> bitcode.as(Kind.BITCODE, each))
            .toList();
    return steps.run(ComgrAction.LINK_BC_TO_BC, all, List.of());
  }

  /** comgr finds a symbol in an array of this name, after its key. The host's use keeps that. */
  private static byte[] withStubs(byte[] source, List<String> expressions) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(source);
    for (int i = 0; i < expressions.size(); i++) {
      String stub =
          """


          #line 1 "<name expression>"
          static __device__ const void *__amdgcn_name_expr_%1$s[] = {"%1$s", (const void *)&%2$s
          };
          static auto __amdgcn_name_expr_stub_%1$s = __amdgcn_name_expr_%1$s;
          """
              .formatted(i, expressions.get(i).replaceFirst("^\\s*&", ""));
      out.writeBytes(stub.getBytes(UTF_8));
    }
    return out.toByteArray();
  }

  private static Map<String, String> names(ComgrSteps steps, byte[] bitcode, CompileUnit unit) {
    List<String> expressions = unit.nameExpressions();
    List<String> keys = IntStream.range(0, expressions.size()).mapToObj(String::valueOf).toList();
    List<String> symbols = keys.isEmpty() ? keys : steps.symbols(bitcode, keys);
    Map<String, String> names = new LinkedHashMap<>();
    for (int i = 0; i < symbols.size(); i++) {
      if (symbols.get(i).isEmpty()) {
        throw unit.noSymbol(expressions.get(i), steps.log());
      }
      names.put(expressions.get(i), symbols.get(i));
    }
    return names;
  }
}
