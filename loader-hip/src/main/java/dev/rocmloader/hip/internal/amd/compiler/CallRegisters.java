package dev.rocmloader.hip.internal.amd.compiler;

import dev.rocmloader.core.internal.disassembly.Decoding;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.link.LinkUnit;
import dev.rocmloader.hip.internal.link.Piece;
import dev.rocmloader.target.ArchInfo;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.linking.ObjectFile;
import dev.rocmloader.target.internal.loading.MachineCode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A kernel must own the registers of every function that it calls, and no linker sees to that. For
 * a function that it cannot see, LLVM assumes the most that any function of the module uses.
 */
final class CallRegisters {
  private static final String RESERVER = "rocm_loader.registers";
  private static final int LARGEST_WORKGROUP = 1024;
  private static final int ADDRESSABLE = 256;

  private final LinkUnit unit;
  private final Installation installation;
  private final IdentityHashMap<Piece, Map<String, RegisterUse>> counted = new IdentityHashMap<>();

  CallRegisters(LinkUnit unit, Installation installation) {
    this.unit = unit;
    this.installation = installation;
  }

  /** IR for a function that uses what those of the objects do, which raises LLVM's assumption. */
  String reserveFor(List<Piece> objects) {
    return reserve(objects.stream().map(this::most).reduce(RegisterUse.NONE, RegisterUse::max));
  }

  /** The same for functions that are linked later: a share of the largest workgroup's registers. */
  String reserveForUnknown() {
    ArchInfo chip = ArchInfo.of(unit.target());
    int simds = unit.options().contains("-mcumode") && chip.waveSize() == 32 ? 2 : 4;
    int share = chip.vgprsPerSimd() * chip.waveSize() * simds / LARGEST_WORKGROUP;
    return reserve(new RegisterUse(Math.min(ADDRESSABLE, share), 0));
  }

  private static String reserve(RegisterUse use) {
    // Only before gfx10 does a kernel ask for scalar registers, and a function has 96 at most.
    String clobbers = "~{v" + Math.max(0, use.vgprs() - 1) + "},~{s95},~{vcc}";
    // "naked" keeps LLVM from saving the clobbered registers, which would take more of them.
    return """
        define weak hidden void @%s() naked noinline "amdgpu-flat-work-group-size"="1,64" {
          call void asm sideeffect "", "%s"()
          unreachable
        }
        """
        .formatted(RESERVER, clobbers + (use.agprs() > 0 ? ",~{a" + (use.agprs() - 1) + "}" : ""));
  }

  /**
   * A kernel that came as machine code has its registers already. Fails if none of a piece's
   * kernels has enough for a function that the piece calls. Returns a warning if one may have too
   * few, since an object does not say which function calls which.
   */
  String check(Piece piece, List<Piece> all) {
    List<RegisterUse> owned = kernels(piece).stream().map(this::owned).toList();
    if (owned.isEmpty()) {
      return "";
    }
    Set<String> called = names(piece, false);
    String advice = " Give its kernels more, or link them as IR or bitcode.";
    String warning = "";
    // HIPRTC defines assert's functions in every source, whether or not it calls them.
    boolean asserts =
        all.stream()
            .anyMatch(each -> ObjectFile.refersTo(each.name(), each.bytes(), "__assert_fail"));
    for (Piece callee : reachedFrom(piece, all)) {
      for (Map.Entry<String, RegisterUse> function : functions(callee).entrySet()) {
        RegisterUse use = function.getValue();
        List<RegisterUse> few = owned.stream().filter(own -> !own.covers(use)).toList();
        if (!few.isEmpty()
            && (asserts || !function.getKey().matches("__assert_fail|__ockl_fprintf_.*"))) {
          boolean certain = few.size() == owned.size() && called.contains(function.getKey());
          String problem =
              "%s %s %s, which uses %s, and has a kernel with only %s."
                  .formatted(
                      piece.name(),
                      certain ? "calls" : "may call",
                      function.getKey(),
                      use,
                      few.get(0));
          if (certain) {
            throw unit.failure("error: " + problem + advice);
          }
          warning = "warning: " + problem + advice;
        }
      }
    }
    return warning;
  }

  /** The other pieces whose functions a piece refers to, directly or through one of them. */
  private static List<Piece> reachedFrom(Piece start, List<Piece> all) {
    List<Piece> reached = new ArrayList<>(List.of(start));
    for (int i = 0; i < reached.size(); i++) {
      Set<String> needed = names(reached.get(i), false);
      for (Piece other : all) {
        if (!reached.contains(other) && names(other, true).stream().anyMatch(needed::contains)) {
          reached.add(other);
        }
      }
    }
    return reached.subList(1, reached.size());
  }

  private RegisterUse owned(KernelInfo kernel) {
    // gfx908 has two register files, and gives a kernel as many of each.
    if (unit.target().processor().equals("gfx908")) {
      return new RegisterUse(kernel.vgprs(), kernel.vgprs());
    }
    int granule = kernel.waveSize() == 32 ? 8 : 4;
    int vgprs = (kernel.vgprs() - kernel.agprs() + granule - 1) / granule * granule;
    return new RegisterUse(vgprs, kernel.agprs());
  }

  private RegisterUse most(Piece object) {
    return functions(object).values().stream().reduce(RegisterUse.NONE, RegisterUse::max);
  }

  /** What each function that can be called uses itself. */
  private Map<String, RegisterUse> functions(Piece object) {
    return counted.computeIfAbsent(object, this::count);
  }

  private Map<String, RegisterUse> count(Piece object) {
    List<MachineCode> parts = MachineCode.of(object.name(), object.bytes());
    Set<String> kernels =
        kernels(object).stream().map(KernelInfo::name).collect(Collectors.toSet());
    // A function without a type is part of whatever stands before it, which may be a kernel.
    Set<String> untyped = names(object, true);
    parts.forEach(part -> untyped.remove(part.name()));
    Map<String, RegisterUse> uses = new TreeMap<>();
    for (MachineCode part : parts) {
      if (!part.name().equals(RESERVER) && (!kernels.contains(part.name()) || !untyped.isEmpty())) {
        String processor = unit.target().processor();
        RegisterUse use =
            RegisterUse.of(Decoding.lines(installation, processor, part.name(), part.bytes()));
        uses.merge(part.name(), use, RegisterUse::max);
      }
    }
    return uses;
  }

  /** Whether it needs any symbol, or offers a function that is no kernel. */
  static boolean sharesFunctions(Piece object) {
    Set<String> offered = names(object, true);
    kernels(object).forEach(kernel -> offered.remove(kernel.name()));
    return !offered.isEmpty() || !names(object, false).isEmpty();
  }

  /** The functions that an object defines, or else all that it needs. */
  private static Set<String> names(Piece object, boolean defined) {
    return ObjectFile.read(object.name(), object.bytes()).symbols().stream()
        .filter(symbol -> defined ? symbol.isDefined() && symbol.function() : !symbol.isDefined())
        .map(LinkSymbol::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  static List<KernelInfo> kernels(Piece object) {
    try (GpuBinary binary = GpuBinary.of(object.bytes())) {
      return binary.images().get(0).kernels();
    }
  }
}
