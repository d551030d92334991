package dev.rocmloader.benchmarks.emulator;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.rocmloader.examples.stereo.Scene;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** PoCL, which compiles the kernels for the CPU and checks nothing. */
@SuppressWarnings("restricted") // It is a native library.
final class Pocl implements Machine {
  private static final String LIBRARY = "libOpenCL.so.1";
  private static final long ANY_DEVICE = 0xffff_ffffL;
  private static final long READ_WRITE = 1;
  private static final long COPY_HOST_POINTER = 1 << 5;
  private static final int DISPARITIES = 64;
  private static final int[][] PATHS = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

  private final Arena arena = Arena.global();
  private final SymbolLookup library = SymbolLookup.libraryLookup(LIBRARY, arena);
  private final Map<String, MethodHandle> functions = new HashMap<>();
  private final MemorySegment context;
  private final MemorySegment queue;
  private final MemorySegment program;

  Pocl() throws IOException {
    MemorySegment found = arena.allocate(ADDRESS);
    call("clGetPlatformIDs", 1, found, NULL);
    call("clGetDeviceIDs", found.get(ADDRESS, 0), ANY_DEVICE, 1, found, NULL);
    context = create("clCreateContext", NULL, 1, found, NULL, NULL);
    queue = create("clCreateCommandQueue", context, found.get(ADDRESS, 0), 0L);
    MemorySegment text =
        arena.allocateFrom(Machine.source("kernels.cl") + Machine.source("stereo.cl"));
    program =
        create("clCreateProgramWithSource", context, 1, arena.allocateFrom(ADDRESS, text), NULL);
    call("clBuildProgram", program, 0, NULL, NULL, NULL, NULL);
  }

  @Override
  public Job prepare(Launch launch) {
    long bytes = (long) Float.BYTES * launch.results();
    MemorySegment out = allocate(bytes);
    Object[] arguments =
        Stream.concat(Stream.of(out), launch.arguments().stream())
            .map(
                each ->
                    each instanceof float[] a ? upload(arena.allocateFrom(JAVA_FLOAT, a)) : each)
            .toArray();
    long[] block = LongStream.generate(launch::block).limit(launch.axes()).toArray();
    long[] items = Arrays.stream(block).map(size -> size * launch.blocks()).toArray();
    MemorySegment kernel = kernel(launch.kernel(), arguments);
    Runnable work =
        () -> {
          for (int i = 0; i < launch.times(); i++) {
            enqueue(kernel, items, block);
          }
          call("clFinish", queue);
        };
    return new Job(
        work,
        () -> {
          call(
              "clEnqueueWriteBuffer",
              queue,
              out,
              1,
              0L,
              bytes,
              arena.allocate(bytes),
              0,
              NULL,
              NULL);
          work.run();
          return download(out, bytes).toArray(JAVA_INT);
        });
  }

  @Override
  public Job prepare(Scene scene) {
    int w = scene.left().width();
    int h = scene.left().height();
    long pixels = (long) w * h;
    MemorySegment leftImage = upload(arena.allocateFrom(JAVA_BYTE, scene.left().pixels()));
    MemorySegment rightImage = upload(arena.allocateFrom(JAVA_BYTE, scene.right().pixels()));
    MemorySegment left = allocate(pixels * Integer.BYTES);
    MemorySegment right = allocate(pixels * Integer.BYTES);
    MemorySegment costs = allocate(pixels * DISPARITIES * PATHS.length);
    MemorySegment winners = allocate(pixels);
    MemorySegment filtered = allocate(pixels);
    long[] square = {8, 8};
    long[] wave = {DISPARITIES};
    return Job.ofBytes(
        () -> {
          run("census", new long[] {w, h}, square, w, h, leftImage, left);
          run("census", new long[] {w, h}, square, w, h, rightImage, right);
          for (int path = 0; path < PATHS.length; path++) {
            int dx = PATHS[path][0];
            long[] items = {(long) DISPARITIES * (dx != 0 ? h : w)};
            run("aggregate", items, wave, w, h, dx, PATHS[path][1], path, left, right, costs);
          }
          run("pick_winner", new long[] {pixels * DISPARITIES}, wave, w * h, costs, winners);
          run("median", new long[] {w / 4, h}, square, w, h, winners, filtered);
          return download(filtered, pixels).toArray(JAVA_BYTE);
        });
  }

  private void run(String name, long[] items, long[] block, Object... arguments) {
    enqueue(kernel(name, arguments), items, block);
  }

  private MemorySegment kernel(String name, Object... arguments) {
    MemorySegment kernel = create("clCreateKernel", program, arena.allocateFrom(name));
    for (int i = 0; i < arguments.length; i++) {
      MemorySegment value =
          switch (arguments[i]) {
            case Integer number -> arena.allocateFrom(JAVA_INT, number.intValue());
            case Float number -> arena.allocateFrom(JAVA_FLOAT, number.floatValue());
            default -> arena.allocateFrom(ADDRESS, (MemorySegment) arguments[i]);
          };
      call("clSetKernelArg", kernel, i, value.byteSize(), value);
    }
    return kernel;
  }

  private void enqueue(MemorySegment kernel, long[] items, long[] block) {
    MemorySegment all = arena.allocateFrom(JAVA_LONG, items);
    MemorySegment each = arena.allocateFrom(JAVA_LONG, block);
    call("clEnqueueNDRangeKernel", queue, kernel, items.length, NULL, all, each, 0, NULL, NULL);
  }

  private MemorySegment allocate(long bytes) {
    return create("clCreateBuffer", context, READ_WRITE, bytes, NULL);
  }

  private MemorySegment upload(MemorySegment data) {
    return create("clCreateBuffer", context, COPY_HOST_POINTER, data.byteSize(), data);
  }

  private MemorySegment download(MemorySegment buffer, long bytes) {
    MemorySegment data = arena.allocate(bytes, Long.BYTES);
    call("clEnqueueReadBuffer", queue, buffer, 1, 0L, bytes, data, 0, NULL, NULL);
    return data;
  }

  /** For a function that gives an object, and its status through a last parameter. */
  private MemorySegment create(String function, Object... arguments) {
    MemorySegment status = arena.allocate(JAVA_INT);
    Object[] all = Stream.concat(Arrays.stream(arguments), Stream.of(status)).toArray();
    MemorySegment created = (MemorySegment) invoke(function, ADDRESS, all);
    check(function, status.get(JAVA_INT, 0));
    return created;
  }

  private void call(String function, Object... arguments) {
    check(function, (int) invoke(function, JAVA_INT, arguments));
  }

  private static void check(String function, int status) {
    if (status != 0) {
      throw new IllegalStateException(function + " failed with " + status);
    }
  }

  private Object invoke(String function, MemoryLayout result, Object[] arguments) {
    MemoryLayout[] parameters =
        Arrays.stream(arguments)
            .map(
                each ->
                    each instanceof Integer ? JAVA_INT : each instanceof Long ? JAVA_LONG : ADDRESS)
            .toArray(MemoryLayout[]::new);
    try {
      return functions
          .computeIfAbsent(
              function,
              name ->
                  Linker.nativeLinker()
                      .downcallHandle(
                          library.find(name).orElseThrow(),
                          FunctionDescriptor.of(result, parameters)))
          .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot call " + function, e);
    }
  }
}
