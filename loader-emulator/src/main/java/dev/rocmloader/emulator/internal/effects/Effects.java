package dev.rocmloader.emulator.internal.effects;

import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.chips.Generation;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Syntax;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the checks know of one instruction. */
public final class Effects {
  /** The counter on which a memory instruction is outstanding. */
  public enum Counter {
    NONE,
    LOADS,
    LDS,
    SCALARS,
    /** One of the first two, by its addresses. */
    FLAT
  }

  /** How an instruction may be inspected together with its neighbours. */
  public enum Joining {
    NEVER,
    FREELY,
    /** It may jump, or end the wave's turn. */
    AS_THE_LAST
  }

  /** Those of an instruction that the emulator does not know. */
  public static final Effects UNKNOWN = new Effects("s_nop 0", Generation.CDNA1);

  public final InstructionKind kind;
  public final Counter counter;

  /** The registers that it reads, and those that it writes. */
  public final RegisterSet reads;

  public final RegisterSet writes;
  public final RegisterSet touched;

  /** Those that it may write. On RDNA, the text names only half of a mask of 64 lanes. */
  public final RegisterSet defines;

  /** Of those that it reads, the ones whose value matters even if nothing has written them. */
  public final RegisterSet uses;

  /** Pairs of a register that it writes and one that it only passes on to there. */
  public final int[] copies;

  public final Flow[] flows;

  /** The register with the low word of its pointer to global memory, or -1. */
  public final int pointer;

  /** Of an access to memory, the registers that say where. */
  public final RegisterSet addressing;

  public final @Nullable Waiting waiting;
  public final @Nullable MatrixTiming product;

  /** Of a product, the registers that it multiplies. */
  public final RegisterSet factors;

  /** The wait states that it stands for. */
  public final int states;

  /** Whether it may touch only half a register. */
  public final boolean narrow;

  /** Whether it picks registers at run time. */
  public final boolean indexed;

  /** Whether it goes past the caches, as an atomic or volatile access does. */
  public final boolean coherent;

  /** Whether it is an atomic that puts a value in place of the old one. */
  public final boolean swaps;

  /** Whether it is a fence that makes earlier writes visible to the whole device. */
  public final boolean fences;

  public final boolean isCacheControl;
  public final boolean sleeps;
  public final boolean writesVcc;

  /** The two operands, if it may compare a mask with the active lanes. */
  public final List<Operand> compared;

  public final boolean comparesPairs;

  public final Joining joining;

  /** How many can be outstanding on its counter. */
  public final int mostOutstanding;

  public Effects(String text, Generation generation) {
    List<OperandRoles> parts = new ArrayList<>();
    BitSet read = new BitSet();
    BitSet written = new BitSet();
    BitSet used = new BitSet();
    List<Flow> found = new ArrayList<>();
    int[] passed = new int[0];
    for (String half : text.split(" :: ", -1)) {
      OperandRoles part = new OperandRoles(new Syntax(half, 0, generation));
      parts.add(part);
      read.or(part.reads());
      written.or(part.writes());
      int[] own = copiesOf(part);
      used.or(usesOf(part, own));
      passed = IntStream.concat(IntStream.of(passed), IntStream.of(own)).toArray();
      Stream.ofNullable(Flow.of(part)).forEach(found::add);
    }
    reads = new RegisterSet(read);
    writes = new RegisterSet(written);
    uses = new RegisterSet(used);
    read.or(written);
    int mask = parts.get(0).first(parts.get(0).results - 1);
    if (!generation.isCdna()
        && text.strip().startsWith("v_")
        && !text.contains("lane")
        && mask >= 0
        && mask < RegisterSet.FIRST_VECTOR) {
      written.set(mask + 1);
    }
    defines = new RegisterSet(written);
    touched = new RegisterSet(read);
    copies = passed;
    flows = found.toArray(Flow[]::new);
    OperandRoles roles = parts.get(0);
    Syntax syntax = roles.syntax;
    String name = roles.name;
    kind = kindOf(name);
    counter = counterOf(roles, kind);
    pointer = kind == InstructionKind.MEMORY ? pointerOf(roles) : -1;
    addressing =
        counter == Counter.NONE && kind != InstructionKind.MEMORY
            ? RegisterSet.NONE
            : addressingOf(roles);
    waiting = name.startsWith("s_wait") ? Waiting.of(text, syntax) : null;
    product = kind == InstructionKind.MATRIX ? MatrixTiming.of(name, generation) : null;
    factors = product == null ? RegisterSet.NONE : new RegisterSet(roles.registers(1, 3));
    states =
        product != null
            ? product.passes()
            : name.equals("s_nop") ? (int) syntax.operand(0).number() + 1 : 1;
    narrow =
        name.contains("16")
            || name.contains("b8")
            || name.contains("byte")
            || name.contains("short");
    indexed = name.contains("rel") || name.contains("gpr_idx") || name.endsWith("_block");
    coherent = Stream.of("glc", "dlc", "sc0", "sc1", "scope").anyMatch(syntax::has);
    swaps = name.contains("swap");
    isCacheControl = isCacheControl(name);
    fences = generation.marksReleases() ? name.equals("buffer_wbl2") : isCacheControl;
    writesVcc = roles.results > 0 && syntax.operandText(roles.results - 1).startsWith("vcc");
    sleeps = name.startsWith("s_sleep");
    comparesPairs = name.endsWith("64");
    boolean comparesMask =
        name.contains("_cmp")
            && name.matches("s_cmp_(eq|lg)_u(32|64)|v_cmpx?_(eq|ne)_u64")
            && (comparesPairs || text.contains("exec"));
    compared =
        comparesMask
            ? List.of(syntax.operand(roles.results), syntax.operand(roles.results + 1))
            : List.of();
    joining = indexed || comparesMask || sleeps ? Joining.NEVER : joiningOf(name);
    mostOutstanding = mostOutstanding(counter, generation);
  }

  public static int mostOutstanding(Counter counter, Generation generation) {
    return counter == Counter.SCALARS
        ? Waiting.ANY
        : counter == Counter.LDS && generation.isCdna() ? 15 : 63;
  }

  /** What polls memory stays alone, and so does what may reach either of two counters. */
  private Joining joiningOf(String name) {
    if (name.contains("branch")
        || name.startsWith("s_barrier")
        || name.equals("s_endpgm")
        || name.equals("s_sendmsg")) {
      return Joining.AS_THE_LAST;
    }
    boolean joins =
        switch (kind) {
          case SCALAR, VECTOR -> counter == Counter.NONE && !name.startsWith("s_get");
          case MEMORY ->
              counter != Counter.FLAT
                  && !coherent
                  && (!name.contains("atomic") || writes.members().length == 0);
          case LDS -> !name.contains("_rtn") && !name.contains("gws");
          case WAIT -> true;
          default -> false;
        };
    return joins ? Joining.FREELY : Joining.NEVER;
  }

  private static boolean isCacheControl(String name) {
    return !name.startsWith("v_") && name.matches("(buffer|global)_(gl._inv|inv|wb).*");
  }

  private static InstructionKind kindOf(String name) {
    if (name.startsWith("v_")) {
      return name.contains("mfma") || name.contains("wmma")
          ? InstructionKind.MATRIX
          : InstructionKind.VECTOR;
    } else if (name.startsWith("ds_")) {
      return InstructionKind.LDS;
    } else if (isCacheControl(name)
        || name.matches(
            "s_(wait|barrier|nop|sleep|delay|clause|setprio|dcache|sendmsg$|.*prefetch).*")) {
      return InstructionKind.WAIT;
    } else if (!name.startsWith("s_") || name.matches("s_(buffer_)?(load|store|atomic).*")) {
      return InstructionKind.MEMORY;
    }
    return name.matches("s_(c?branch|setpc|swappc|call|endpgm|trap).*")
        ? InstructionKind.BRANCH
        : InstructionKind.SCALAR;
  }

  private static Counter counterOf(OperandRoles roles, InstructionKind kind) {
    String name = roles.name;
    if (kind == InstructionKind.LDS) {
      return Counter.LDS;
    } else if (name.startsWith("s_")) {
      return kind == InstructionKind.MEMORY
              || name.startsWith("s_mem")
              || name.startsWith("s_sendmsg_rtn")
          ? Counter.SCALARS
          : Counter.NONE;
    } else if (name.startsWith("flat_")) {
      return Counter.FLAT;
    }
    boolean counted =
        roles.syntax.generation().isCdna()
            || roles.results > 0
            || name.contains("_load")
            || name.equals("global_inv");
    return !name.startsWith("v_") && counted ? Counter.LOADS : Counter.NONE;
  }

  private static RegisterSet addressingOf(OperandRoles roles) {
    int vector = roles.name.contains("buffer_") || roles.name.startsWith("s_") ? 1 : roles.results;
    BitSet all = roles.registers(vector, vector + 1);
    all.or(roles.registers(vector, roles.count()).get(0, RegisterSet.FIRST_VECTOR));
    return new RegisterSet(all);
  }

  private static int pointerOf(OperandRoles roles) {
    String name = roles.name;
    if (name.startsWith("s_")) {
      return roles.first(1);
    } else if (name.contains("buffer_")) {
      return roles.first(roles.count() - 2);
    } else if (name.startsWith("scratch_")) {
      return -1;
    }
    int base = name.startsWith("global_") ? roles.first(roles.count() - 1) : -1;
    return base >= 0 ? base : roles.size(roles.results) == 2 ? roles.first(roles.results) : -1;
  }

  /** Compilers copy undefined values, and get a 32-bit product from the 64-bit instruction. */
  private static int[] copiesOf(OperandRoles roles) {
    int to = roles.first(0);
    if (to >= 0 && Flow.isMove(roles) && roles.size(0) == roles.size(1)) {
      int from = roles.first(1);
      return roles.size(0) == 1 ? new int[] {to, from} : new int[] {to, from, to + 1, from + 1};
    }
    return Flow.isWideProduct(roles) && roles.size(4) == 2
        ? new int[] {to + 1, roles.first(4) + 1}
        : new int[0];
  }

  private static BitSet usesOf(OperandRoles roles, int[] copies) {
    String name = roles.name;
    BitSet used = roles.reads();
    for (int i = 1; i < copies.length; i += 2) {
      used.clear(copies[i]);
    }
    // A function saves registers that its caller may not have used, and a lane mask starts
    // undefined.
    boolean saves =
        name.startsWith("scratch_store")
            || name.startsWith("v_writelane")
            || (name.startsWith("buffer_store") && roles.syntax.generation().hasScratchBuffer());
    boolean mergesLanes =
        name.startsWith("s_")
            && roles.count() == 3
            && (roles.syntax.operandText(1).startsWith("exec")
                || roles.syntax.operandText(2).startsWith("exec"));
    if (saves || mergesLanes) {
      used.clear();
    }
    return used;
  }
}
