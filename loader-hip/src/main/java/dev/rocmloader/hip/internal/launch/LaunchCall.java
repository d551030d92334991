package dev.rocmloader.hip.internal.launch;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.core.internal.classes.Callee;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.memory.Region;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.struct.TypeLayout;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one launch by name or through an interface, while they are laid out. They are
 * pooled, so that a launch allocates nothing; a thread-local would cost one per virtual thread.
 */
@SuppressWarnings("NullAway.Init") // A call sets the fields as it begins.
final class LaunchCall implements Callee.Call, TypeLayout.Addresses {
  private static final int SLOTS = 64;

  /** Slots lie a cache line apart. */
  private static final int STRIDE = 16;

  private static final AtomicReferenceArray<@Nullable LaunchCall> SPARE =
      new AtomicReferenceArray<>(SLOTS * STRIDE);

  /** For when more threads are in a launch, or waiting to be, than there are slots. */
  private static final Queue<LaunchCall> MORE = new ConcurrentLinkedQueue<>();

  private final Operands operands = Operands.ofCode();
  private int current;
  private ArgumentBlock block = ArgumentBlock.allocate(512);

  // Null between calls, so that a spare one keeps nothing from being collected.
  private @Nullable LoadedKernel kernel;
  private @Nullable DeviceStream stream;
  private @Nullable KernelMethod method;
  private Geometry geometry;

  /** Unless {@link #launch} returns, {@link #abandon} must follow. */
  static LaunchCall begin(LoadedKernel kernel, DeviceStream stream, @Nullable KernelMethod method) {
    kernel.checkStream(stream);
    LaunchCall call = SPARE.getAndSet(slot(), null);
    call = call != null ? call : Objects.requireNonNullElseGet(MORE.poll(), LaunchCall::new);
    if (call.block.bytes().capacity() < kernel.layout.size) {
      call.block = ArgumentBlock.allocate(kernel.layout.size);
    }
    kernel.arguments.link(call.block);
    call.kernel = kernel;
    call.stream = stream;
    call.method = method;
    return call;
  }

  private static int slot() {
    return (int) (Thread.currentThread().getId() & (SLOTS - 1)) * STRIDE;
  }

  void put(int parameter, @Nullable Object value) {
    KernelArguments arguments = Objects.requireNonNull(kernel).arguments;
    Region buffer = arguments.buffer(value);
    if (buffer != null) {
      operands.add(buffer, arguments.put(block.bytes(), parameter, buffer));
    } else {
      current = parameter;
      arguments.layout.put(block.bytes(), parameter, value, this);
    }
  }

  @Override
  public long of(NativeHandle target, int at) {
    KernelArguments arguments = Objects.requireNonNull(kernel).arguments;
    Region buffer = arguments.buffer(target);
    if (buffer == null) {
      return target.handle();
    }
    operands.add(buffer, arguments.check(current, at, buffer));
    return buffer.address;
  }

  void launch(Geometry grid) {
    Objects.requireNonNull(kernel).submit(Objects.requireNonNull(stream), grid, block, operands);
    abandon();
  }

  @Override
  public void bits(int index, long bits) {
    KernelMethod called = Objects.requireNonNull(method);
    int parameter = index - called.grid - 1;
    called.kernel.layout.put(
        block.bytes(), parameter, Objects.requireNonNull(called.scalars[parameter]), bits);
  }

  @Override
  public void object(int index, @Nullable Object value) {
    KernelMethod called = Objects.requireNonNull(method);
    int parameter = index - called.grid - 1;
    if (parameter >= 0) {
      put(parameter, value);
    } else if (parameter == -1) {
      geometry = called.handles.grid(Objects.requireNonNull(value, "grid")).fit(called.kernel.fit);
    }
  }

  @Override
  public long finish() {
    launch(geometry);
    return 0;
  }

  @Override
  public void abandon() {
    operands.clear();
    kernel = null;
    stream = null;
    method = null;
    int slot = slot();
    if (SPARE.get(slot) == null) {
      SPARE.setRelease(slot, this);
    } else {
      MORE.add(this);
    }
  }
}
