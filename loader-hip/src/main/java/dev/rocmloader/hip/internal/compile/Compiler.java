package dev.rocmloader.hip.internal.compile;

/** A platform's compiler. Callers give it a large stack. */
public interface Compiler {
  Output compile(Unit unit);
}
