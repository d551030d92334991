package dev.rocmloader.hip;

import dev.rocmloader.core.Platform;
import dev.rocmloader.hip.internal.DeviceFacts;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** What {@link Doctor} found. {@link #toString} is the report of {@code rocm-loader doctor}. */
public final class Diagnosis {
  private final Platform platform;
  private final String table;
  private final List<DeviceInfo> devices;
  private final List<Finding> findings;

  Diagnosis(Platform platform, String table, List<DeviceFacts> devices, List<Finding> findings) {
    this.platform = platform;
    this.table = table;
    this.devices = devices.stream().map(DeviceInfo::new).toList();
    this.findings = List.copyOf(findings);
  }

  /** Returns the platform that was examined. */
  public Platform platform() {
    return platform;
  }

  /** Returns the devices that the runtime shows, by ordinal. */
  public List<DeviceInfo> devices() {
    return devices;
  }

  /** Returns the faults. There may be some even though there are devices. */
  public List<Finding> findings() {
    return findings;
  }

  /** Returns why there is no device, with the remedy; empty if there is one. */
  public Optional<String> whyNoDevice() {
    return devices.isEmpty()
        ? Optional.of(findings.stream().map(Finding::toString).collect(Collectors.joining("\n")))
        : Optional.empty();
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(table);
    for (Finding finding : findings) {
      text.append("\nProblem: ").append(finding.problem());
      text.append("\nRemedy:  ").append(finding.remedy()).append('\n');
    }
    return findings.isEmpty() ? text + "\nNo problem was found.\n" : text.toString();
  }
}
