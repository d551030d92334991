package dev.rocmloader.hip.internal;

import dev.rocmloader.core.internal.CFunction;
import dev.rocmloader.core.internal.FunctionTable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A library's function table, looked up by operation. */
public final class Operations<F extends Operations.Row> {
  /** A function that may stand for an operation. */
  public interface Row extends CFunction {
    @Nullable Op op();
  }

  private final FunctionTable<F> table;
  private final Map<Op, F> functions = new EnumMap<>(Op.class);

  public Operations(FunctionTable<F> table, F[] rows) {
    this.table = table;
    for (F row : rows) {
      Op op = row.op();
      if (op != null) {
        functions.put(op, row);
      }
    }
  }

  public boolean has(Op op) {
    return table.has(function(op));
  }

  String name(Op op) {
    return function(op).name();
  }

  long address(Op op) {
    return table.address(function(op));
  }

  int callOn(long device, Op op, Object... arguments) {
    return table.callOn(device, function(op), arguments);
  }

  private F function(Op op) {
    return Objects.requireNonNull(functions.get(op));
  }
}
