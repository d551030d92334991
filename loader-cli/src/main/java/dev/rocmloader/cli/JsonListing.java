package dev.rocmloader.cli;

import dev.rocmloader.target.Image;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import java.nio.file.Path;
import java.util.List;

/** Images and kernels as JSON, a kernel to a line. What is unknown is null. */
final class JsonListing {
  private static final int UNKNOWN = -1;
  private static final String[] FIGURES = {
    ", \"sgprs\": ",
    ", \"vgprs\": ",
    ", \"agprs\": ",
    ", \"sgprSpills\": ",
    ", \"vgprSpills\": ",
    ", \"lds\": ",
    ", \"scratch\": ",
    ", \"kernargSize\": ",
    ", \"waveSize\": ",
    ", \"maxWorkgroupSize\": "
  };

  private final Listing listing;
  private final StringBuilder text;
  private final boolean withArguments;

  JsonListing(Listing listing, boolean withArguments) {
    this.listing = listing;
    this.text = listing.text;
    this.withArguments = withArguments;
  }

  void write(List<Image> images, List<Path> files) {
    text.append("{\"images\": [");
    for (int i = 0; i < images.size(); i++) {
      Image image = images.get(i);
      List<KernelInfo> kernels = listing.readKernels(images, i);
      string(i == 0 ? "\n  {\"target\": " : ",\n  {\"target\": ", image.target().toString());
      string(", \"container\": ", Listing.word(image.container()));
      string(", \"location\": ", image.location());
      string(", \"format\": ", Listing.word(image.format()));
      number(", \"codeObjectVersion\": ", image.codeObjectVersion().orElse(UNKNOWN));
      text.append(", \"size\": ").append(image.size());
      if (!files.isEmpty()) {
        string(", \"file\": ", files.get(i).toString());
      }
      text.append(", \"kernels\": [");
      for (int k = 0; k < kernels.size(); k++) {
        text.append(k == 0 ? "\n    " : ",\n    ");
        kernel(kernels.get(k));
        listing.flushIfFull();
      }
      text.append("]}");
      listing.flushIfFull();
    }
    text.append(images.isEmpty() ? "]}\n" : "\n]}\n");
  }

  private void kernel(KernelInfo kernel) {
    string("{\"name\": ", kernel.name());
    int[] figures = {
      kernel.sgprs().orElse(UNKNOWN),
      kernel.vgprs(),
      kernel.agprs(),
      kernel.sgprSpills().orElse(UNKNOWN),
      kernel.vgprSpills().orElse(UNKNOWN),
      kernel.lds(),
      kernel.scratch(),
      kernel.kernargSize(),
      kernel.waveSize(),
      kernel.maxWorkgroupSize()
    };
    for (int i = 0; i < figures.length; i++) {
      number(FIGURES[i], figures[i]);
    }
    List<Integer> required = kernel.requiredWorkgroupSize();
    text.append(", \"requiredWorkgroupSize\": ")
        .append(required.isEmpty() ? "null" : required.toString());
    text.append(", \"usesDynamicStack\": ").append(kernel.usesDynamicStack());
    if (withArguments) {
      arguments(kernel);
    }
    text.append('}');
  }

  private void arguments(KernelInfo kernel) {
    if (!kernel.argumentsKnown()) {
      text.append(", \"arguments\": null");
      return;
    }
    text.append(", \"arguments\": [");
    String opening = "\n      {\"kind\": ";
    for (KernelArgument argument : kernel.arguments()) {
      string(opening, argument.valueKind());
      number(", \"offset\": ", argument.offset());
      number(", \"size\": ", argument.size());
      text.append(", \"hidden\": ").append(argument.hidden());
      text.append(", \"name\": ")
          .append(argument.name().map(Json::string).orElse("null"))
          .append('}');
      opening = ",\n      {\"kind\": ";
    }
    text.append(']');
  }

  private void number(String key, int value) {
    text.append(key);
    if (value == UNKNOWN) {
      text.append("null");
    } else {
      text.append(value);
    }
  }

  private void string(String key, String value) {
    text.append(key);
    if (needsNoEscape(value)) {
      text.append('"').append(value).append('"');
    } else {
      text.append(Json.string(value));
    }
  }

  /**
   * Mangled names are most of the output, and copying one whole is far quicker than escaping it.
   */
  private static boolean needsNoEscape(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        return false;
      }
    }
    return true;
  }
}
