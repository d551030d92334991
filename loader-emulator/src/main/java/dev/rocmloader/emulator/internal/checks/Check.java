package dev.rocmloader.emulator.internal.checks;

/** The kinds of bug that a card would let pass, and that the setting {@code checks} can name. */
public enum Check {
  /** An access outside a buffer, a slice or LDS. */
  BOUNDS,
  /** Two accesses to the same memory, of which one writes, that nothing orders. */
  RACES,
  /** A use of memory that nothing wrote. */
  UNWRITTEN,
  /** A barrier that part of a block passes by. */
  BARRIERS,
  /** A use of a register before its load or its matrix product has ended. */
  WAITS,
  /** A use of a register that nothing wrote, or that the kernel has not reserved. */
  REGISTERS,
  /** A hardware float atomic on memory where the chip drops it. */
  ATOMICS
}
