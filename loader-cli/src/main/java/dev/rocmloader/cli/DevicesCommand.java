package dev.rocmloader.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceInfo;
import dev.rocmloader.hip.Hip;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "devices",
    description = "Lists the GPUs, numbered as native:N numbers them.",
    footer = {"  rocm-loader devices", "  ROCR_VISIBLE_DEVICES=2,0 rocm-loader devices --json"})
final class DevicesCommand implements Callable<Integer> {
  @Option(names = "--json", description = "Print an array with all of their properties.")
  boolean json;

  @Option(names = "--spark", description = "Print what Spark expects of a GPU discovery script.")
  boolean spark;

  @Override
  public Integer call() throws IOException {
    if (json && spark) {
      throw new IllegalArgumentException("Choose one of --json and --spark.");
    }
    List<DeviceInfo> devices = Hip.devices().stream().map(Device::info).toList();
    if (json) {
      System.out.println(Json.indented(out -> writeAll(out, devices)));
    } else if (spark) {
      List<String> addresses = devices.stream().map(each -> "\"" + each.ordinal() + '"').toList();
      System.out.println("{\"name\": \"gpu\", \"addresses\": " + addresses + "}");
    } else {
      System.out.print(table(devices));
    }
    return 0;
  }

  private static TextTable table(List<DeviceInfo> devices) {
    TextTable table = new TextTable("N", "TARGET", "CUS", "WAVE", "MEMORY", "PCI", "NAME");
    for (DeviceInfo device : devices) {
      table.row(
          device.ordinal(),
          device.target(),
          device.arch().computeUnits(),
          device.arch().waveSize(),
          (device.totalMemory() >> 20) + " MiB",
          device.pci(),
          device.name() + caveat(device));
    }
    return table;
  }

  private static String caveat(DeviceInfo device) {
    if (device.emulated()) {
      return " (emulated: runs GPU code on the CPU)";
    }
    return device.simulated() ? " (simulated: runs no GPU code)" : "";
  }

  private static void writeAll(JsonGenerator out, List<DeviceInfo> devices) throws IOException {
    out.writeStartArray();
    for (DeviceInfo device : devices) {
      out.writeStartObject();
      out.writeNumberField("ordinal", device.ordinal());
      out.writeStringField("name", device.name());
      ArchCommand.writeFigures(out, device.arch());
      out.writeStringField("pci", device.pci());
      out.writeStringField("uuid", device.uuid().orElse(null));
      out.writeNumberField("totalMemory", device.totalMemory());
      out.writeNumberField("l2Cache", device.l2Cache());
      out.writeNumberField("clockKhz", device.clockKhz());
      out.writeBooleanField("integrated", device.integrated());
      out.writeBooleanField("simulated", device.simulated());
      out.writeBooleanField("emulated", device.emulated());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
