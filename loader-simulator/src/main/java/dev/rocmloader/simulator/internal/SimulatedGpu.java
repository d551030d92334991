package dev.rocmloader.simulator.internal;

/**
 * One node of the simulated topology: a whole card, or one partition of it.
 *
 * @param board its chip and size
 * @param memoryMib the size of its memory
 * @param card the card's number, from 0
 * @param partition its number on the card, from 0
 * @param hasUuid whether the card reports a serial number
 * @param access what the process may do with it
 */
record SimulatedGpu(
    Board board, long memoryMib, int card, int partition, boolean hasUuid, Access access) {

  enum Access {
    OPEN,
    /** Listed in the topology, with no render node: a device not passed to a container. */
    UNOPENABLE,
    /** Its topology files cannot be read either: a device outside the process's cgroup. */
    UNREADABLE
  }
}
