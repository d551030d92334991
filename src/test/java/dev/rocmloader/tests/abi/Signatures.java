package dev.rocmloader.tests.abi;

import dev.rocmloader.core.internal.binding.Declaration;
import dev.rocmloader.core.internal.binding.Pointer;
import dev.rocmloader.core.internal.ffi.CType;
import java.lang.reflect.AnnotatedType;

/** Spells a declaration as signature.h reads it. */
final class Signatures {
  private Signatures() {}

  static String of(Declaration function) {
    StringBuilder text = new StringBuilder();
    char result = letter(function.result(), function.method().getAnnotatedReturnType());
    text.append(function.checked() ? 'i' : result).append('(');
    if (function.resultIsFirstParameter()) {
      text.append(result == 'p' ? 'L' : Character.toUpperCase(result));
    }
    AnnotatedType[] marks = function.method().getAnnotatedParameterTypes();
    for (int i = 0; i < marks.length; i++) {
      text.append(letter(function.parameters().get(i), marks[i]));
    }
    return text.append(')').toString();
  }

  private static char letter(CType type, AnnotatedType mark) {
    return switch (type) {
      case VOID -> 'v';
      case BOOLEAN, INT -> 'i';
      case LONG -> mark.isAnnotationPresent(Pointer.class) ? 'p' : 'l';
      case FLOAT -> 'f';
      case DOUBLE -> 'd';
      case STRING -> 't';
      case STRINGS, BYTE_STRINGS -> 'T';
      case BYTES, CELL -> 'p';
      case INTS -> 'I';
      case LONGS -> 'L';
      case FLOATS -> 'F';
      case DOUBLES -> 'D';
    };
  }
}
