package dev.rocmloader.emulator;

/** The kinds by which {@link KernelCounts} sorts instructions. */
public enum InstructionKind {
  /** Arithmetic that a wave does once. */
  SCALAR,
  /** Arithmetic that each lane does. */
  VECTOR,
  /** MFMA and WMMA. */
  MATRIX,
  /** An access to global or scratch memory, or through a generic pointer. */
  MEMORY,
  /** An access to LDS, or an exchange between lanes that passes through it. */
  LDS,
  /** A branch, a call or the end. */
  BRANCH,
  /** A wait, a barrier, a fence or a hint. */
  WAIT
}
