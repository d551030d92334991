package dev.rocmloader.core;

import dev.rocmloader.core.internal.host.Setting;
import dev.rocmloader.core.internal.runtime.Machine;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import java.util.EnumMap;
import java.util.Map;

/**
 * Sets settings from code, ahead of the {@code rocm.loader.*} properties and {@code ROCM_LOADER_*}
 * variables.
 *
 * <pre>{@code
 * Rocm.configure().set("path", "/opt/rocm-6.3.3").set("isolation", "namespace").apply();
 * }</pre>
 */
public final class Configuration {
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);

  Configuration() {}

  /**
   * Sets any setting by its name, such as {@code isolation}.
   *
   * @throws IllegalArgumentException for a wrong name or value; it lists the right ones
   */
  public Configuration set(String name, String value) {
    Setting setting = Setting.named(name);
    String checked = setting.checked(value, "The setting " + name);
    Machine.checkSpec(setting, checked);
    values.put(setting, checked);
    return this;
  }

  /**
   * Puts these settings into effect.
   *
   * @throws IllegalStateException if they conflict with a runtime that is already loaded; nothing
   *     changes then
   */
  public void apply() {
    NativeRuntime.configure(values);
  }
}
