package dev.rocmloader.emulator.internal.forms;

import dev.rocmloader.emulator.internal.forms.LaneFunction.Float1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Float3;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int1;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int2;
import dev.rocmloader.emulator.internal.forms.LaneFunction.Int3;
import dev.rocmloader.emulator.internal.operands.Type;
import dev.rocmloader.emulator.internal.wave.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The meanings by mnemonic. Names are given as a shell would expand them, with spaces between
 * several: {@code v_{add,sub}_u32 v_add_i32}. A name that no chip has does no harm.
 */
public final class Table {
  private final Map<String, Meaning> meanings = new HashMap<>();

  public @Nullable Meaning find(String name) {
    return meanings.get(name);
  }

  public void define(String names, Meaning meaning) {
    for (String name : expand(names)) {
      if (meanings.put(name, meaning) != null) {
        throw new AssertionError(name + " has two meanings");
      }
    }
  }

  /** An instruction without operands. */
  public void action(String names, Instruction instruction) {
    define(names, syntax -> instruction);
  }

  /** A vector instruction whose function depends on the last type in its name. */
  public LaneMeaning typed(String names, int arity, Function<Type, LaneFunction> function) {
    LaneMeaning meaning = new LaneMeaning(arity, function);
    define(names, meaning);
    return meaning;
  }

  public LaneMeaning integer(String names, Int1 function) {
    return typed(names, 1, type -> function);
  }

  public LaneMeaning integer(String names, Int2 function) {
    return typed(names, 2, type -> function);
  }

  public LaneMeaning integer(String names, Int3 function) {
    return typed(names, 3, type -> function);
  }

  public LaneMeaning floating(String names, Float1 function) {
    return typed(names, 1, type -> function);
  }

  public LaneMeaning floating(String names, Float2 function) {
    return typed(names, 2, type -> function);
  }

  public LaneMeaning floating(String names, Float3 function) {
    return typed(names, 3, type -> function);
  }

  /** A scalar instruction whose function depends on the last type in its name, or on SCC. */
  public ScalarMeaning typedScalar(String names, int arity, Function<Type, Int3> function) {
    return scalar(names, new ScalarMeaning(arity, function));
  }

  private ScalarMeaning scalar(String names, ScalarMeaning meaning) {
    define(names, meaning);
    return meaning;
  }

  public ScalarMeaning scalar(String names, Int1 function) {
    return typedScalar(names, 1, type -> (a, b, scc) -> function.apply(a));
  }

  public ScalarMeaning scalar(String names, Int2 function) {
    return scalar(names, new ScalarMeaning(2, type -> function));
  }

  public static List<String> expand(String names) {
    List<String> all = new ArrayList<>();
    for (String pattern : names.split(" ", -1)) {
      expand(pattern, all);
    }
    return all;
  }

  private static void expand(String pattern, List<String> all) {
    int open = pattern.indexOf('{');
    if (open < 0) {
      all.add(pattern);
      return;
    }
    int close = pattern.indexOf('}');
    for (String choice : pattern.substring(open + 1, close).split(",", -1)) {
      expand(pattern.substring(0, open) + choice + pattern.substring(close + 1), all);
    }
  }
}
