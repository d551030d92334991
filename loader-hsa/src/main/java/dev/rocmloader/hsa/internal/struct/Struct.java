package dev.rocmloader.hsa.internal.struct;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.internal.classes.UserTypes;
import dev.rocmloader.core.internal.host.Failures;
import dev.rocmloader.target.internal.types.SourceType;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A record, laid out as C lays out a struct with the same members. It reads fields, as calling
 * accessors by reflection would box every number.
 */
public final class Struct implements TypeLayout {
  /** A copy moves whole elements, a chunk at a time. */
  private static final int MAX_SIZE = 256 << 10;

  private static final ClassValue<Struct> OF_RECORDS =
      new ClassValue<>() {
        @Override
        protected Struct computeValue(Class<?> type) {
          return new Struct(type, Set.of());
        }
      };

  private record Member(Field field, TypeLayout layout, int offset) {}

  private final Class<?> type;
  private final Member[] members;
  private final Constructor<?> constructor;
  private final int size;
  private final int alignment;
  private final SourceType meaning;

  /**
   * Returns a record's layout.
   *
   * @throws IllegalArgumentException naming a component that C has no form for
   */
  public static Struct of(Class<?> record) {
    return OF_RECORDS.get(record);
  }

  private Struct(Class<?> type, Set<Class<?>> enclosing) {
    this.type = type;
    RecordComponent[] components = type.getRecordComponents();
    if (components == null || components.length == 0 || enclosing.contains(type)) {
      throw new IllegalArgumentException(
          type.getName()
              + " is no struct: it must be a record with components, and not hold itself.");
    }
    Set<Class<?>> path = new HashSet<>(enclosing);
    path.add(type);
    members = new Member[components.length];
    int end = 0;
    int strictest = declaredAlignment(type);
    try {
      for (int i = 0; i < members.length; i++) {
        RecordComponent component = components[i];
        Field field = UserTypes.unlock(type.getDeclaredField(component.getName()));
        // Kotlin annotates only the field, and some compiled records only the component.
        int[] lengths =
            (int[]) annotated(component, "Length", annotated(field, "Length", new int[0]));
        String name = type.getSimpleName() + "." + component.getName();
        TypeLayout layout = layout(name, component.getType(), lengths, path);
        int aligned =
            Math.max(
                layout.alignment(),
                Math.max(declaredAlignment(component), declaredAlignment(field)));
        members[i] = new Member(field, layout, (end + aligned - 1) & -aligned);
        end = checkSize(name, (long) members[i].offset + layout.size());
        strictest = Math.max(strictest, aligned);
      }
      Class<?>[] types =
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      constructor = UserTypes.unlock(type.getDeclaredConstructor(types));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type + " lacks a member that every record has.", e);
    }
    alignment = strictest;
    size = (end + strictest - 1) & -strictest;
    List<SourceType.Member> described = new ArrayList<>();
    for (Member each : members) {
      described.add(
          new SourceType.Member(each.field.getName(), each.layout.type(), each.offset, 1));
    }
    meaning = SourceType.struct(type.getSimpleName(), size, described);
  }

  private static TypeLayout layout(
      String member, Class<?> type, int[] lengths, Set<Class<?>> path) {
    if (type.isArray() != (lengths.length > 0) || (lengths.length > 0 && lengths[0] < 1)) {
      throw new IllegalArgumentException(
          member
              + " needs a positive @Length for each dimension of an array, and for nothing else.");
    } else if (type.isArray()) {
      int[] inner = Arrays.copyOfRange(lengths, 1, lengths.length);
      TypeLayout element = layout(member, type.getComponentType(), inner, path);
      checkSize(member, (long) lengths[0] * element.size());
      return new FixedArray(member, type.getComponentType(), element, lengths[0]);
    } else if (NativeHandle.class.isAssignableFrom(type)) {
      return new HandleMember(member);
    } else if (type.isRecord()) {
      return new Struct(type, path);
    }
    Primitive scalar = Primitive.of(type);
    if (scalar == null) {
      throw new IllegalArgumentException(
          "%s is a %s, but a struct holds only primitives, records, buffers, and arrays of those."
              .formatted(member, type.getSimpleName()));
    }
    return scalar;
  }

  private static int declaredAlignment(AnnotatedElement element) {
    int bytes = (int) annotated(element, "Aligned", 1);
    if (bytes < 1 || bytes > MAX_SIZE || Integer.bitCount(bytes) != 1) {
      throw new IllegalArgumentException(
          "@Aligned on " + element + " must be a power of two up to " + MAX_SIZE + ".");
    }
    return bytes;
  }

  /** The annotations are loader-hip's, which builds on this module. */
  private static Object annotated(AnnotatedElement element, String name, Object otherwise) {
    for (Annotation each : element.getAnnotations()) {
      if (each.annotationType().getName().endsWith(".hip." + name)) {
        try {
          return each.annotationType().getMethod("value").invoke(each);
        } catch (ReflectiveOperationException e) {
          throw new LinkageError(each + " has no value.", e);
        }
      }
    }
    return otherwise;
  }

  private static int checkSize(String member, long bytes) {
    if (bytes > MAX_SIZE) {
      throw new IllegalArgumentException(
          member + " makes its struct larger than the limit of " + MAX_SIZE + " bytes.");
    }
    return (int) bytes;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public SourceType type() {
    return meaning;
  }

  @Override
  public void write(ByteBuffer bytes, int at, @Nullable Object record, Addresses addresses) {
    if (record == null) {
      throw new IllegalArgumentException(
          "A " + type.getSimpleName() + " is null, but a struct is always there.");
    }
    try {
      for (Member member : members) {
        if (member.layout instanceof Primitive scalar) {
          scalar.put(bytes, at + member.offset, scalar.bits(member.field, record));
        } else {
          member.layout.write(bytes, at + member.offset, member.field.get(record), addresses);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("The fields of " + type + " were made accessible.", e);
    }
  }

  @Override
  public Object read(ByteBuffer bytes, int at) {
    Object[] values = new Object[members.length];
    Arrays.setAll(values, i -> members[i].layout.read(bytes, at + members[i].offset));
    try {
      return constructor.newInstance(values);
    } catch (InvocationTargetException e) {
      throw Failures.unchecked(Objects.requireNonNullElse(e.getCause(), e));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The constructor of " + type + " was made accessible.", e);
    }
  }

  @Override
  public @Nullable String handleMember() {
    return Arrays.stream(members)
        .map(member -> member.layout.handleMember())
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  @Override
  public String toString() {
    return Arrays.stream(members)
        .map(member -> member.field.getName() + " at " + member.offset)
        .collect(
            Collectors.joining(
                ", ", "the record " + type.getSimpleName() + " of " + size + " bytes (", ")"));
  }
}
