package dev.rocmloader.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.target.internal.bytes.NvidiaCode;
import dev.rocmloader.target.internal.loading.SavedNames;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NvidiaCodeTest {
  @Test
  void ptxIsKnownByItsVersionAfterAnyComments() {
    assertThat(List.of(".version 8.0", "// a\r\n".repeat(9999) + "/* b\n */\n\t.version 8.0"))
        .allMatch(text -> NvidiaCode.isPtx(text.getBytes(UTF_8)));
    assertThat(List.of("", "// .version", "/* .version", "\t.text\n.version"))
        .noneMatch(text -> NvidiaCode.isPtx(text.getBytes(UTF_8)));
  }

  @Test
  void ptxKeepsNamesInAComment() {
    Map<String, String> names = Map.of("größe<'\n'>", "_Z1k", "&v", "v");
    byte[] saved = SavedNames.append(".version 8.0".getBytes(UTF_8), names);
    assertThat(new String(saved, UTF_8)).matches("\\.version 8\\.0\n//.*\n");
    assertThat(SavedNames.read(saved)).isEqualTo(names);
  }
}
