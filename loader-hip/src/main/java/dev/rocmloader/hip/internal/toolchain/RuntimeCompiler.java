package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.hip.CompileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Drives HIPRTC or NVRTC, which have the same functions under different names. */
public abstract class RuntimeCompiler implements Compiler.Loaded {
  protected final RtcApi rtc;
  protected final NativeRuntime runtime;

  /** The names are those of {@link RtcApi}'s functions, where the library has others. */
  @SuppressWarnings("this-escape") // Nothing is called until the subclass is whole.
  protected RuntimeCompiler(NativeRuntime runtime, Map<String, String> names) {
    this.runtime = runtime;
    rtc = RtcApi.BINDER.bind(runtime.library(Role.COMPILER), this::failure, names).functions();
  }

  protected void addName(long program, String expression) {
    rtc.hiprtcAddNameExpression(program, expression);
  }

  /** Returns the status. */
  protected int build(long program, String[] options) {
    return rtc.hiprtcCompileProgram(program, options.length, options);
  }

  protected final byte[] code(long program) {
    return fetch(program, rtc::hiprtcGetCodeSize, rtc::hiprtcGetCode);
  }

  /** Bitcode or PTX. */
  protected byte[] unlinkedCode(long program) {
    return fetch(program, rtc::hiprtcGetBitcodeSize, rtc::hiprtcGetBitcode);
  }

  protected String loweredName(long program, String expression) {
    long[] name = new long[1];
    rtc.hiprtcGetLoweredName(program, expression, name);
    return runtime.process().text(name[0]);
  }

  private RocmException failure(String function, int status) {
    return new RocmException(function + " failed: " + rtc.hiprtcGetErrorString(status));
  }

  /** Reads a result that has one function for its size, and another for its bytes. */
  private static byte[] fetch(
      long program, BiConsumer<Long, long[]> size, BiConsumer<Long, byte[]> content) {
    long[] count = new long[1];
    size.accept(program, count);
    byte[] bytes = new byte[Math.toIntExact(count[0])];
    if (bytes.length > 0) {
      content.accept(program, bytes);
    }
    return bytes;
  }

  /** Hides from a log what only our way of calling the compiler put there. */
  protected String tidy(String log) {
    return log;
  }

  private String resolve(long program, String expression, CompileUnit unit, String log) {
    RocmException cause = null;
    try {
      String symbol = loweredName(program, expression);
      if (!symbol.isEmpty()) {
        return symbol;
      }
    } catch (RocmException e) {
      cause = e;
    }
    CompileException failure = unit.noSymbol(expression, log);
    failure.initCause(cause);
    throw failure;
  }

  /** Compiles {@code main} under a file name, with headers that are only in memory. */
  protected final CompileOutput compile(
      CompileUnit unit,
      String fileName,
      byte[] main,
      Map<String, byte[]> headers,
      List<String> platformOptions) {
    List<String> options = new ArrayList<>(platformOptions);
    options.addAll(unit.options());
    long program =
        rtc.hiprtcCreateProgram(
            Arrays.copyOf(main, main.length + 1),
            fileName,
            headers.size(),
            headers.values().toArray(new byte[0][]),
            headers.keySet().toArray(new String[0]));
    try {
      unit.nameExpressions().forEach(expression -> addName(program, expression));
      int status = build(program, options.toArray(new String[0]));
      byte[] printed = fetch(program, rtc::hiprtcGetProgramLogSize, rtc::hiprtcGetProgramLog);
      String log = tidy(CStrings.text(printed)).strip();
      if (status != 0) {
        String what = CompileUnit.cannotCompile(unit.name(), unit.target(), unit.options());
        throw new CompileException(
            what + (log.isEmpty() ? ": " + rtc.hiprtcGetErrorString(status) : ":\n" + log), log);
      }
      Map<String, String> lowered = new LinkedHashMap<>();
      for (String expression : unit.nameExpressions()) {
        lowered.put(expression, resolve(program, expression, unit, log));
      }
      byte[] code = unit.isUnlinked() ? unlinkedCode(program) : code(program);
      if (code.length == 0) {
        throw new CompileException(
            "Compiling " + unit.name() + " gave no code. Check the options: " + unit.options(),
            log);
      }
      return new CompileOutput(code, log, lowered);
    } finally {
      rtc.hiprtcDestroyProgram(new long[] {program});
    }
  }
}
