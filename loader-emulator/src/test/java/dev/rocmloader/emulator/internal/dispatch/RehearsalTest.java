package dev.rocmloader.emulator.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RehearsalTest {
  @Test
  void runsToItsEnd() {
    assertThat(Rehearsal.run()).isNull();
  }
}
