package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.internal.types.KnownTypes;
import dev.rocmloader.target.internal.types.Signature;
import dev.rocmloader.target.internal.types.SourceType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One parameter that the caller of a kernel passes.
 *
 * @param name empty if it is not known, as is the type's spelling
 * @param readOnly whether the metadata says that the kernel only reads through it
 */
public record Parameter(
    int size, Kind kind, String name, SourceType type, String spelling, boolean readOnly) {
  /** What a parameter takes. */
  public enum Kind {
    VALUE,
    POINTER,
    /** Only the size is known. */
    EITHER
  }

  public Parameter(int size, Kind kind, String name) {
    this(size, kind, name, SourceType.UNKNOWN, "", false);
  }

  /** As AMD's metadata describes it. */
  static Parameter of(KernelArgument argument) {
    Kind kind =
        switch (argument.kind()) {
          case BY_VALUE -> Kind.VALUE;
          case GLOBAL_BUFFER -> Kind.POINTER;
          default -> Kind.EITHER;
        };
    Parameter plain =
        new Parameter(
            argument.size(),
            kind,
            argument.name().orElse(""),
            SourceType.UNKNOWN,
            "",
            argument.readOnly());
    String spelling = argument.typeName().orElse("");
    return plain.as(new Signature.Parameter("", spelling, KnownTypes.spelt(spelling, false)));
  }

  /** Adds what a signature says, as far as it fits what the code itself does. */
  public static List<Parameter> described(
      List<Parameter> parameters, @Nullable Signature signature) {
    if (signature == null) {
      return parameters;
    }
    List<Signature.Parameter> declared = new ArrayList<>(signature.parameters());
    if (declared.size() > parameters.size()) {
      // A compiler may pass nothing for an empty struct.
      declared.removeIf(
          each -> each.type().kind == SourceType.Kind.STRUCT && each.type().members().isEmpty());
    }
    List<Parameter> all = new ArrayList<>(parameters);
    for (int i = 0; declared.size() == all.size() && i < all.size(); i++) {
      all.set(i, all.get(i).as(declared.get(i)));
    }
    return all;
  }

  private Parameter as(Signature.Parameter declared) {
    String better = declared.name().isEmpty() ? name : declared.name();
    SourceType known = declared.type();
    boolean pointer = known.at(0).isPointer() && size == Long.BYTES;
    // OpenCL's metadata knows what a pointer points to, and its IR does not.
    boolean adds =
        known.size == size
            && known.kind != SourceType.Kind.UNKNOWN
            && !(type.isPointer()
                && known.isPointer()
                && known.element().kind == SourceType.Kind.UNKNOWN);
    if (!adds) {
      return new Parameter(size, kind, better, type, spelling, readOnly);
    }
    // PTX, whose types start with a dot, has the same one for a long and for a pointer.
    boolean open = known.name.matches("\\.[us]64") || known.at(0).kind == SourceType.Kind.UNKNOWN;
    Kind takes = kind != Kind.EITHER || open ? kind : pointer ? Kind.POINTER : Kind.VALUE;
    return new Parameter(size, takes, better, known, declared.spelling(), readOnly);
  }

  /** Its type, or else as much of one as the code itself shows. */
  SourceType meaning() {
    if (type.kind != SourceType.Kind.UNKNOWN) {
      return readOnly && type.isPointer() ? SourceType.pointer(type.element(), true) : type;
    }
    SourceType.Kind pointer = readOnly ? SourceType.Kind.POINTER_TO_CONST : SourceType.Kind.POINTER;
    return new SourceType(
        kind == Kind.POINTER ? pointer : SourceType.Kind.UNKNOWN, toString(), size);
  }

  @Override
  public String toString() {
    if (!spelling.isEmpty()) {
      return spelling;
    }
    return switch (kind) {
      case POINTER -> "a pointer";
      case VALUE -> "a value of " + size + " bytes";
      case EITHER -> "a pointer or a value of " + size + " bytes";
    };
  }
}
