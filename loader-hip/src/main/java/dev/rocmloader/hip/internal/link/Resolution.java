package dev.rocmloader.hip.internal.link;

import dev.rocmloader.target.internal.linking.LinkSymbol;
import dev.rocmloader.target.internal.linking.LinkSymbol.Use;
import dev.rocmloader.target.internal.types.MangledName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/**
 * Chooses the archive members to link, and finds duplicate and undefined symbols. The platforms'
 * linkers cannot: they see some of the inputs only after those have been merged into one.
 */
public final class Resolution {
  private final LinkUnit unit;
  private final IdentityHashMap<Piece, List<LinkSymbol>> symbols = new IdentityHashMap<>();
  private final List<Piece> chosen = new ArrayList<>();
  private final Set<String> defined = new HashSet<>();
  private final Map<String, List<String>> definers = new LinkedHashMap<>();
  private final Map<String, Set<String>> users = new LinkedHashMap<>();
  private final Deque<String> wanted = new ArrayDeque<>();

  /**
   * As in LLVM's linker, the order of archives matters only if several define a symbol.
   *
   * @throws dev.rocmloader.hip.CompileException if a symbol is defined twice
   */
  public Resolution(LinkUnit unit, List<Piece> pieces, Function<Piece, List<LinkSymbol>> reader) {
    this.unit = unit;
    Map<String, Piece> offered = new HashMap<>();
    for (Piece piece : pieces) {
      symbols.put(piece, reader.apply(piece));
      if (piece.lazy()) {
        symbolsOf(piece).stream()
            .filter(LinkSymbol::isDefined)
            .forEach(symbol -> offered.putIfAbsent(symbol.name(), piece));
      } else {
        choose(piece);
      }
    }
    if (chosen.isEmpty()) {
      throw unit.refusal(
          "every input is an archive, whose members are linked only when another input needs"
              + " them. Name the object or source that has the kernels too.");
    }
    for (String name = wanted.poll(); name != null; name = wanted.poll()) {
      Piece member = offered.get(name);
      if (member != null && !defined.contains(name)) {
        choose(member);
      }
    }
    List<String> errors = new ArrayList<>();
    definers.forEach(
        (name, inputs) -> {
          if (inputs.size() > 1) {
            errors.add(
                "duplicate symbol "
                    + MangledName.readable(name)
                    + ", defined in "
                    + String.join(" and ", inputs));
          }
        });
    findDisagreements(errors);
    fail(errors);
  }

  /** LLVM links a call of one type to a function of another, and the result is garbage. */
  private void findDisagreements(List<String> errors) {
    record Typed(Piece piece, LinkSymbol symbol) {}
    Map<String, Typed> definitions = new HashMap<>();
    List<Typed> all = new ArrayList<>();
    chosen.forEach(piece -> symbolsOf(piece).forEach(symbol -> all.add(new Typed(piece, symbol))));
    for (Use use : List.of(Use.DEFINES, Use.DEFINES_WEAKLY)) {
      all.stream()
          .filter(each -> each.symbol.use() == use)
          .forEach(each -> definitions.putIfAbsent(each.symbol.name(), each));
    }
    for (Typed each : all) {
      Typed definition = definitions.get(each.symbol.name());
      if (definition != null
          && !definition.piece.equals(each.piece)
          && !each.symbol.agreesWith(definition.symbol)) {
        errors.add(
            "%s declares %s, but %s defines %s"
                .formatted(
                    each.piece.name(),
                    each.symbol.declaration(),
                    definition.piece.name(),
                    definition.symbol.declaration()));
      }
    }
  }

  private void choose(Piece piece) {
    chosen.add(piece);
    for (LinkSymbol symbol : symbolsOf(piece)) {
      String name = symbol.name();
      if (symbol.isDefined()) {
        defined.add(name);
      }
      if (symbol.use() == Use.DEFINES) {
        definers.computeIfAbsent(name, unused -> new ArrayList<>()).add(piece.name());
      } else if (symbol.use() == Use.NEEDS) {
        users.computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(piece.name());
        wanted.add(name);
      }
    }
  }

  /** The inputs in their order, and then the members that they need. */
  public List<Piece> chosen() {
    return chosen;
  }

  public List<LinkSymbol> symbolsOf(Piece piece) {
    return Objects.requireNonNull(symbols.get(piece));
  }

  /** What is needed, and no chosen piece defines. The platform's libraries still may. */
  public List<String> undefined() {
    return users.keySet().stream().filter(name -> !defined.contains(name)).toList();
  }

  /** Fails if there is any name. */
  public void failAsUndefined(Collection<String> names) {
    List<String> errors = new ArrayList<>();
    for (String name : names) {
      Set<String> inputs = users.getOrDefault(name, Set.of("the generated code"));
      errors.add(
          "undefined symbol "
              + MangledName.readable(name)
              + ", used in "
              + String.join(" and ", inputs)
              + hint(name));
    }
    fail(errors);
  }

  /** A function of IR or assembly has a plain name, and C++ mangles it unless told not to. */
  private String hint(String missing) {
    for (String name : defined) {
      if (mangles(name, missing) || mangles(missing, name)) {
        return ". There is "
            + MangledName.readable(name)
            + "; declare the function extern \"C\" in HIP";
      }
    }
    return "";
  }

  private static boolean mangles(String symbol, String plain) {
    return symbol.startsWith("_Z") && symbol.startsWith(plain.length() + plain, 2);
  }

  private void fail(List<String> errors) {
    if (!errors.isEmpty()) {
      throw unit.failure("error: " + String.join("\nerror: ", errors));
    }
  }
}
