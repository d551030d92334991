package dev.rocmloader.core.internal.classes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Writes a class with one interface, one field, and methods that never branch, though one may
 * catch. The JDK has no such writer before 24, and a library for it would be inherited by every
 * user and slow the first call.
 */
public final class ClassFile {
  private static final int MAGIC = 0xcafebabe;
  private static final int JAVA_17 = 61;
  private static final int SYNTHETIC = 0x1000;
  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;
  private static final int NAME_AND_TYPE = 12;
  private static final int FULL_FRAME = 255;
  private static final int OBJECT_VARIABLE = 7;

  private final Map<String, Integer> texts = new HashMap<>();
  private final Map<Long, Integer> references = new HashMap<>();
  private final Bytes constants = new Bytes();
  private final Bytes methods = new Bytes();
  private int constantCount = 1;
  private int methodCount;

  /** Big-endian output. */
  static final class Bytes extends ByteArrayOutputStream {
    Bytes u1(int value) {
      // Not through write, whose lock and checks are slow in a JVM that has only just started.
      if (count == buf.length) {
        buf = Arrays.copyOf(buf, 2 * count);
      }
      buf[count++] = (byte) value;
      return this;
    }

    Bytes u2(int value) {
      return u1(value >> 8).u1(value);
    }

    Bytes u4(int value) {
      return u2(value >> 16).u2(value);
    }

    Bytes append(Bytes other) {
      write(other.buf, 0, other.count);
      return this;
    }
  }

  /** The constant for a class, by a name with dots. */
  int type(String name) {
    return reference(CLASS, text(name.replace('.', '/')), 0);
  }

  int field(int owner, String name, String descriptor) {
    return reference(FIELD, owner, reference(NAME_AND_TYPE, text(name), text(descriptor)));
  }

  int method(int owner, String name, String descriptor) {
    return reference(METHOD, owner, reference(NAME_AND_TYPE, text(name), text(descriptor)));
  }

  int interfaceMethod(int owner, String name, String descriptor) {
    return reference(
        INTERFACE_METHOD, owner, reference(NAME_AND_TYPE, text(name), text(descriptor)));
  }

  void addMethod(int modifiers, String name, String descriptor, int stack, int locals, Bytes code) {
    Bytes body = new Bytes().u2(stack).u2(locals).u4(code.size()).append(code);
    addBody(modifiers, name, descriptor, body.u2(0).u2(0)); // No handlers and no attributes.
  }

  /**
   * Adds a public method whose handler catches all that is thrown from an offset on.
   *
   * @param local the class of local 0, the only one that the handler may use
   */
  void addCatchingMethod(
      String name, String descriptor, int locals, Bytes code, int from, Bytes handler, int local) {
    int end = code.size();
    Bytes frame = new Bytes().u2(1).u1(FULL_FRAME).u2(end);
    frame.u2(1).u1(OBJECT_VARIABLE).u2(local);
    frame.u2(1).u1(OBJECT_VARIABLE).u2(type(Throwable.class.getName()));
    Bytes body = new Bytes().u2(4).u2(locals).u4(end + handler.size()).append(code).append(handler);
    body.u2(1).u2(from).u2(end).u2(end).u2(0);
    body.u2(1).u2(text("StackMapTable")).u4(frame.size()).append(frame);
    addBody(Modifier.PUBLIC, name, descriptor, body);
  }

  private void addBody(int modifiers, String name, String descriptor, Bytes body) {
    methods.u2(modifiers).u2(text(name)).u2(text(descriptor));
    methods.u2(1).u2(text("Code")).u4(body.size()).append(body);
    methodCount++;
  }

  byte[] finish(int self, int implemented, String field, String descriptor) {
    Bytes rest = new Bytes().u2(Modifier.FINAL | SYNTHETIC);
    rest.u2(self).u2(type(Object.class.getName())).u2(1).u2(implemented);
    rest.u2(1).u2(Modifier.PRIVATE | Modifier.FINAL).u2(text(field)).u2(text(descriptor)).u2(0);
    rest.u2(methodCount).append(methods).u2(0);
    Bytes file = new Bytes().u4(MAGIC).u4(JAVA_17).u2(constantCount);
    return file.append(constants).append(rest).toByteArray();
  }

  private int text(String text) {
    Integer index = texts.get(text);
    if (index == null) {
      byte[] encoded = encode(text);
      constants.u1(UTF8).u2(encoded.length).writeBytes(encoded);
      index = constantCount++;
      texts.put(text, index);
    }
    return index;
  }

  /** Modified UTF-8. ASCII needs no DataOutputStream, which takes milliseconds to start. */
  private static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length == text.length()) {
      return bytes;
    }
    Bytes modified = new Bytes();
    try {
      new DataOutputStream(modified).writeUTF(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Arrays.copyOfRange(modified.toByteArray(), 2, modified.size());
  }

  private int reference(int tag, int first, int second) {
    Long key = (long) tag << 32 | (long) first << 16 | second;
    Integer index = references.get(key);
    if (index == null) {
      constants.u1(tag).u2(first);
      if (tag != CLASS) {
        constants.u2(second);
      }
      index = constantCount++;
      references.put(key, index);
    }
    return index;
  }
}
