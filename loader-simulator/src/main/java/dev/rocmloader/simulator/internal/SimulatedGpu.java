package dev.rocmloader.simulator.internal;

import java.util.Set;

/**
 * One node of the simulated topology: a whole card, or one partition of it.
 *
 * @param board its chip and size
 * @param memoryMib the size of its memory
 * @param card the card's number, from 0
 * @param partition its number on the card, from 0
 * @param traits how it differs from a well-fitted discrete card
 * @param access what the process may do with it
 */
record SimulatedGpu(
    Board board, long memoryMib, int card, int partition, Set<Trait> traits, Access access) {
  /** Each is a card option of the same name, in lower case. */
  enum Trait {
    NOUUID,
    /** Other GPUs cannot reach it, nor it them. */
    NOPEER,
    /** Its link to the processor has no PCIe atomics. */
    NOATOMICS,
    /** Nothing but itself can address all its memory. */
    SMALLBAR,
    NOCOOPERATIVE,
    /** The driver maps the process's own pages for it, in place of pinning them. */
    HMM
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  /** The driver lists a link from a GPU whose memory the other can address. */
  boolean linksTo(SimulatedGpu other) {
    return card == other.card || (mayPeer() && other.mayPeer() && !has(Trait.SMALLBAR));
  }

  private boolean mayPeer() {
    return !board.integrated() && !has(Trait.NOPEER);
  }

  enum Access {
    OPEN,
    /** Listed in the topology, with no render node: a device not passed to a container. */
    UNOPENABLE,
    /** Its topology files cannot be read either: a device outside the process's cgroup. */
    UNREADABLE
  }
}
