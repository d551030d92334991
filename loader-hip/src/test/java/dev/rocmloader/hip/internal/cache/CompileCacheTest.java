package dev.rocmloader.hip.internal.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompileCacheTest {
  private static final CompileOutput OUTPUT =
      new CompileOutput(new byte[] {1, 2, 3}, "warnung: größe", Map.of("k<1>", "_Z1k"));

  @TempDir Path parent;

  @Test
  void anEntryComesBackWhole() {
    CompileCache cache = new CompileCache(parent, 1 << 20);
    assertThat(cache.get(key(1))).isNull();
    cache.put(key(1), OUTPUT);
    assertThat(cache.get(key(1))).usingRecursiveComparison().isEqualTo(OUTPUT);
    assertThat(cache.get(key(2))).isNull();
  }

  @Test
  void theFirstFormatStillOpens() {
    byte[] file =
        HexFormat.of().parseHex("649cf9f400000001070000000201020000000177000000016b000000017a");
    assertThat(CacheEntry.decode(new byte[] {7}, file))
        .usingRecursiveComparison()
        .isEqualTo(new CompileOutput(new byte[] {1, 2}, "w", Map.of("k", "z")));
  }

  @Test
  void everyTruncationFlipOrRenamingIsAMiss() {
    byte[] whole = CacheEntry.encode(key(1), OUTPUT);
    assertThat(CacheEntry.decode(key(2), whole)).isNull();
    for (int i = 0; i < whole.length; i++) {
      byte[] flipped = whole.clone();
      flipped[i] ^= 0x40;
      assertThat(CacheEntry.decode(key(1), flipped)).isNull();
      assertThat(CacheEntry.decode(key(1), Arrays.copyOf(whole, i))).isNull();
    }
  }

  @Test
  void theLeastRecentlyUsedGoesFirstAndOtherFilesStay() throws IOException {
    CompileCache cache =
        new CompileCache(parent, 5L * CacheEntry.encode(key(1), OUTPUT).length / 2);
    for (int i = 1; i <= 2; i++) {
      cache.put(key(i), OUTPUT);
      Files.setLastModifiedTime(
          parent.resolve("v1/" + HexFormat.of().formatHex(key(i))), FileTime.fromMillis(1000L * i));
    }
    Path notes = Files.write(parent.resolve("v1/notes.txt"), new byte[10_000]);
    cache.get(key(1));
    cache.put(key(3), OUTPUT);
    assertThat(IntStream.of(1, 2, 3).filter(i -> cache.get(key(i)) != null)).containsExactly(1, 3);
    assertThat(notes).exists();
  }

  @Test
  void entriesAreLookedAtOnlyOnceASixteenthOfTheLimitWasAdded() throws IOException {
    int limit = 1 << 16;
    CompileCache cache = new CompileCache(parent, limit);
    cache.put(key(0), OUTPUT);
    // Any look at the entries would remove this one.
    Path tooLarge = Files.write(parent.resolve("v1/" + "f".repeat(64)), new byte[limit + 1]);
    int fitting = limit / 16 / (CacheEntry.encode(key(1), OUTPUT).length + 1);
    IntStream.range(1, fitting).forEach(i -> cache.put(key(i), OUTPUT));
    assertThat(tooLarge).exists();
    cache.put(key(fitting), OUTPUT);
    assertThat(tooLarge).doesNotExist();
  }

  @Test
  void aFolderThatOthersCanWriteIsNotTrusted() throws IOException {
    CompileCache cache = new CompileCache(parent, 1 << 20);
    cache.put(key(1), OUTPUT);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(parent.resolve("v1"))))
        .isEqualTo("rwx------");
    Files.setPosixFilePermissions(
        parent.resolve("v1"), PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(cache.get(key(1))).isNull();
  }

  private static byte[] key(int number) {
    return Arrays.copyOf(new byte[] {(byte) number}, 32);
  }
}
