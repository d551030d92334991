package dev.rocmloader.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private long millis;

  private Progress progress(boolean sharedWithOutput) {
    return new Progress(
        new PrintStream(screen, true, UTF_8), sharedWithOutput, () -> millis * 1_000_000);
  }

  @Test
  void onlyLongWorkShowsALineAndItIsErased() {
    try (Progress progress = progress(false)) {
      for (int done = 0; done < 8; done++) {
        millis = done * 80L;
        progress.show("Reading", done, 9);
      }
      progress.show("Reading", 8, 9);
    }
    assertThat(screen.toString(UTF_8))
        .isEqualTo("\rReading image 8 of 9\r" + " ".repeat(20) + "\r");
  }

  @Test
  void outputOnTheSameTerminalIsNeverWrittenOver() {
    Progress progress = progress(true);
    millis = 1000;
    progress.show("Reading", 0, 9);
    progress.makeRoomForOutput();
    millis = 2000;
    progress.show("Reading", 1, 9);
    assertThat(screen.toString(UTF_8))
        .isEqualTo("\rReading image 1 of 9\r" + " ".repeat(20) + "\r");
  }
}
