package dev.rocmloader.core.internal.classes;

import dev.rocmloader.core.internal.classes.Callee.Call;
import dev.rocmloader.core.internal.classes.ClassFile.Bytes;
import dev.rocmloader.core.internal.host.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;

/**
 * Writes the class that implements an interface of kernels or C functions. A proxy would box every
 * launch's arguments, and method handles take milliseconds each to link. A method either passes
 * {@linkplain Callee#words words}, or is like this:
 *
 * <pre>
 * Call call = callees[3].begin(stream);
 * try {
 *   call.object(0, stream);
 *   call.bits(1, Float.floatToRawIntBits(scale));
 *   return (int) call.finish();
 * } catch (Throwable t) {
 *   call.abandon();
 *   throw t;
 * }
 * </pre>
 */
public final class InterfaceClass {
  // The JVM's instructions.
  private static final int ACONST_NULL = 0x01;
  private static final int LCONST_0 = 0x09;
  private static final int SIPUSH = 0x11;
  private static final int ILOAD = 0x15;
  private static final int ALOAD = 0x19;
  private static final int ALOAD_0 = 0x2a;
  private static final int ALOAD_1 = 0x2b;
  private static final int AALOAD = 0x32;
  private static final int ASTORE_0 = 0x4b;
  private static final int DUP = 0x59;
  private static final int I2L = 0x85;
  private static final int L2I = 0x88;
  private static final int IRETURN = 0xac;
  private static final int ARETURN = 0xb0;
  private static final int RETURN = 0xb1;
  private static final int GETFIELD = 0xb4;
  private static final int PUTFIELD = 0xb5;
  private static final int INVOKESPECIAL = 0xb7;
  private static final int INVOKESTATIC = 0xb8;
  private static final int INVOKEINTERFACE = 0xb9;
  private static final int NEW = 0xbb;
  private static final int ATHROW = 0xbf;
  private static final int CHECKCAST = 0xc0;

  private static final String FACTORY = "create$";
  private static final String FIELD = "callees";
  private static final String CALLEES = Callee[].class.descriptorString();
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String WORDS = "(JJJJJJJJJJJ)J";
  private static final String BEGIN = ("(" + OBJECT + ")").concat(Call.class.descriptorString());

  private final ClassFile file = new ClassFile();
  private final int call = file.type(Call.class.getName());
  private final int callee = file.type(Callee.class.getName());
  private final int self;
  private final int field;

  private InterfaceClass(Class<?> api) {
    // Other copies of this library may implement the same interface, in the same class loader.
    self = file.type(api.getName() + "$Calls" + Integer.toHexString(System.identityHashCode(file)));
    field = file.field(self, FIELD, CALLEES);
  }

  /**
   * Defines a class beside the interface, which lasts as long as its class loader.
   *
   * @param asWords those of the methods that pass words
   */
  public static MethodHandle define(
      MethodHandles.Lookup beside, List<Method> methods, Set<Method> asWords)
      throws ReflectiveOperationException {
    Class<?> api = beside.lookupClass();
    Callee.class.getModule().addExports(Callee.class.getPackageName(), api.getModule());
    InterfaceClass writer = new InterfaceClass(api);
    writer.addFactory();
    for (int i = 0; i < methods.size(); i++) {
      Bytes callee =
          new Bytes().u1(ALOAD_0).u1(GETFIELD).u2(writer.field).u1(SIPUSH).u2(i).u1(AALOAD);
      if (asWords.contains(methods.get(i))) {
        writer.addWordMethod(callee, methods.get(i));
      } else {
        writer.addMethod(callee, methods.get(i));
      }
    }
    byte[] bytes = writer.file.finish(writer.self, writer.file.type(api.getName()), FIELD, CALLEES);
    MethodType create = MethodType.methodType(Object.class, Callee[].class);
    return beside.findStatic(beside.ensureInitialized(beside.defineClass(bytes)), FACTORY, create);
  }

  /** Makes an instance with what {@link #define} gave, and a callee for each method. */
  public static <T> T create(Class<T> api, MethodHandle factory, Callee[] callees) {
    try {
      return api.cast((Object) factory.invokeExact(callees));
    } catch (Throwable t) {
      throw Failures.unchecked(t);
    }
  }

  static String descriptor(Method method) {
    StringBuilder descriptor = new StringBuilder("(");
    for (Class<?> parameter : method.getParameterTypes()) {
      descriptor.append(parameter.descriptorString());
    }
    return descriptor.append(')').append(method.getReturnType().descriptorString()).toString();
  }

  /** Adds a constructor that takes the field's value, and a static method to call it. */
  private void addFactory() {
    String takes = "(" + CALLEES + ")";
    int ofObject = file.method(file.type(Object.class.getName()), "<init>", "()V");
    Bytes init = new Bytes().u1(ALOAD_0).u1(INVOKESPECIAL).u2(ofObject);
    init.u1(ALOAD_0).u1(ALOAD_1).u1(PUTFIELD).u2(field).u1(RETURN);
    file.addMethod(Modifier.PRIVATE, "<init>", takes + "V", 2, 2, init);

    Bytes create = new Bytes().u1(NEW).u2(self).u1(DUP).u1(ALOAD_0);
    create.u1(INVOKESPECIAL).u2(file.method(self, "<init>", takes + "V")).u1(ARETURN);
    file.addMethod(Modifier.STATIC, FACTORY, takes + OBJECT, 3, 1, create);
  }

  private void addWordMethod(Bytes code, Method method) {
    int slot = 1;
    for (Class<?> parameter : method.getParameterTypes()) {
      slot = loadBits(code, parameter, slot);
    }
    for (int i = method.getParameterCount(); i < Callee.WORDS; i++) {
      code.u1(LCONST_0);
    }
    int stack = 1 + 2 * Callee.WORDS;
    giveResult(invoke(code, callee, "words", WORDS, stack), method.getReturnType());
    file.addMethod(Modifier.PUBLIC, method.getName(), descriptor(method), stack, slot, code);
  }

  private void addMethod(Bytes code, Method method) {
    Class<?>[] parameters = method.getParameterTypes();
    code.u1(parameters.length == 0 || parameters[0].isPrimitive() ? ACONST_NULL : ALOAD_1);
    invoke(code, callee, "begin", BEGIN, 2).u1(ASTORE_0);
    int begun = code.size();
    int slot = 1;
    for (int i = 0; i < parameters.length; i++) {
      code.u1(ALOAD_0).u1(SIPUSH).u2(i);
      if (parameters[i].isPrimitive()) {
        slot = loadBits(code, parameters[i], slot);
        invoke(code, call, "bits", "(IJ)V", 4);
      } else {
        invoke(code.u1(ALOAD).u1(slot++), call, "object", "(I" + OBJECT + ")V", 3);
      }
    }
    giveResult(invoke(code.u1(ALOAD_0), call, "finish", "()J", 1), method.getReturnType());

    Bytes handler = invoke(new Bytes().u1(ALOAD_0), call, "abandon", "()V", 1).u1(ATHROW);
    file.addCatchingMethod(method.getName(), descriptor(method), slot, code, begun, handler, call);
  }

  /** Pushes a primitive as a long, and returns the next parameter's slot. */
  private int loadBits(Bytes code, Class<?> type, int slot) {
    code.u1(ILOAD + variant(type)).u1(slot);
    if (type == double.class) {
      convert(code, Double.class, "doubleToRawLongBits", "(D)J");
    } else if (type == float.class) {
      convert(code, Float.class, "floatToRawIntBits", "(F)I").u1(I2L);
    } else if (type != long.class) {
      code.u1(I2L);
    }
    return slot + (type == long.class || type == double.class ? 2 : 1);
  }

  /** The bits are on the stack, where they may stay. A narrow return cuts an int to its size. */
  private void giveResult(Bytes code, Class<?> type) {
    if (type == void.class) {
      code.u1(RETURN);
      return;
    } else if (!type.isPrimitive()) {
      invoke(code.u1(ALOAD_0), call, "result", "()" + OBJECT, 1);
      code.u1(CHECKCAST).u2(file.type(type.getName())).u1(ARETURN);
      return;
    } else if (type == double.class) {
      convert(code, Double.class, "longBitsToDouble", "(J)D");
    } else if (type == float.class) {
      convert(code.u1(L2I), Float.class, "intBitsToFloat", "(I)F");
    } else if (type != long.class) {
      code.u1(L2I);
    }
    code.u1(IRETURN + variant(type));
  }

  /** How far a primitive's load or return instruction lies after that of {@code int}. */
  private static int variant(Class<?> type) {
    return type == long.class ? 1 : type == float.class ? 2 : type == double.class ? 3 : 0;
  }

  private Bytes invoke(Bytes code, int owner, String name, String descriptor, int slots) {
    code.u1(INVOKEINTERFACE).u2(file.interfaceMethod(owner, name, descriptor));
    return code.u1(slots).u1(0);
  }

  private Bytes convert(Bytes code, Class<?> owner, String name, String descriptor) {
    return code.u1(INVOKESTATIC).u2(file.method(file.type(owner.getName()), name, descriptor));
  }
}
