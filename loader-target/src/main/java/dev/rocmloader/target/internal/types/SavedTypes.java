package dev.rocmloader.target.internal.types;

import dev.rocmloader.target.internal.types.Signature.Parameter;
import dev.rocmloader.target.internal.types.SourceType.Kind;
import dev.rocmloader.target.internal.types.SourceType.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Signatures as the words of a {@link Trailer}. docs/internals/formats.md has the format. */
final class SavedTypes {
  private static final int DEEPEST = 200;

  private final List<SourceType> types = new ArrayList<>();
  private final Map<SourceType, Integer> numbers = new HashMap<>();
  private final List<String> words = new ArrayList<>();

  private SavedTypes() {}

  static List<String> write(Collection<Signature> signatures) {
    SavedTypes out = new SavedTypes();
    for (Signature signature : signatures) {
      out.add("kernel", signature.symbol(), signature.name(), signature.parameters().size());
      signature
          .parameters()
          .forEach(each -> out.add(each.name(), each.spelling(), out.number(each.type())));
    }
    for (int i = 0; i < out.types.size(); i++) {
      SourceType type = out.types.get(i);
      int element = type.isPointer() || type.hasElements() ? out.number(type.element()) : i;
      out.add(
          type.kind,
          type.name,
          type.size,
          type.alignment,
          element,
          type.length,
          type.members.size());
      type.members.forEach(
          each -> out.add(each.name(), out.number(each.type()), each.offset(), each.alignment()));
    }
    return out.words;
  }

  private void add(Object... more) {
    Stream.of(more).map(String::valueOf).forEach(words::add);
  }

  private int number(SourceType type) {
    if (numbers.putIfAbsent(type, types.size()) == null) {
      types.add(type);
    }
    return Objects.requireNonNull(numbers.get(type));
  }

  /** Throws some {@code RuntimeException} for words that {@link #write} would not give. */
  static Map<String, Signature> read(List<String> words) {
    List<SourceType> types = new ArrayList<>();
    Map<String, Signature> signatures = new TreeMap<>();
    List<Runnable> links = new ArrayList<>();
    Iterator<String> in = words.iterator();
    while (in.hasNext()) {
      String kind = in.next();
      if (kind.equals("kernel")) {
        Signature signature = new Signature(in.next(), in.next(), new ArrayList<>());
        for (long left = number(in); left > 0; left--) {
          String name = in.next();
          String spelling = in.next();
          int type = (int) number(in);
          links.add(
              () -> signature.parameters().add(new Parameter(name, spelling, types.get(type))));
        }
        signatures.put(signature.symbol(), signature);
        continue;
      }
      SourceType type = new SourceType(Kind.valueOf(kind), in.next(), number(in));
      types.add(type);
      type.alignment = number(in);
      int element = (int) number(in);
      long length = number(in);
      links.add(() -> type.of(types.get(element), length));
      for (long left = number(in); left > 0; left--) {
        String name = in.next();
        int inner = (int) number(in);
        long offset = number(in);
        long alignment = number(in);
        links.add(() -> type.members.add(new Member(name, types.get(inner), offset, alignment)));
      }
    }
    links.forEach(Runnable::run);
    Set<SourceType> finite = new HashSet<>();
    types.forEach(type -> checkFinite(type, finite, 0));
    return signatures;
  }

  private static long number(Iterator<String> in) {
    return Long.parseLong(in.next());
  }

  /** Only a pointer may lead back to a type. */
  private static void checkFinite(SourceType type, Set<SourceType> finite, int depth) {
    Objects.checkIndex(depth, DEEPEST);
    if (!finite.contains(type)) {
      type.members.forEach(member -> checkFinite(member.type(), finite, depth + 1));
      if (type.hasElements()) {
        checkFinite(type.element(), finite, depth + 1);
      }
      finite.add(type);
    }
  }
}
