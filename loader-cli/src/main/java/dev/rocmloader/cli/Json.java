package dev.rocmloader.cli;

import java.util.Collection;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes maps, collections, numbers, booleans and null as JSON, and anything else as a string. */
final class Json {
  private Json() {}

  static String of(@Nullable Object value) {
    return write(value, "\n");
  }

  private static String write(@Nullable Object value, String newLine) {
    if (value == null || value instanceof Number || value instanceof Boolean) {
      return String.valueOf(value);
    }
    String inner = newLine + "  ";
    if (value instanceof Map<?, ?> map) {
      StringJoiner members = new StringJoiner("," + inner, "{" + inner, newLine + "}");
      map.forEach((key, member) -> members.add(string("" + key) + ": " + write(member, inner)));
      return members.setEmptyValue("{}").toString();
    }
    if (value instanceof Collection<?> list) {
      StringJoiner items = new StringJoiner("," + inner, "[" + inner, newLine + "]");
      list.forEach(item -> items.add(write(item, inner)));
      return items.setEmptyValue("[]").toString();
    }
    return string(value.toString());
  }

  /** In ASCII, so that the terminal's encoding cannot damage it. */
  static String string(String text) {
    StringBuilder out = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || c > '~') {
        out.append(String.format("\\u%04x", (int) c));
      } else {
        out.append(c == '"' || c == '\\' ? "\\" : "").append(c);
      }
    }
    return out.append('"').toString();
  }
}
