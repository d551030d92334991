package dev.rocmloader.core.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rocmloader.core.Isolation;
import dev.rocmloader.core.Platform;
import dev.rocmloader.core.internal.discovery.Installation;
import dev.rocmloader.core.internal.discovery.Layout;
import dev.rocmloader.core.internal.discovery.Role;
import dev.rocmloader.core.internal.discovery.SearchPath;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.shim.Shim;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a process has loaded, and how. The shim keeps it as a list of {@code key=value} for other
 * copies of these classes, so a key keeps its meaning for good, and unknown keys are ignored.
 */
public final class LoadRecord {
  private final Map<String, String> values;

  private LoadRecord(Map<String, String> values) {
    this.values = values;
  }

  LoadRecord(Installation installation, Isolation isolation, String reason) {
    this(new LinkedHashMap<>());
    values.put("platform", installation.platform().name());
    values.put("folder", installation.folder().toString());
    values.put("isolation", isolation.name());
    values.put("reason", reason);
    for (Map.Entry<Role, Path> library : installation.libraries().entrySet()) {
      values.put(library.getKey().name(), library.getValue().toString());
    }
  }

  /** The record that an earlier load left in the shim. */
  static @Nullable LoadRecord read(Shim shim) {
    byte[] record = new byte[(int) shim.functions().rocm_loader_read_record(null, 0)];
    if (record.length == 0) {
      return null;
    }
    shim.functions().rocm_loader_read_record(record, record.length);
    Map<String, String> values = new LinkedHashMap<>();
    for (String entry : new String(record, UTF_8).split("\0", -1)) {
      int sign = entry.indexOf('=');
      if (sign > 0) {
        values.put(entry.substring(0, sign), entry.substring(sign + 1));
      }
    }
    return new LoadRecord(values);
  }

  void store(Shim shim) {
    List<String> entries = new ArrayList<>();
    for (Map.Entry<String, String> entry : values.entrySet()) {
      entries.add(entry.getKey() + '=' + entry.getValue());
    }
    byte[] record = CStrings.list(entries);
    if (shim.functions().rocm_loader_store_record(record, record.length) != 0) {
      throw new OutOfMemoryError("Cannot allocate native memory");
    }
  }

  void setPreloads(List<String> preloads) {
    values.put("preload", String.join(File.pathSeparator, preloads));
  }

  void setSimulation(Setting simulation, String spec, String library) {
    values.put("simulate", spec); // Emulated GPUs are simulated ones too.
    values.put(simulation.key(), spec);
    values.put("simulator", library);
  }

  /** Notes the handle of a runtime that someone else loaded. */
  void setAdopted(long handle) {
    values.put("adopted", Long.toString(handle));
  }

  long adopted() {
    return Long.parseLong(values.getOrDefault("adopted", "0"));
  }

  public Platform platform() {
    return Platform.valueOf(get("platform"));
  }

  Layout layout() {
    return Layout.of(platform());
  }

  public Path folder() {
    return Path.of(get("folder"));
  }

  public Isolation isolation() {
    return Isolation.valueOf(get("isolation"));
  }

  public String isolationReason() {
    return get("reason");
  }

  public Installation installation() {
    Map<Role, Path> libraries = new EnumMap<>(Role.class);
    for (Role role : Role.values()) {
      if (values.containsKey(role.name())) {
        libraries.put(role, Path.of(get(role.name())));
      }
    }
    return new Installation(platform(), folder(), libraries);
  }

  public boolean simulated() {
    return values.containsKey("simulate");
  }

  /** Whether the simulated GPUs run their kernels. */
  public boolean emulated() {
    return values.containsKey("emulate");
  }

  String simulatorLibrary() {
    return get("simulator");
  }

  /**
   * How the settings contradict this record, naming both. A setting left alone accepts anything.
   */
  @Nullable String conflict(Map<Setting, String> fromCode) {
    for (Setting setting : Setting.values()) {
      String wanted = setting.valueGiven(fromCode);
      if (wanted != null && !satisfies(setting, wanted)) {
        String remedy =
            adopted() != 0
                ? "Call Rocm.runtime() before loading a library that needs the runtime"
                : "Use the same settings everywhere, or another process";
        return "A process has one GPU runtime. The settings ask for %s=%s, but this process already has %s. %s."
            .formatted(setting.key(), wanted, this, remedy);
      }
    }
    return null;
  }

  private boolean satisfies(Setting setting, String wanted) {
    return switch (setting) {
      case PATH -> SearchPath.holds(setting.toPath(wanted), folder());
      case PLATFORM -> get("platform").equalsIgnoreCase(wanted);
      case ISOLATION -> wanted.equals("local") == (isolation() == Isolation.LOCAL);
      case SIMULATE -> get("simulate").equals(wanted) && !emulated();
      case EMULATE -> get("emulate").equals(wanted);
      case PRELOAD -> get("preload").equals(String.join(File.pathSeparator, preloads(wanted)));
      default -> true;
    };
  }

  /** The absolute paths in a value of the setting {@code preload}. */
  static List<String> preloads(@Nullable String list) {
    List<String> paths = new ArrayList<>();
    if (list != null) {
      for (String entry : list.replace(",", File.pathSeparator).split(File.pathSeparator, -1)) {
        if (!entry.isBlank()) {
          paths.add(Setting.PRELOAD.toPath(entry.strip()).toString());
        }
      }
    }
    return paths;
  }

  private String get(String key) {
    return values.getOrDefault(key, "");
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    text.append("platform=").append(get("platform").toLowerCase(Locale.ROOT));
    text.append(", path=").append(get("folder"));
    text.append(", isolation=").append(get("isolation").toLowerCase(Locale.ROOT));
    text.append(" (").append(get("reason")).append(')');
    for (String key : List.of("preload", emulated() ? "emulate" : "simulate")) {
      if (!get(key).isEmpty()) {
        text.append(", ").append(key).append('=').append(get(key));
      }
    }
    return text.toString();
  }
}
