package dev.rocmloader.emulator.internal.instructions;

import static dev.rocmloader.emulator.internal.operands.Type.U64;

import dev.rocmloader.emulator.internal.checks.KernelFault;
import dev.rocmloader.emulator.internal.decode.Operand;
import dev.rocmloader.emulator.internal.decode.Operand.Kind;
import dev.rocmloader.emulator.internal.decode.Syntax;
import dev.rocmloader.emulator.internal.forms.Branch;
import dev.rocmloader.emulator.internal.forms.Table;
import dev.rocmloader.emulator.internal.operands.Scalar;
import dev.rocmloader.emulator.internal.wave.Instruction;
import dev.rocmloader.emulator.internal.wave.Wave;
import dev.rocmloader.emulator.internal.wave.Wave.State;
import java.lang.invoke.VarHandle;
import java.util.Locale;
import java.util.function.ToLongFunction;

/** Branches, calls, barriers, waits and the end. */
final class ProgramFlow {
  private static final int DEBUG_TRAP = 3;

  private ProgramFlow() {}

  static void define(Table t) {
    branch(t, "s_branch", Branch.When.ALWAYS);
    for (String condition : Table.expand("SCC{0,1} {VCC,EXEC}{Z,NZ}")) {
      branch(t, "s_cbranch_" + condition.toLowerCase(Locale.ROOT), Branch.When.valueOf(condition));
    }
    // There is no debugger.
    branch(t, "s_cbranch_cdbg{sys,user,sys_or_user,sys_and_user}", Branch.When.NEVER);
    calls(t);
    barriers(t);
    t.action("s_endpgm", wave -> wave.state = State.ENDED);
    t.define("s_trap", ProgramFlow::trap);
    t.define("s_sendmsg", ProgramFlow::message);
    ignoringOperands(t, "s_sleep s_sleep_var", wave -> wave.turn = 0);

    // Each instruction is complete before the next one starts, so timing needs no attention.
    ignoringOperands(
        t,
        "{s,v}_nop s_clause s_delay_alu s_setprio s_wakeup s_inst_prefetch"
            + " s_set_inst_prefetch_distance s_prefetch_{inst,data}{,_pc_rel} s_singleuse_vdst"
            + " s_waitcnt{,_vscnt,_vmcnt,_expcnt,_lgkmcnt,_depctr} s_wait_{alu,idle}"
            + " s_wait_{load,store,sample,bvh,exp,ds,km}cnt s_wait_{load,store}cnt_dscnt"
            + " s_wait_event s_{inc,dec}perflevel s_ttracedata{,_imm} s_version s_atc_probe{,_buffer}"
            + " s_buffer_prefetch_data s_dcache_discard{,_x2} ds_nop v_pipeflush v_clrexcp",
        Instruction.NOTHING);
    // There are no caches, but other threads of the host run other workgroups.
    ignoringOperands(
        t,
        "buffer_{gl0_inv,gl1_inv,inv,invl2,wbl2,wbinvl1,wbinvl1_vol} global_{inv,wb,wbinv}"
            + " s_dcache_{inv,wb}{,_vol} s_gl1_inv s_icache_inv",
        wave -> VarHandle.fullFence());
  }

  private static void branch(Table t, String name, Branch.When when) {
    t.define(name, syntax -> new Branch(when, distance(syntax.operand(0))));
  }

  private static long distance(Operand words) {
    return 4L * (short) words.number();
  }

  private static void calls(Table t) {
    t.define(
        "s_getpc_b64",
        syntax -> {
          Scalar target = new Scalar(syntax.operand(0), U64);
          return wave -> target.write(wave, wave.pc);
        });
    t.define(
        "s_setpc_b64",
        syntax -> {
          Scalar source = new Scalar(syntax.operand(0), U64);
          return wave -> wave.pc = source.raw(wave);
        });
    t.define("s_swappc_b64", syntax -> call(syntax, new Scalar(syntax.operand(1), U64)::raw));
    t.define(
        "s_call_b64",
        syntax -> {
          long distance = distance(syntax.operand(1));
          return call(syntax, wave -> wave.pc + distance);
        });
  }

  private static Instruction call(Syntax syntax, ToLongFunction<Wave> callee) {
    Scalar link = new Scalar(syntax.operand(0), U64);
    return wave -> {
      long address = callee.applyAsLong(wave);
      link.write(wave, wave.pc);
      wave.pc = address;
    };
  }

  private static void barriers(Table t) {
    t.action(
        "s_barrier",
        wave -> {
          wave.arrivals++;
          wave.state = State.AT_BARRIER;
        });
    t.define("s_barrier_signal", syntax -> onWorkgroup(syntax, ProgramFlow::signal));
    t.define(
        "s_barrier_signal_isfirst", syntax -> onWorkgroup(syntax, wave -> wave.scc = signal(wave)));
    t.define(
        "s_barrier_wait", syntax -> onWorkgroup(syntax, wave -> wave.state = State.AT_BARRIER));
  }

  /** True for the first wave to arrive. */
  private static boolean signal(Wave wave) {
    boolean first = ++wave.arrivals > wave.lds.mostArrivals;
    wave.lds.mostArrivals = Math.max(wave.lds.mostArrivals, wave.arrivals);
    return first;
  }

  private static Instruction onWorkgroup(Syntax syntax, Instruction instruction) {
    Operand barrier = syntax.operand(0);
    if (barrier.kind() == Kind.SCALAR || (short) barrier.number() != -1) {
      throw KernelFault.unknown("a barrier other than the workgroup's");
    }
    return instruction;
  }

  private static Instruction trap(Syntax syntax) {
    if (syntax.operand(0).number() == DEBUG_TRAP) {
      return wave -> {}; // With no debugger, a GPU goes on too.
    }
    return wave -> {
      throw Assertions.trapOf(wave);
    };
  }

  private static Instruction message(Syntax syntax) {
    return switch (syntax.operandText(0)) {
      case "sendmsg(MSG_DEALLOC_VGPRS)" -> wave -> {};
      // The simulated driver's waits time out, so the host sees the signal without an interrupt.
      case "sendmsg(MSG_INTERRUPT)" -> wave -> wave.turn = 0;
      default -> throw KernelFault.unknown("that message");
    };
  }

  private static void ignoringOperands(Table t, String names, Instruction instruction) {
    t.define(
        names,
        syntax -> {
          syntax.takeAll();
          return instruction;
        });
  }
}
