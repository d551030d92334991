package dev.rocmloader.hip.internal.porting;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what to write in place of the parts of CUDA that cannot be carried over. */
public final class PortingAdvice {
  private static final Pattern NOT_FOUND =
      Pattern.compile("(?m)^(.*?:\\d+):\\d+: fatal error: '(.*)' file not found");

  /** Its group is the first instruction. AMD's have underscores where PTX's have dots. */
  private static final Pattern ASSEMBLY =
      Pattern.compile(
          "\\b(?:asm|__asm__|__asm)\\s*+(?:volatile|__volatile__)?\\s*+\\((?:[\\s\"{]|\\\\[nt])*+(\\.?[a-z][a-z0-9]*+)[.;\\s]");

  private static final Pattern OF_ASSEMBLY =
      Pattern.compile("<inline asm>|constraint '.*' in asm|in inline assembly|invalid instruction");

  private PortingAdvice() {}

  /** What to add to a failed compile's message. The texts are the user's, by their names. */
  public static String of(String log, Map<String, String> texts) {
    Matcher missing = NOT_FOUND.matcher(log);
    String instead = missing.find() ? CudaIncludes.advice(missing.group(2)) : null;
    if (instead != null) {
      return "\n%s: error: AMD has no <%s>. %s"
          .formatted(missing.group(1), missing.group(2), instead);
    }
    String place = OF_ASSEMBLY.matcher(log).find() ? placeOfPtx(log, texts) : null;
    return place == null
        ? ""
        : "\n%s: error: Inline PTX runs only on NVIDIA. Write it in C++ or with CUDA's intrinsics, if need be under #ifdef __HIP__."
            .formatted(place);
  }

  /** The assembler does not know the source's line, so that is found by the instruction. */
  private static @Nullable String placeOfPtx(String log, Map<String, String> texts) {
    for (Map.Entry<String, String> text : texts.entrySet()) {
      long line = 1;
      int counted = 0;
      for (Matcher found = ASSEMBLY.matcher(text.getValue());
          found.find();
          counted = found.start()) {
        line +=
            text.getValue()
                .substring(counted, found.start())
                .chars()
                .filter(c -> c == '\n')
                .count();
        if (Pattern.compile("(?m)(^|[\\s\"{])" + Pattern.quote(found.group(1)) + "[.;\\s]")
            .matcher(log)
            .find()) {
          return text.getKey() + ":" + line;
        }
      }
    }
    return null;
  }
}
