package dev.rocmloader.hip.internal.compile;

import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.hip.internal.cache.CacheKey;
import dev.rocmloader.hip.internal.cache.CompileCache;
import dev.rocmloader.hip.internal.toolchain.CompileOutput;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The place in the compile cache for what an installation's disassembler makes of some code. */
public final class CachedListing {
  private final @Nullable CompileCache cache = CompileCache.open();
  private final byte[] key;

  public CachedListing(Installation installation, String processor, byte[] code) {
    key =
        new CacheKey()
            .add(Environment.describe(installation))
            .add(List.of("listing", processor))
            .addBytes(List.of(code))
            .finish();
  }

  /** Loads the JDK's hash function, which takes long enough to show in a short test. */
  public static void prepare() {
    CacheKey.sha256();
  }

  public @Nullable String get() {
    CompileOutput found = cache == null ? null : cache.get(key);
    return found == null ? null : found.log();
  }

  public void put(String listing) {
    if (cache != null) {
      cache.put(key, new CompileOutput(new byte[0], listing, Map.of()));
    }
  }
}
