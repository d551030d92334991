package dev.rocmloader.hip.internal.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the key cannot cover must not be cached. */
class CacheabilityTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "#if __has_include(HEADER)",
        "#embed \"a.bin\"",
        "asm(\".incbin \\\"a.bin\\\"\");",
        "char t[] = __TIME__;"
      })
  void aSourceWithInputsThatNoListShowsIsNotRepeatable(String text) {
    assertThat(IncludedFiles.isRepeatable(job("#include HEADER", Map.of()))).isTrue();
    assertThat(IncludedFiles.isRepeatable(job(text, Map.of()))).isFalse();
    assertThat(IncludedFiles.isRepeatable(job("", Map.of("a.h", SourceText.of(text))))).isFalse();
  }

  @Test
  void aHeaderThatChangesDuringTheCompileIsNoticed(@TempDir Path folder) throws IOException {
    Instant before = Instant.now().minusSeconds(2);
    Path header = Files.writeString(folder.resolve("a.h"), "");
    Files.setLastModifiedTime(header, FileTime.fromMillis(0));
    IncludedFiles files = new IncludedFiles(List.of(header.toString()), List.of());
    assertThat(files.changedSince(before)).isTrue();
    assertThat(files.changedSince(Instant.now())).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"-O1 -I/x,true", "-O1 -include a.h,false", "--offload-arch=gfx90a,false"})
  void optionsInVariablesCountToo(String value, boolean expected) {
    assertThat(Options.ofVariables(Map.of("HIPRTC_COMPILE_OPTIONS_APPEND", value)).selfContained)
        .isEqualTo(expected);
  }

  static Job job(String text, Map<String, SourceText> headers) {
    UserSource source =
        new UserSource("kö.hip", SourceText.of(text), null, headers, List.of("k<1>"));
    return new Job(source, TargetId.parse("gfx942"), new Options(List.of("-O2")), 64);
  }

  @ParameterizedTest
  @CsvSource({
    "-O3,true",
    "-ffast-math,true",
    "-std=c++20,true",
    "-include,false",
    "-isystem/x,false",
    "@more,false",
    "-fprofile-use=p,false",
    "-Xclang,false"
  })
  void onlyOptionsThatNameNoFileAreSelfContained(String option, boolean expected) {
    assertThat(new Options(List.of(option)).selfContained).isEqualTo(expected);
  }

  @Test
  void aMacrosValueStaysOneLineOfText() {
    assertThat(new Options(List.of("-DA=\"x = y\"", "-U", "B", "-DC")).macros)
        .hasToString("#define A \"x = y\"\n#undef B\n#define C 1\n");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Options(List.of("-DA=1\n#include <x>")));
    assertThatIllegalArgumentException().isThrownBy(() -> new Options(List.of("-I")));
  }
}
