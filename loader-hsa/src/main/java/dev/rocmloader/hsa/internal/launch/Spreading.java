package dev.rocmloader.hsa.internal.launch;

import dev.rocmloader.hsa.internal.struct.Struct;
import dev.rocmloader.target.internal.types.SourceType;
import dev.rocmloader.target.internal.types.SourceType.Member;
import dev.rocmloader.target.internal.types.TypeComparison;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Matches arguments to parameters where records stand for several. Those parameters become one
 * struct, which is then checked and written like any other.
 */
final class Spreading {
  /** One for each argument. */
  final List<Parameter> merged = new ArrayList<>();

  /** For each of the kernel's parameters, the argument that holds it, and where in that it is. */
  final int[] arguments;

  final int[] offsets;

  private final List<Parameter> parameters;
  private int next;

  private Spreading(List<Parameter> parameters) {
    this.parameters = parameters;
    arguments = new int[parameters.size()];
    offsets = new int[parameters.size()];
  }

  /** Each parameter is an argument of its own. */
  static Spreading none(List<Parameter> parameters) {
    Spreading all = new Spreading(parameters);
    parameters.forEach(unused -> all.single());
    return all;
  }

  /** Takes the class of each argument that is a record. Null if the counts cannot be matched. */
  static @Nullable Spreading of(List<Parameter> parameters, @Nullable Class<?>[] records) {
    Spreading all = new Spreading(parameters);
    for (Class<?> record : records) {
      if (all.next == parameters.size()) {
        return null;
      }
      SourceType type = record == null ? null : Struct.of(record).type();
      if (type == null || all.fitsNext(type)) {
        all.single();
      } else if (!all.spread(type)) {
        return null;
      }
    }
    return all.next == parameters.size() ? all : null;
  }

  private void single() {
    arguments[next] = merged.size();
    merged.add(parameters.get(next++));
  }

  private boolean spread(SourceType record) {
    int first = next;
    List<Member> members = new ArrayList<>();
    if (!take(record, 0, members)) {
      return false;
    }
    String name = "the parameters " + first + " to " + (next - 1);
    SourceType struct = SourceType.struct("the kernel", record.size, members);
    merged.add(new Parameter((int) record.size, Parameter.Kind.VALUE, "", struct, name, false));
    return true;
  }

  /** A number takes a parameter even if that has another type, which the check then names. */
  private boolean take(SourceType part, long offset, List<Member> members) {
    if (next == parameters.size()) {
      return false;
    } else if ((part.kind != SourceType.Kind.STRUCT && !part.hasElements()) || fitsNext(part)) {
      Parameter parameter = parameters.get(next);
      members.add(new Member(parameter.name(), parameter.meaning(), offset, 1));
      arguments[next] = merged.size();
      offsets[next++] = (int) offset;
      return parameter.size() == part.size || parameter.meaning().kind != SourceType.Kind.UNKNOWN;
    }
    boolean all = true;
    for (long i = 0; all && i < part.length(); i++) {
      all = take(part.element(), offset + i * part.element().size, members);
    }
    return all
        && part.members().stream()
            .allMatch(each -> take(each.type(), offset + each.offset(), members));
  }

  private boolean fitsNext(SourceType type) {
    Parameter parameter = parameters.get(next);
    return parameter.size() == type.size
        && TypeComparison.difference(type, parameter.meaning()) == null;
  }
}
