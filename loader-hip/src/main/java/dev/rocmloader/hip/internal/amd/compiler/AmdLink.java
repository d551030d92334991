package dev.rocmloader.hip.internal.amd.compiler;

import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.ASSEMBLE_SOURCE_TO_RELOCATABLE;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.CODEGEN_BC_TO_ASSEMBLY;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.CODEGEN_BC_TO_RELOCATABLE;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.COMPILE_SOURCE_TO_BC;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.LINK_BC_TO_BC;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrAction.LINK_RELOCATABLE_TO_EXECUTABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.CompileException;
import dev.rocmloader.hip.Intermediate.Form;
import dev.rocmloader.hip.internal.link.CodeObjectVersion;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.hip.internal.link.Resolution;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.linking.Bitcode;
import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.linking.ObjectFile;
import dev.rocmloader.target.internal.types.KernelTypes;
import dev.rocmloader.target.internal.types.Signature;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One link. All bitcode is merged, given the device libraries, and compiled as one module, so that
 * calls between inputs are inlined. The object that this gives is linked with the other objects.
 */
final class AmdLink {
  private static final String GLUE = "<glue>";
  private static final Pattern DEVICE_LIBRARY = Pattern.compile("__(ocml|ockl)_\\w+");
  private static final Pattern TEMPORARY_NAME =
      Pattern.compile("(?m)^(; ModuleID|source_filename) = .*\\n");
  private static final Pattern STATED_TARGET =
      Pattern.compile("(?m)^\\s*\\.amdgcn_target\\s+\"amdgcn-amd-amdhsa--(gfx[\\w:+-]+)\"");

  /** The linker defines these for the kernels that run global constructors and destructors. */
  private static final Pattern ARRAY_BOUND = Pattern.compile("__(init|fini)_array_(start|end)");

  private static final List<String> UNOPTIMISED = List.of("-Xclang", "-disable-llvm-passes");

  /** Else comgr drops what only assembly or the host refers to. */
  private static final List<String> KEEP_SYMBOLS =
      List.of("-mllvm", "-amdgpu-internalize-symbols=false");

  private final LinkUnit unit;
  private final ComgrSteps steps;
  private final Installation installation;
  private final CallRegisters registers;
  private final List<String> forCompiler = new ArrayList<>();
  private final List<String> forLinker = new ArrayList<>();

  AmdLink(LinkUnit unit, ComgrSteps steps, Installation installation) {
    this.unit = unit;
    this.steps = steps;
    this.installation = installation;
    registers = new CallRegisters(unit, installation);
    // The square root of the device libraries then rounds as it does in HIP.
    forCompiler.addAll(
        List.of(
            "-O3",
            "-Wno-override-module",
            "-Qunused-arguments",
            "-fverify-intermediate-code",
            "-cl-fp32-correctly-rounded-divide-sqrt"));
    // comgr has the device libraries linked after optimising, which Clang omits if the input is IR.
    forCompiler.addAll(List.of("-Xclang", "-mno-link-builtin-bitcode-postopt"));
    // Never the default: ROCm 6.3 then makes version 5, with the device libraries of version 4.
    forCompiler.add(CodeObjectVersion.OPTION + (unit.target().isGeneric() ? 6 : 5));
    forCompiler.addAll(CodeObjectVersion.option(unit.pieces(), unit.options()));
    if (!unit.repeatable()) {
      // comgr's own cache does not see the files that an input or an option names, only options.
      String nowhere = "/" + UUID.randomUUID();
      forCompiler.addAll(List.of("-I" + nowhere, "-Xclang", "-I" + nowhere, "-Wa,-I" + nowhere));
      forLinker.add("-L" + nowhere);
    }
    unit.options().forEach(word -> (word.startsWith("-Wl,") ? forLinker : forCompiler).add(word));
  }

  CompileOutput run() {
    List<Piece> translated = unit.pieces().stream().map(this::translate).toList();
    Resolution resolution = new Resolution(unit, translated, AmdLink::symbols);
    List<Piece> modules = new ArrayList<>();
    List<Piece> objects = new ArrayList<>();
    resolution.chosen().forEach(each -> (each.kind() == Kind.OBJECT ? objects : modules).add(each));
    checkBitcode(modules);
    CodeObjectVersion.check(unit, resolution.chosen());
    if (unit.stop() != null && !objects.isEmpty()) {
      throw unit.refusal(
          objects.get(0).name() + " is machine code, so it cannot be part of IR or assembly.");
    }
    if (unit.stop() != null) {
      return new CompileOutput(emit(resolution, modules), steps.log(), Map.of());
    }
    Map<String, Signature> kernels = new TreeMap<>();
    modules.forEach(each -> kernels.putAll(Bitcode.read(each.name(), each.bytes()).kernels()));
    byte[] code = link(resolution, modules, objects);
    // An input's debug information says more than its IR does.
    KernelTypes.declared(ByteRange.of(unit.name(), code))
        .forEach((symbol, each) -> kernels.merge(symbol, each, Signature::fuller));
    code = KernelTypes.save(code, kernels);
    return new CompileOutput(code, steps.log(), Map.of());
  }

  private byte[] emit(Resolution resolution, List<Piece> modules) {
    List<String> undefined = resolution.undefined();
    if (unit.stop() == Form.IR) {
      Piece merged = merge(modules);
      byte[] ir =
          undefined.isEmpty()
              ? steps.run(COMPILE_SOURCE_TO_BC, List.of(merged), options(List.of("-S")))
              : withDeviceLibraries(merged, List.of("-S"));
      return TEMPORARY_NAME.matcher(new String(ir, UTF_8)).replaceAll("").getBytes(UTF_8);
    }
    if (undefined.stream().anyMatch(name -> !DEVICE_LIBRARY.matcher(name).matches())) {
      modules.add(glue(registers.reserveForUnknown()));
    }
    return generate(CODEGEN_BC_TO_ASSEMBLY, resolution, modules);
  }

  private byte[] link(Resolution resolution, List<Piece> modules, List<Piece> objects) {
    List<Piece> all = new ArrayList<>(objects);
    String glue = libraryExports(resolution, objects);
    if (!modules.isEmpty() && !objects.isEmpty()) {
      glue += registers.reserveFor(objects);
    }
    if (!glue.isEmpty()) {
      modules.add(glue(glue));
    }
    ObjectWaves.check(unit, objects, !modules.isEmpty(), installation);
    if (!modules.isEmpty()) {
      byte[] object = generate(CODEGEN_BC_TO_RELOCATABLE, resolution, modules);
      all.add(0, new Piece("the code of " + names(modules), Kind.OBJECT, object, false));
    }
    // Only now is it known what the device libraries gave, and which uses were optimised away.
    List<LinkSymbol> symbols = all.stream().flatMap(each -> symbols(each).stream()).toList();
    Set<String> missing = needed(symbols);
    symbols.stream().filter(LinkSymbol::isDefined).forEach(each -> missing.remove(each.name()));
    missing.removeIf(ARRAY_BOUND.asMatchPredicate());
    resolution.failAsUndefined(missing);

    objects.forEach(each -> steps.note(registers.check(each, all)));
    return steps.run(LINK_RELOCATABLE_TO_EXECUTABLE, all, forLinker);
  }

  private byte[] generate(ComgrAction action, Resolution resolution, List<Piece> modules) {
    Piece merged = merge(modules);
    if (!resolution.undefined().isEmpty()) {
      merged = merged.as(Kind.BITCODE, withDeviceLibraries(merged, UNOPTIMISED));
    }
    return steps.run(action, List.of(merged), options(KEEP_SYMBOLS));
  }

  private byte[] withDeviceLibraries(Piece module, List<String> ours) {
    List<String> options = options(ours);
    options.addAll(GenericTargets.linkOptions(unit.target()));
    return steps.run(COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC, List.of(module), options);
  }

  private Piece merge(List<Piece> modules) {
    return modules.size() == 1
        ? modules.get(0)
        : new Piece(
            names(modules), Kind.BITCODE, steps.run(LINK_BC_TO_BC, modules, List.of()), false);
  }

  /**
   * IR that makes the device libraries' functions callable from objects. Clang links only those
   * that IR uses, and makes them local.
   */
  private static String libraryExports(Resolution resolution, List<Piece> objects) {
    Set<String> names =
        needed(objects.stream().flatMap(each -> resolution.symbolsOf(each).stream()).toList());
    names.retainAll(Set.copyOf(resolution.undefined()));
    names.removeIf(name -> !DEVICE_LIBRARY.matcher(name).matches());
    if (names.isEmpty()) {
      return "";
    }
    StringBuilder ir = new StringBuilder();
    for (String name : names) {
      ir.append("module asm \".globl %1$s\"\nmodule asm \".hidden %1$s\"\n".formatted(name));
      ir.append("declare void @").append(name).append("()\n");
    }
    return ir
        + "@llvm.used = appending addrspace(1) global [%d x ptr] [ptr @%s], section \"llvm.metadata\"\n"
            .formatted(names.size(), String.join(", ptr @", names));
  }

  private Piece glue(String ir) {
    return translate(new Piece(GLUE, Kind.IR, ir.getBytes(UTF_8), false));
  }

  private Piece translate(Piece piece) {
    // comgr takes no input that is empty.
    Piece text = piece.bytes().length > 0 ? piece : piece.as(piece.kind(), new byte[] {'\n'});
    if (piece.kind() == Kind.IR) {
      return piece.as(Kind.BITCODE, parse(text));
    } else if (piece.kind() == Kind.ASSEMBLY) {
      List<String> options =
          options(unit.includeFolders().stream().map(folder -> "-I" + folder).toList());
      return piece.as(
          Kind.OBJECT,
          steps.run(ASSEMBLE_SOURCE_TO_RELOCATABLE, List.of(text), options, targetOf(text)));
    }
    return piece;
  }

  private byte[] parse(Piece ir) {
    try {
      return steps.run(COMPILE_SOURCE_TO_BC, List.of(ir), options(UNOPTIMISED));
    } catch (CompileException e) {
      if (ir.name().equals(GLUE)) {
        throw e;
      }
      throw unit.failure(
          "%s\nnote: The ROCm in %s has LLVM %d, which may not understand IR that a newer LLVM wrote."
              .formatted(e.log(), installation.folder(), installedLlvm()));
    }
  }

  /** The assembler insists on the very target that a text states, though that may run on ours. */
  private TargetId targetOf(Piece assembly) {
    Matcher stated = STATED_TARGET.matcher(new String(assembly.bytes(), UTF_8));
    TargetId own =
        stated.find() && stated.group(1).split(":", 2)[0].equals(unit.target().processor())
            ? TargetId.parse(stated.group(1))
            : unit.target();
    return own.runsOn(unit.target()) ? own : unit.target();
  }

  private int installedLlvm() {
    return Bitcode.read("", glue("").bytes()).llvm();
  }

  /** LLVM may misread newer bitcode without a word, and never compares wave sizes. */
  private void checkBitcode(List<Piece> modules) {
    int installed = modules.isEmpty() ? 0 : installedLlvm();
    for (Piece piece : modules) {
      Bitcode module = Bitcode.read(piece.name(), piece.bytes());
      if (installed != 0 && module.llvm() > installed) {
        throw unit.refusal(
            ("%s has bitcode of LLVM %d, but the ROCm in %s has LLVM %d, which cannot read newer"
                    + " bitcode. Build it with that LLVM or an older one, or use a newer ROCm.")
                .formatted(piece.name(), module.llvm(), installation.folder(), installed));
      }
      if (!module.waveSizes().isEmpty() && !module.waveSizes().contains(unit.waveSize())) {
        throw unit.refusal(
            ("%s was built for waves of %d threads, but this link is for waves of %d. Give"
                    + " -mwavefrontsize64 to every input and to the link, or to none.")
                .formatted(piece.name(), module.waveSizes().iterator().next(), unit.waveSize()));
      }
    }
  }

  /** The user's come last, so that they win. */
  private List<String> options(List<String> ours) {
    List<String> all = new ArrayList<>(ours);
    all.addAll(forCompiler);
    return all;
  }

  private static List<LinkSymbol> symbols(Piece piece) {
    return piece.kind() == Kind.OBJECT
        ? ObjectFile.read(piece.name(), piece.bytes()).symbols()
        : Bitcode.read(piece.name(), piece.bytes()).symbols();
  }

  private static Set<String> needed(List<LinkSymbol> symbols) {
    return symbols.stream()
        .filter(symbol -> symbol.use() == LinkSymbol.Use.NEEDS)
        .map(LinkSymbol::name)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private static String names(List<Piece> pieces) {
    return pieces.stream().map(Piece::name).collect(Collectors.joining(", "));
  }
}
