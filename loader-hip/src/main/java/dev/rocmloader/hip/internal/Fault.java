package dev.rocmloader.hip.internal;

import dev.rocmloader.hip.Finding.Kind;

/** What a {@link dev.rocmloader.hip.Finding} holds. */
public record Fault(Kind kind, String problem, String remedy) {
  @Override
  public String toString() {
    return problem + " " + remedy;
  }
}
