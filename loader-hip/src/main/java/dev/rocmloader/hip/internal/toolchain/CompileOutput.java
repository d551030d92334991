package dev.rocmloader.hip.internal.toolchain;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a compiler gives for one target.
 *
 * @param loweredNames the symbol for each name expression
 * @param included the paths of the files that it included; null if it did not say
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record CompileOutput(
    byte[] code, String log, Map<String, String> loweredNames, @Nullable List<String> included) {
  public CompileOutput(byte[] code, String log, Map<String, String> loweredNames) {
    this(code, log, loweredNames, null);
  }

  public CompileOutput including(@Nullable List<String> files) {
    return new CompileOutput(code, log, loweredNames, files);
  }
}
