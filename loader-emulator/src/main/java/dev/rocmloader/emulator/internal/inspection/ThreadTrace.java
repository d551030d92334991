package dev.rocmloader.emulator.internal.inspection;

import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.emulator.InstructionKind;
import dev.rocmloader.emulator.internal.checks.KernelPattern;
import dev.rocmloader.emulator.internal.effects.Effects;
import dev.rocmloader.emulator.internal.effects.RegisterSet;
import dev.rocmloader.emulator.internal.wave.Wave;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instructions of the one thread that the setting {@code trace} names, and what they wrote. */
public final class ThreadTrace {
  /** So many are kept from the start, and as many from the end. */
  private static final int KEPT = 5000;

  private static final Pattern SETTING = Pattern.compile("(.+):([0-9,]+):([0-9,]+)");

  private record Step(long site, String values) {}

  /** Each has three coordinates. */
  public final long[] block;

  public final long[] thread;
  private final List<Step> first = new ArrayList<>();
  private final Deque<Step> last = new ArrayDeque<>();
  private long dropped;

  private ThreadTrace(String block, String thread) {
    this.block = coordinates(block);
    this.thread = coordinates(thread);
  }

  /** Null unless the setting names this kernel. */
  public static @Nullable ThreadTrace fromSetting(String kernel) {
    Matcher match = SETTING.matcher(Objects.requireNonNullElse(Setting.TRACE.value(), ""));
    return match.matches() && KernelPattern.matches(match.group(1), kernel)
        ? new ThreadTrace(match.group(2), match.group(3))
        : null;
  }

  private static long[] coordinates(String text) {
    return Arrays.copyOf(Stream.of(text.split(",", -1)).mapToLong(Long::parseLong).toArray(), 3);
  }

  /** For the wave that has the thread. */
  public Observer ofLane(int lane) {
    return (wave, site, effects, exec, traffic) -> {
      boolean ofWave =
          effects.kind == InstructionKind.SCALAR
              || effects.kind == InstructionKind.BRANCH
              || effects.kind == InstructionKind.WAIT
              || effects.counter == Effects.Counter.SCALARS;
      if (Wave.has(exec, lane) || (ofWave && Wave.has(wave.exec(), lane))) {
        add(new Step(site, valuesOf(wave, effects, lane, exec)));
      }
    };
  }

  private static String valuesOf(Wave wave, Effects effects, int lane, long exec) {
    StringJoiner values = new StringJoiner(", ");
    for (int register : effects.writes.members()) {
      int vector = register - RegisterSet.FIRST_VECTOR;
      int bits = vector < 0 ? wave.scalars[register] : wave.vector(vector)[lane];
      float real = Float.intBitsToFloat(bits);
      boolean looksReal = Math.abs(real) > 1e-12 && Math.abs(real) < 1e12;
      values.add(
          "%s = 0x%08x (%s)"
              .formatted(
                  RegisterSet.name(register),
                  bits,
                  looksReal ? Float.toString(real) : Integer.toString(bits)));
    }
    if (effects.writesVcc) {
      values.add("vcc = " + (Wave.has(wave.mask(Wave.VCC), lane) ? 1 : 0));
    }
    if (Wave.has(exec ^ wave.exec(), lane)) {
      values.add(Wave.has(exec, lane) ? "becomes inactive" : "becomes active");
    }
    return values.toString();
  }

  private void add(Step step) {
    (first.size() < KEPT ? first : last).add(step);
    if (last.size() > KEPT) {
      last.remove();
      dropped++;
    }
  }

  public Set<Long> sites() {
    return Stream.concat(first.stream(), last.stream()).map(Step::site).collect(Collectors.toSet());
  }

  /** Takes what to show for an instruction. */
  public String describe(LongFunction<String> instruction) {
    Function<Step, String> line =
        step ->
            "\n  "
                + instruction.apply(step.site)
                + (step.values.isEmpty() ? "" : "  ; " + step.values);
    return first.isEmpty()
        ? " The launch has no such thread."
        : first.stream().map(line).collect(Collectors.joining())
            + (dropped == 0 ? "" : "\n  (" + dropped + " instructions are left out.)")
            + last.stream().map(line).collect(Collectors.joining());
  }
}
