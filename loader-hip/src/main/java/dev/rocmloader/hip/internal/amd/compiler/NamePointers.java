package dev.rocmloader.hip.internal.amd.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.RocmException;
import dev.rocmloader.target.internal.loading.LoadableCode;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Resolves name expressions for a HIPRTC that cannot, in the way of those that can: the source gets
 * a pointer to each, and the code's relocations say which symbol that is.
 */
final class NamePointers {
  private NamePointers() {}

  static byte[] appendedTo(byte[] source, List<String> expressions) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(source);
    for (String expression : new LinkedHashSet<>(expressions)) {
      String definition =
          ("\n\n#line 1 \"<name expression>\"\n__device__ const volatile void *%s = (const"
                  + " volatile void *)&%s\n;\n")
              .formatted(variable(expression), expression.replaceFirst("^\\s*&", ""));
      out.writeBytes(definition.getBytes(UTF_8));
    }
    return out.toByteArray();
  }

  static String symbol(byte[] code, String expression) {
    String symbol = new LoadableCode(code, true).pointee(variable(expression));
    if (symbol == null) {
      throw new RocmException(
          "The name expression \"" + expression + "\" is no kernel or variable that has a symbol.");
    }
    return symbol;
  }

  private static String variable(String expression) {
    return "rocm_loader_name_" + HexFormat.of().formatHex(expression.getBytes(UTF_8));
  }
}
