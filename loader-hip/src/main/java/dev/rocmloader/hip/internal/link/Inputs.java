package dev.rocmloader.hip.internal.link;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rocmloader.hip.internal.link.Piece.Kind;
import dev.rocmloader.target.BinaryFormatException;
import dev.rocmloader.target.GpuBinary;
import dev.rocmloader.target.Image;
import dev.rocmloader.target.TargetId;
import dev.rocmloader.target.TargetId.Setting;
import dev.rocmloader.target.internal.linking.Bitcode;
import dev.rocmloader.target.internal.linking.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the code that an input has for one target. It loads nothing native. */
public final class Inputs {
  private static final Map<String, Kind> TEXT =
      Map.of(
          "ll", Kind.IR,
          "s", Kind.ASSEMBLY,
          "asm", Kind.ASSEMBLY,
          "ptx", Kind.PTX,
          "hip", Kind.SOURCE,
          "cu", Kind.SOURCE);
  private static final Set<String> BINARY = Set.of("bc", "o", "obj", "a", "cubin", "co", "hsaco");
  private static final Pattern TRIPLE = Pattern.compile("(?m)^\\s*target triple = \"([^\"]*)\"");
  private static final Pattern PROCESSOR = Pattern.compile("\"target-cpu\"=\"(gfx[\\w-]+)\"");

  private final TargetId target;
  private final Set<Kind> taken;
  private final List<Piece> found = new ArrayList<>();

  /** What the input has in place of code for the target. */
  private final Set<String> others = new TreeSet<>();

  private Inputs(TargetId target, Set<Kind> taken) {
    this.taken = taken;
    this.target = target;
  }

  /** The kind of a text, by its name; null if the input is binary, by its bytes or its name. */
  public static @Nullable Kind kindOfText(String name, byte[] head) {
    return Members.isBinary(head) || BINARY.contains(extension(name))
        ? null
        : TEXT.getOrDefault(extension(name), Kind.SOURCE);
  }

  /**
   * Returns at least one piece.
   *
   * @throws IllegalArgumentException if the input is damaged, or has no code for the target
   */
  public static List<Piece> pieces(
      String name, @Nullable Kind text, byte[] bytes, TargetId target, Set<Kind> taken) {
    Inputs inputs = new Inputs(target, taken);
    if (text == null && Members.isArchive(bytes)) {
      Members.forEach(name, bytes, (member, content) -> inputs.member(name, member, content));
    } else {
      inputs.add(name, text, bytes, false);
    }
    if (inputs.found.isEmpty()) {
      throw new IllegalArgumentException(
          name
              + " has no code to link for "
              + target
              + (inputs.others.isEmpty()
                  ? ". It holds no GPU code; build it for that target with -fgpu-rdc."
                  : ". It has " + String.join("; ", inputs.others) + "."));
    }
    return inputs.found;
  }

  private void member(String archive, String member, byte[] bytes) {
    // An archive may hold anything, such as a list of its symbols.
    if (Members.isBinary(bytes) || TEXT.containsKey(extension(member))) {
      add(archive + '(' + member + ')', kindOfText(member, bytes), bytes, true);
    }
  }

  private void add(String name, @Nullable Kind text, byte[] bytes, boolean lazy) {
    if (text == null) {
      binary(name, bytes, lazy);
    } else if (text == Kind.IR ? fits(new String(bytes, ISO_8859_1)) : fits(text)) {
      found.add(new Piece(name, text, bytes, lazy));
    }
  }

  private boolean fits(Kind text) {
    boolean fits = text == Kind.SOURCE || taken.contains(text);
    return fits || has(text == Kind.PTX ? "PTX, which is for NVIDIA" : "assembly for AMD");
  }

  private boolean fits(String ir) {
    Matcher triple = TRIPLE.matcher(ir);
    return fits(
        triple.find() ? triple.group(1) : "",
        PROCESSOR.matcher(ir).results().map(each -> each.group(1)).collect(Collectors.toSet()));
  }

  /** LLVM would put a function that names another chip into the code object without a word. */
  private boolean fits(String triple, Set<String> processors) {
    if (!taken.contains(Kind.IR)) {
      return has("LLVM IR, which NVIDIA's driver does not link; give it PTX");
    } else if (!triple.isEmpty() && !triple.startsWith("amdg")) {
      return has("LLVM IR for " + triple);
    }
    return Set.of(target.processor()).containsAll(processors)
        || has("LLVM IR for " + String.join(" and ", new TreeSet<>(processors)));
  }

  private void binary(String name, byte[] bytes, boolean lazy) {
    List<Image> fitting = new ArrayList<>();
    try (GpuBinary binary = open(name, bytes)) {
      for (Image image : binary.images()) {
        if (fits(name, image)) {
          fitting.add(image);
        }
      }
      // After ld -r, an object has an image for each of its sources.
      int best = fitting.stream().mapToInt(Inputs::features).max().orElse(0);
      fitting.removeIf(image -> features(image) != best);
      for (Image image : fitting) {
        Kind kind =
            switch (image.format()) {
              case BITCODE -> Kind.BITCODE;
              case CUBIN -> Kind.CUBIN;
              default -> Kind.OBJECT;
            };
        found.add(new Piece(name, kind, image.bytes(), lazy));
      }
    }
  }

  private static GpuBinary open(String name, byte[] bytes) {
    try {
      return GpuBinary.of(bytes);
    } catch (BinaryFormatException e) {
      throw new BinaryFormatException(name + ": " + e.getMessage(), e.offset());
    }
  }

  private boolean fits(String name, Image image) {
    TargetId built = image.target();
    Image.Format format = image.format();
    if (format == Image.Format.BITCODE && built.processor().equals("unknown")) {
      Bitcode module = Bitcode.read(name, image.bytes());
      return fits(module.triple(), module.processors());
    } else if (!built.processor().equals(target.processor())
        || !allows(built.xnack(), target.xnack())
        || !allows(built.sramecc(), target.sramecc())) {
      return has("code for " + built);
    }
    return switch (format) {
      case BITCODE -> fits("", Set.of());
      case RELOCATABLE, CUBIN -> true;
      case CODE_OBJECT -> has("code for " + built + " that is linked already; use -fgpu-rdc");
      case SPIRV, OTHER -> has("an image for " + built + " that is neither bitcode nor an object");
    };
  }

  private static boolean allows(Setting built, Setting wanted) {
    return built == Setting.ANY || built == wanted;
  }

  private static int features(Image image) {
    TargetId built = image.target();
    return (built.xnack() == Setting.ANY ? 0 : 2) + (built.sramecc() == Setting.ANY ? 0 : 1);
  }

  /** Notes what does not fit. */
  private boolean has(String other) {
    others.add(other);
    return false;
  }

  private static String extension(String name) {
    return name.substring(name.lastIndexOf('.') < 0 ? name.length() : name.lastIndexOf('.') + 1)
        .toLowerCase(Locale.ROOT);
  }
}
