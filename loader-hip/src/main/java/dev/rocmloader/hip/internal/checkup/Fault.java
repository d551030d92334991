package dev.rocmloader.hip.internal.checkup;

import dev.rocmloader.hip.Finding.Kind;

/** Something that is wrong with the machine, and what to do about it. */
public record Fault(Kind kind, String problem, String remedy) {
  @Override
  public String toString() {
    return problem + " " + remedy;
  }
}
