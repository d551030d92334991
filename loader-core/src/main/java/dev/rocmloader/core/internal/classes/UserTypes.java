package dev.rocmloader.core.internal.classes;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Member;
import org.jspecify.annotations.Nullable;

/** Access to users' types. It is all asked for here, so a package is opened to one module only. */
public final class UserTypes {
  private UserTypes() {}

  /** Makes a field or constructor usable. It throws what {@link #open} does. */
  public static <T extends AccessibleObject & Member> T unlock(T member) {
    open(member.getDeclaringClass());
    member.setAccessible(true);
    return member;
  }

  /** Reads the resource with a type's name and an ending. It throws what {@link #open} does. */
  public static byte @Nullable [] resource(Class<?> type, String ending) throws IOException {
    open(type);
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ending)) {
      return in == null ? null : in.readAllBytes();
    }
  }

  /**
   * Returns a lookup with private access to a type.
   *
   * @throws IllegalArgumentException saying what to add to a module that forbids it
   */
  static MethodHandles.Lookup open(Class<?> type) {
    Module ours = UserTypes.class.getModule();
    ours.addReads(type.getModule());
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    } catch (IllegalAccessException e) {
      throw new IllegalArgumentException(
          "Cannot use %s, because its package is closed. Add \"opens %s%s;\" to %s."
              .formatted(
                  type.getName(),
                  type.getPackageName(),
                  ours.isNamed() ? " to " + ours.getName() : "",
                  type.getModule()),
          e);
    }
  }
}
