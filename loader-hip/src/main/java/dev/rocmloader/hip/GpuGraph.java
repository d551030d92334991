package dev.rocmloader.hip;

import dev.rocmloader.core.NativeHandle;
import dev.rocmloader.hip.internal.graph.Graph;

/**
 * Work recorded by {@link GpuStream#capture}, to be run again and again at little cost to the host.
 * On ROCm 5, whose graphs cannot hold a module's kernels, the work is enqueued piece by piece.
 */
public final class GpuGraph implements AutoCloseable, NativeHandle {
  private final Graph graph;

  GpuGraph(Graph graph) {
    this.graph = graph;
  }

  /**
   * Returns the {@code hipGraphExec_t} or {@code CUgraphExec}. Its buffers and modules must stay
   * open while others run it.
   *
   * @throws IllegalStateException unless the work is exactly one graph of the runtime: if there is
   *     none, or over 1,024 pieces, or on ROCm 5
   */
  @Override
  public long handle() {
    return graph.expose();
  }

  /**
   * Enqueues the work.
   *
   * @throws IllegalStateException if a buffer or module that it uses has been closed
   */
  public void run(GpuStream stream) {
    graph.run(stream.engine);
  }

  /** Destroys the graph, after its runs. Only then is a closed buffer that it used freed. */
  @Override
  public void close() {
    graph.close();
  }
}
