package dev.rocmloader.emulator.internal.chips;

/** What differs between the instruction sets, beyond names that the disassembler gives. */
public enum Generation {
  /** gfx908, and the Vega chips, which have part of its instructions. */
  CDNA1,
  /** gfx90a. */
  CDNA2,
  /** gfx942. */
  CDNA3,
  /** gfx950. */
  CDNA4,
  /** gfx10. */
  RDNA2,
  /** gfx11. */
  RDNA3,
  /** gfx12. */
  RDNA4;

  public boolean isCdna() {
    return this == CDNA1 || this == CDNA2 || this == CDNA3 || this == CDNA4;
  }

  /** Whether scratch memory is reached through a buffer's descriptor. */
  public boolean hasScratchBuffer() {
    return this == CDNA1 || this == CDNA2 || this == RDNA2;
  }

  /** Whether a load into half a register keeps the other half. Registers with ECC lose it. */
  public boolean keepsOtherHalfInLoads() {
    return !isCdna();
  }

  /** Whether a thread's three ids share v0, at ten bits each, or have a register each. */
  public boolean packsThreadIds() {
    return this != CDNA1 && this != RDNA2;
  }

  /** Whether a block's ids arrive in the trap registers. */
  public boolean hasBlockIdsInTrapRegisters() {
    return this == RDNA4;
  }

  /** Whether writes need an instruction to reach the whole device. Elsewhere a wait will do. */
  public boolean marksReleases() {
    return this == CDNA3 || this == CDNA4;
  }

  /** Whether an atomic store can be told from a plain one. */
  public boolean marksAtomicStores() {
    return marksReleases() || this == RDNA4;
  }

  /** Whether a permute in wave64 reaches the other 32 lanes. */
  public boolean permutesAcrossHalves() {
    return this != RDNA2 && this != RDNA3;
  }
}
