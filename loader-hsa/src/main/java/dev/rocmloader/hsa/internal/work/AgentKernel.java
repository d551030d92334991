package dev.rocmloader.hsa.internal.work;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hsa.internal.launch.ArgumentLayout;
import dev.rocmloader.hsa.internal.launch.Geometry;
import dev.rocmloader.hsa.internal.launch.GridFitting;
import dev.rocmloader.hsa.internal.launch.KernelFacts;
import dev.rocmloader.hsa.internal.lifetime.HsaLifetime;
import dev.rocmloader.target.KernelArgument;
import dev.rocmloader.target.KernelInfo;
import dev.rocmloader.target.internal.types.MangledName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/** A kernel of an executable, with what checks a dispatch of it. */
public final class AgentKernel {
  /** The bytes of a thread's stack for recursion and indirect calls, as in HIP. */
  public static final int DEFAULT_STACK = 1024;

  /** A cache line, so that the host never writes to one that a running kernel reads. */
  private static final int LEAST_ALIGNMENT = 128;

  /** What every chip's register can hold: 8,191 KiB. */
  private static final int MOST_SCRATCH_OF_A_WAVE = 8191 * 1024;

  /** HSA's figures come from the descriptor, which the GPU goes by if the metadata differs. */
  public record Found(
      KernelInfo info,
      KernelFacts facts,
      long argumentBytes,
      int alignment,
      long lds,
      long scratch) {}

  public final KernelInfo info;
  final OpenAgent agent;
  final HsaLifetime lifetime;
  final long descriptor;
  final int alignment;
  final GridFitting grids;
  private final ArgumentLayout plain;
  private final List<KernelArgument> passed;
  private final IdentityHashMap<KernelArgument, HiddenArgument> hidden = new IdentityHashMap<>();
  private final int size;
  private final int lds;
  private final long scratch;

  AgentKernel(OpenAgent agent, HsaLifetime lifetime, Found found) {
    this.agent = agent;
    this.lifetime = lifetime;
    info = found.info;
    descriptor = found.facts.function();
    alignment = Math.max(found.alignment, LEAST_ALIGNMENT);
    lds = (int) Math.min(Math.max(found.lds, info.lds()), Integer.MAX_VALUE);
    scratch = Math.max(found.scratch, info.scratch());
    grids =
        new GridFitting(
            MangledName.nameOrSymbol(info.name()),
            found.facts,
            agent.limits,
            agent.lds - lds + info.lds());
    long end = Math.max(found.argumentBytes, info.kernargSize());
    for (KernelArgument slot : info.arguments()) {
      end = Math.max(end, (long) slot.offset() + slot.size());
      HiddenArgument kind = slot.hidden() ? HiddenArgument.of(slot.valueKind()) : null;
      if (kind != null) {
        hidden.put(slot, kind);
      } else if (!slot.valueKind().matches("by_value|global_buffer")) {
        throw refusal("include a " + slot.valueKind() + ", which this library cannot pass");
      }
    }
    if (end > ArgumentRing.LARGEST) {
      throw refusal(
          "take %d bytes, and may take %d. Pass large data in a buffer"
              .formatted(end, ArgumentRing.LARGEST));
    } else if (alignment > ArgumentRing.PAGE) {
      throw refusal("are aligned to " + alignment + " bytes, and may be to " + ArgumentRing.PAGE);
    }
    size = (int) end;
    passed = info.arguments().stream().filter(each -> !each.hidden()).toList();
    plain = new ArgumentLayout(info.name(), found.facts.parameters());
  }

  int lds(Geometry grid) {
    return lds + grid.lds();
  }

  int scratch(int stack) {
    long bytes = scratch + (info.usesDynamicStack() ? (stack + 15L) & -16 : 0);
    int most = MOST_SCRATCH_OF_A_WAVE / Math.max(32, info.waveSize());
    if (bytes > most) {
      throw grids.wrong("a thread would have " + bytes + " bytes of stack, and can have " + most);
    }
    return (int) bytes;
  }

  /** The function gives the address of a handle in the argument of some index. */
  byte[] pack(
      @Nullable Object[] values,
      Geometry grid,
      long queue,
      ToLongBiFunction<NativeHandle, Integer> addresses) {
    ArgumentLayout layout = plain.forValues(values);
    ByteBuffer block = ByteBuffer.allocate(layout.size).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < values.length; i++) {
      int index = i;
      if (values[i] instanceof NativeHandle buffer) {
        block.putLong(layout.pointerOffset(i, "a buffer"), addresses.applyAsLong(buffer, i));
      } else {
        layout.put(block, i, values[i], (handle, at) -> addresses.applyAsLong(handle, index));
      }
    }
    byte[] bytes = new byte[size];
    for (int i = 0; i < passed.size(); i++) {
      block.get(layout.places[i], bytes, passed.get(i).offset(), passed.get(i).size());
    }
    hidden.forEach(
        (slot, kind) -> {
          for (int i = 0; i < Math.min(slot.size(), Long.BYTES); i++) {
            bytes[slot.offset() + i] = (byte) (kind.value(grid, queue) >>> (Byte.SIZE * i));
          }
        });
    return bytes;
  }

  HsaLifetime.Hold hold(int index, HsaRegion buffer) {
    PoolAllocation memory = buffer.allocation;
    if (memory.lifetime.isClosed()) {
      throw new IllegalStateException(plain.name(index) + " is a closed buffer.");
    } else if (!memory.isReachedBy(agent.handle)) {
      throw new IllegalArgumentException(
          "%s is %s, but the kernel is on the %s. Copy the buffer, or call its allowAccess."
              .formatted(plain.name(index), buffer, agent));
    }
    return memory.lifetime.hold();
  }

  private IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException(
        "The arguments of the kernel " + MangledName.nameOrSymbol(info.name()) + " " + why + ".");
  }
}
