package dev.rocmloader.core.internal.host;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Every setting, with its form. Code wins over the system property, and that over the variable. */
public enum Setting {
  PATH(true),
  ISOLATION("auto", "namespace", "local"),
  PLATFORM("auto", "amd", "nvidia"),
  FFI("auto", "panama", "jna"),
  PRELOAD(false),
  SIMULATE(false),
  EMULATE(false),
  CHECKS(
      new Form(
          "on|off|((^|\\b\\s*,\\s*)(" + Form.CHECKS + "))+",
          "on, off, or a list of those to keep: ".concat(Form.CHECKS.replace("|", ", ")))),
  IGNORE(
      new Form(
          "((^|\\s*,\\s*)(" + Form.CHECKS + "):[^,\\s]+)+",
          "a list such as races:potf2*,unwritten:scale, with these checks: "
              .concat(Form.CHECKS.replace("|", ", ")))),
  TRACE(
      new Form(
          "\\S+(:[0-9]{1,10}(,[0-9]{1,10}){0,2}){2}",
          "a kernel, a block and a thread, such as saxpy:0:3 or blur:1,2:0,5")),
  WATCHDOG(
      new Form("off|(?=.*[1-9])[0-9]{1,9}(\\.[0-9]{1,9})?", "a number of seconds above 0, or off")),
  SYSROOT(true),
  CACHE(true),
  COMPILER("worker", "in-process"),
  POOL(new Form("off|[0-9]{1,9}", "a whole number of MiB, or off")),
  PROBE(new Form("off|(?=.*[1-9])[0-9]{1,5}", "off, or seconds from 1 to 99999")),
  REQUIRE("none", "gpu", "all"),
  TMPDIR(true);

  /** What a value must match in lower case, and how a message says that. */
  private record Form(String pattern, String advice) {
    static final String CHECKS = "bounds|races|unwritten|barriers|waits|registers|atomics";
  }

  private static volatile Map<Setting, String> configured = Map.of();

  /** Null for text that is taken as it is. */
  @SuppressWarnings("ImmutableEnumChecker") // A Form holds only strings.
  private final @Nullable Form form;

  private final boolean isPath;

  /** The last value that had its form. The emulator asks for some settings for each kernel. */
  @SuppressWarnings("ImmutableEnumChecker") // It changes only how long a check takes.
  private volatile String accepted = "";

  Setting(boolean isPath) {
    form = null;
    this.isPath = isPath;
  }

  Setting(Form form) {
    this.form = form;
    isPath = false;
  }

  Setting(String... choices) {
    this(new Form(String.join("|", choices), "one of: ".concat(String.join(", ", choices))));
  }

  public static Setting named(String key) {
    List<String> keys = new ArrayList<>();
    for (Setting setting : values()) {
      if (setting.key().equals(key)) {
        return setting;
      }
      keys.add(setting.key());
    }
    throw new IllegalArgumentException(
        "There is no setting \"" + key + "\". The settings are: " + String.join(", ", keys) + ".");
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The value; null if it is unset, empty or {@code auto}. */
  public @Nullable String value() {
    return valueGiven(configured);
  }

  /** The value as an absolute path. */
  public @Nullable Path path() {
    String value = value();
    return value == null ? null : toPath(value);
  }

  public boolean isOff() {
    String value = value();
    return value != null && value.strip().equalsIgnoreCase("off");
  }

  /** The value of a setting that is a number; null if it is unset or off. */
  public @Nullable BigDecimal number() {
    String value = value();
    return value == null || value.equals("off") ? null : new BigDecimal(value);
  }

  /** Refuses a wrong value, and returns a right one in its canonical spelling. */
  public String checked(String value, String origin) {
    if (value.isBlank()) {
      return "";
    } else if (form == null) {
      if (isPath) {
        toPath(value);
      }
      return value;
    }
    String plain = value.strip().toLowerCase(Locale.ROOT);
    if (!plain.equals(accepted) && !plain.matches(form.pattern)) {
      throw new IllegalArgumentException(
          origin + " is \"" + value + "\". Use " + form.advice + ".");
    }
    accepted = plain;
    return plain;
  }

  public Path toPath(String value) {
    try {
      return Path.of(value).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException(
          "The setting " + key() + " is not a path: " + e.getMessage(), e);
    }
  }

  public @Nullable String valueGiven(Map<Setting, String> fromCode) {
    String value = fromCode.get(this);
    if (value == null) {
      String origin = "rocm.loader.".concat(key());
      value = System.getProperty(origin);
      if (value == null) {
        origin = "ROCM_LOADER_".concat(name());
        value = System.getenv(origin);
      }
      value = value == null ? "" : checked(value, origin);
    }
    return value.isEmpty() || (form != null && value.equals("auto")) ? null : value;
  }

  /** Every setting that has a value. Answers that were found under other values may be stale. */
  public static Map<Setting, String> snapshot() {
    Map<Setting, String> all = new HashMap<>();
    for (Setting setting : values()) {
      String value = setting.value();
      if (value != null) {
        all.put(setting, value);
      }
    }
    return all;
  }

  /** What code has set so far, with these changes. */
  public static Map<Setting, String> fromCodeWith(Map<Setting, String> changes) {
    Map<Setting, String> all = new HashMap<>(configured);
    all.putAll(changes);
    return all;
  }

  public static void setFromCode(Map<Setting, String> all) {
    configured = Map.copyOf(all);
  }
}
