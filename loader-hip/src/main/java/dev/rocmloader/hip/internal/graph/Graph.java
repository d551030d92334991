package dev.rocmloader.hip.internal.graph;

import dev.rocmloader.core.internal.host.LargeStack;
import dev.rocmloader.hip.StreamPriority;
import dev.rocmloader.hip.internal.driver.Driver;
import dev.rocmloader.hip.internal.graph.Dependencies.Node;
import dev.rocmloader.hip.internal.memory.Access;
import dev.rocmloader.hip.internal.memory.BufferUse;
import dev.rocmloader.hip.internal.memory.Operands;
import dev.rocmloader.hip.internal.stream.DeviceStream;
import dev.rocmloader.hip.internal.stream.Lifetime;
import dev.rocmloader.hip.internal.stream.OpenDevice;
import dev.rocmloader.hip.internal.threads.Carriers;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** A recording that can be run: as native graphs where the runtime can, or piece by piece. */
public final class Graph {
  private final OpenDevice device;
  private final List<LongConsumer> parts;
  private final List<BufferUse> uses;
  private final List<Lifetime> modules;
  private final Operands operands = Operands.ofCode();
  private final List<Long> executables = new ArrayList<>();
  private final Lifetime lifetime;

  private Graph(Recording recording) {
    device = recording.origin().device;
    List<Node> nodes = Dependencies.of(recording.steps);
    uses = List.copyOf(recording.uses.values());
    modules = List.copyOf(recording.modules);
    List<Runnable> releases = new ArrayList<>();
    Runnable destroy = destroyer(device.driver, executables, releases);
    try {
      for (BufferUse use : uses) {
        releases.add(use.buffer().hold());
        // A graph may read a buffer before it overwrites it, so that counts as a plain write.
        operands.add(use.buffer(), use.access() == Access.READ ? Access.READ : Access.WRITE);
      }
      for (Lifetime module : modules) {
        module.acquire();
        releases.add(module::release);
      }
      parts =
          device.driver.capturesLaunches() && !nodes.isEmpty()
              ? instantiate(nodes)
              : nodes.stream().map(Node::enqueue).toList();
    } catch (RuntimeException | Error e) {
      destroy.run();
      throw e;
    }
    lifetime = Lifetime.collectable(device, "graph", destroy);
  }

  /** Records, instead of running, what an action enqueues. */
  public static Graph capture(DeviceStream stream, Runnable action) {
    Recording recording = new Recording(stream);
    try {
      recording.run(action);
      return stream.device.withRoom(() -> new Graph(recording));
    } finally {
      recording.discard();
    }
  }

  public void run(DeviceStream stream) {
    stream.checkSameDevice(device, "graph");
    lifetime.checkOpen();
    operands.enter(stream);
    try {
      stream.checkUncaptured("run a graph");
      lifetime.checkOpen();
      modules.forEach(Lifetime::checkOpen);
      enqueue(stream.handle());
    } finally {
      stream.exit();
      Reference.reachabilityFence(this);
    }
  }

  /** Returns the native graph, for another library to run. */
  public long expose() {
    lifetime.checkOpen();
    if (executables.size() != 1 || parts.size() != 1) {
      throw new IllegalStateException(
          "This graph has no one handle in the runtime. That needs ROCm 6 or later, and from 1 to"
              + " 1,024 pieces of work, none of them a copy between host buffers or between GPUs"
              + " without a link. Before ROCm 7, none may fill a host buffer.");
    }
    uses.forEach(use -> use.buffer().expose());
    modules.forEach(Lifetime::expose);
    lifetime.expose();
    return executables.get(0);
  }

  public void close() {
    lifetime.closeWhenIdle();
  }

  private List<LongConsumer> instantiate(List<Node> nodes) {
    long stream = device.driver.createStream(false, StreamPriority.NORMAL);
    try {
      // HIP keeps a capture's streams per OS thread, and walks a graph by recursion.
      return LargeStack.call(
          "rocm-loader-graph",
          () -> new NativeGraphs(device.driver, nodes, stream).instantiateInto(executables));
    } finally {
      Carriers.spare(() -> device.driver.destroyStream(stream));
    }
  }

  /** Locked, because a native graph is not thread-safe. */
  private synchronized void enqueue(long stream) {
    for (LongConsumer part : parts) {
      part.accept(stream);
    }
  }

  private static Runnable destroyer(
      Driver driver, List<Long> executables, List<Runnable> releases) {
    return () -> {
      try {
        Carriers.spare(() -> executables.forEach(driver::destroyExecutable));
      } finally {
        releases.forEach(Runnable::run);
      }
    };
  }
}
