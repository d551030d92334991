package dev.rocmloader.cli;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Images and kernels as JSON, a kernel to a line. What is unknown is null. Jackson only escapes
 * here: writing all through it took a third of the time for a large library.
 */
final class JsonListing {
  private final Listing listing;
  private final StringBuilder text;
  private final boolean withArguments;

  JsonListing(Listing listing, boolean withArguments) {
    this.listing = listing;
    this.withArguments = withArguments;
    text = listing.text;
  }

  void write(List<Image> images, List<Path> files) throws IOException {
    text.append("{\"images\": [");
    for (int i = 0; i < images.size(); i++) {
      Image image = images.get(i);
      List<KernelInfo> kernels = listing.readKernels(images, i);
      text.append(i == 0 ? "" : ",").append("\n  {\"target\": ").append(quoted(image.target()));
      key("container").append(quoted(Listing.word(image.container())));
      key("location").append(quoted(image.location()));
      key("format").append(quoted(Listing.word(image.format())));
      number("codeObjectVersion", image.codeObjectVersion());
      key("size").append(image.size());
      if (!files.isEmpty()) {
        key("file").append(quoted(files.get(i)));
      }
      Map<String, String> signatures = Listing.signatures(image, withArguments);
      key("kernels").append('[');
      for (int k = 0; k < kernels.size(); k++) {
        text.append(k == 0 ? "" : ",");
        kernel(kernels.get(k), Listing.signature(signatures, kernels.get(k), withArguments));
        listing.flushIfFull();
      }
      text.append("]}");
      listing.flushIfFull();
    }
    text.append(images.isEmpty() ? "]}\n" : "\n]}\n");
  }

  private void kernel(KernelInfo kernel, @Nullable String signature) throws IOException {
    text.append("\n    {\"name\": ").append(quoted(kernel.name()));
    key("signature").append(signature == null ? null : quoted(signature));
    number("sgprs", kernel.sgprs());
    key("vgprs").append(kernel.vgprs());
    key("agprs").append(kernel.agprs());
    number("sgprSpills", kernel.sgprSpills());
    number("vgprSpills", kernel.vgprSpills());
    key("lds").append(kernel.lds());
    key("scratch").append(kernel.scratch());
    key("kernargSize").append(kernel.kernargSize());
    key("waveSize").append(kernel.waveSize());
    key("maxWorkgroupSize").append(kernel.maxWorkgroupSize());
    List<Integer> required = kernel.requiredWorkgroupSize();
    key("requiredWorkgroupSize").append(required.isEmpty() ? null : required);
    key("usesDynamicStack").append(kernel.usesDynamicStack());
    if (withArguments) {
      key("arguments").append(kernel.argumentsKnown() ? "[" : "null");
      String separator = "";
      for (KernelArgument argument : kernel.arguments()) {
        text.append(separator).append("\n      {\"kind\": ").append(quoted(argument.valueKind()));
        separator = ",";
        key("offset").append(argument.offset());
        key("size").append(argument.size());
        key("hidden").append(argument.hidden());
        key("name").append(argument.name().isPresent() ? quoted(argument.name().get()) : null);
        text.append('}');
      }
      text.append(kernel.argumentsKnown() ? "]" : "");
    }
    text.append('}');
  }

  private StringBuilder key(String name) {
    return text.append(", \"").append(name).append("\": ");
  }

  private void number(String name, OptionalInt value) {
    key(name).append(value.isPresent() ? (Object) value.getAsInt() : null);
  }

  private static String quoted(Object value) throws IOException {
    String text = value.toString();
    for (byte each : text.getBytes(StandardCharsets.UTF_8)) {
      if (each < ' ' || each == '"' || each == '\\') { // Bytes beyond ASCII are negative.
        return Json.indented(json -> json.writeString(text));
      }
    }
    return "\"".concat(text).concat("\"");
  }
}
