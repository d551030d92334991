package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.bytes.ByteRange;
import dev.rocmloader.target.internal.bytes.Magic;
import dev.rocmloader.target.internal.bytes.NvidiaCode;
import dev.rocmloader.target.internal.bytes.Trailer;
import dev.rocmloader.target.internal.elf.CodeObject;
import dev.rocmloader.target.internal.elf.Elf;
import dev.rocmloader.target.internal.elf.Section;
import dev.rocmloader.target.internal.types.Signature.Parameter;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The signatures of an image's kernels. They are those that were saved with it, or else what its
 * debug information, its PTX or its symbols say.
 */
public final class KernelTypes {
  /** A cubin has such a section for each kernel's arguments. */
  private static final String CUBIN_ARGUMENTS = ".nv.constant0.";

  private final Map<String, Signature> declared;

  /** Throws a {@code BinaryFormatException} if what was saved is damaged. */
  public KernelTypes(byte[] image) {
    ByteRange range = ByteRange.of("the binary", image);
    Map<String, Signature> found = declared(range);
    declared = found.isEmpty() && NvidiaCode.isPtx(image) ? PtxTypes.kernels(image) : found;
  }

  public @Nullable Signature of(String symbol) {
    Signature signature = declared.get(symbol);
    return signature != null ? signature : MangledName.signature(symbol);
  }

  /** Those that were saved, or else those of the debug information. */
  public static Map<String, Signature> declared(ByteRange image) {
    Map<String, Signature> saved = saved(image);
    try {
      return saved.isEmpty() ? described(image) : saved;
    } catch (RuntimeException e) {
      return Map.of(); // Others' DWARF may have any form, and the code is sound without it.
    }
  }

  public static Map<String, Signature> saved(ByteRange image) {
    List<String> words = Trailer.TYPES.read(image);
    try {
      return words.isEmpty() ? Map.of() : SavedTypes.read(words);
    } catch (RuntimeException e) {
      throw Trailer.TYPES.damaged(image);
    }
  }

  /** Those of the debug information. It throws if it cannot read that. */
  public static Map<String, Signature> described(ByteRange image) {
    Elf elf = Magic.of(image) == Magic.ELF ? new Elf(image) : null;
    // An object that is not linked has yet to get its references to names.
    if (elf == null || elf.get(Elf.Field.TYPE) == Elf.ET_REL || elf.named(".debug_info") == null) {
      return Map.of();
    }
    return DebugTypes.read(elf, kernels(elf));
  }

  /** Saves them with an image that has no name expressions yet, in place of any that it has. */
  public static byte[] save(byte[] image, Map<String, Signature> signatures) {
    return Trailer.TYPES.append(image, SavedTypes.write(new TreeMap<>(signatures).values()));
  }

  /** IR has no names, and does not say what a pointer points to. A mangled symbol does. */
  public static Signature ofIr(String symbol, List<SourceType> types) {
    Signature mangled = MangledName.signature(symbol);
    List<Parameter> parameters = new ArrayList<>();
    for (SourceType type : types) {
      Parameter better =
          mangled != null && mangled.parameters().size() == types.size()
              ? mangled.parameters().get(parameters.size())
              : null;
      parameters.add(
          better != null && better.type().kind != Kind.UNKNOWN
              ? better
              : new Parameter("", type.toString(), type));
    }
    return new Signature(symbol, mangled != null ? mangled.name() : symbol, parameters);
  }

  /** The symbols of the kernels in a code object or a cubin. */
  public static Set<String> kernels(Elf elf) {
    Set<String> symbols = new TreeSet<>();
    if (elf.isFor(Elf.EM_AMDGPU)) {
      new CodeObject(elf).kernels().forEach(kernel -> symbols.add(kernel.name));
      return symbols;
    }
    ByteRange names = elf.contents(elf.section(elf.get(Elf.Field.NAMES_SECTION)));
    for (Section section : elf.sections()) {
      if (elf.name(section).startsWith(CUBIN_ARGUMENTS)) {
        symbols.add(
            names.text(section.name() + CUBIN_ARGUMENTS.length(), 1 << 16, "a kernel's name"));
      }
    }
    return symbols;
  }
}
