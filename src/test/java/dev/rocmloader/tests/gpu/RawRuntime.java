package dev.rocmloader.tests.gpu;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.StatusException;
import dev.rocmloader.core.Symbol;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Kernel;

/** The runtime's own functions, bound as a user would bind them. */
interface RawRuntime {
  static RawRuntime get() {
    return OnGpu.onAmd()
        ? Rocm.runtime().open("amdhip64").bind(OfHip.class)
        : Rocm.runtime().open("cuda").bind(OfCuda.class);
  }

  /** The thread's current device, or -1 if it has none. */
  default int currentDevice() {
    int[] device = new int[1];
    try {
      currentDevice(device);
      return device[0];
    } catch (StatusException noContext) {
      return -1;
    }
  }

  void currentDevice(int[] device);

  void createStream(long[] stream, int flags);

  void destroyStream(long stream);

  void synchronize(long stream);

  void priority(GpuStream stream, int[] priority);

  void record(GpuEvent event, long stream);

  void findKernel(long[] kernel, GpuModule module, String name);

  void kernelAttribute(int[] value, int attribute, Kernel kernel);

  void run(GpuGraph graph, long stream);

  void totalMemory(long[] bytes, Device device);

  void fill(GpuBuffer target, int value, long count, GpuStream stream);

  void fillOn(GpuBuffer target, int value, long count, long stream);

  void copy(GpuBuffer target, GpuBuffer source, long bytes, GpuStream stream);

  void beginCapture(long stream, int mode);

  void endCapture(long stream, long[] graph);

  void destroyGraph(long graph);

  @CheckStatus
  interface OfHip extends RawRuntime {
    @Override
    @Symbol("hipGetDevice")
    void currentDevice(int[] device);

    @Override
    @Symbol("hipStreamCreateWithFlags")
    void createStream(long[] stream, int flags);

    @Override
    @Symbol("hipStreamDestroy")
    void destroyStream(long stream);

    @Override
    @Symbol("hipStreamSynchronize")
    void synchronize(long stream);

    @Override
    @Symbol("hipStreamGetPriority")
    void priority(GpuStream stream, int[] priority);

    @Override
    @Symbol("hipEventRecord")
    void record(GpuEvent event, long stream);

    @Override
    @Symbol("hipModuleGetFunction")
    void findKernel(long[] kernel, GpuModule module, String name);

    @Override
    @Symbol("hipFuncGetAttribute")
    void kernelAttribute(int[] value, int attribute, Kernel kernel);

    @Override
    @Symbol("hipGraphLaunch")
    void run(GpuGraph graph, long stream);

    @Override
    @Symbol("hipMemsetD32Async")
    void fill(GpuBuffer target, int value, long count, GpuStream stream);

    @Override
    @Symbol("hipMemsetD32Async")
    void fillOn(GpuBuffer target, int value, long count, long stream);

    @Override
    @Symbol("hipMemcpyDtoDAsync")
    void copy(GpuBuffer target, GpuBuffer source, long bytes, GpuStream stream);

    @Override
    @Symbol("hipStreamBeginCapture")
    void beginCapture(long stream, int mode);

    @Override
    @Symbol("hipStreamEndCapture")
    void endCapture(long stream, long[] graph);

    @Override
    @Symbol("hipGraphDestroy")
    void destroyGraph(long graph);

    @Override
    @Symbol("hipDeviceTotalMem")
    void totalMemory(long[] bytes, Device device);
  }

  @CheckStatus
  interface OfCuda extends RawRuntime {
    @Override
    @Symbol("cuCtxGetDevice")
    void currentDevice(int[] device);

    @Override
    @Symbol("cuStreamCreate")
    void createStream(long[] stream, int flags);

    @Override
    @Symbol("cuStreamDestroy_v2")
    void destroyStream(long stream);

    @Override
    @Symbol("cuStreamSynchronize")
    void synchronize(long stream);

    @Override
    @Symbol("cuStreamGetPriority")
    void priority(GpuStream stream, int[] priority);

    @Override
    @Symbol("cuEventRecord")
    void record(GpuEvent event, long stream);

    @Override
    @Symbol("cuModuleGetFunction")
    void findKernel(long[] kernel, GpuModule module, String name);

    @Override
    @Symbol("cuFuncGetAttribute")
    void kernelAttribute(int[] value, int attribute, Kernel kernel);

    @Override
    @Symbol("cuGraphLaunch")
    void run(GpuGraph graph, long stream);

    @Override
    @Symbol("cuMemsetD32Async")
    void fill(GpuBuffer target, int value, long count, GpuStream stream);

    @Override
    @Symbol("cuMemsetD32Async")
    void fillOn(GpuBuffer target, int value, long count, long stream);

    @Override
    @Symbol("cuMemcpyDtoDAsync_v2")
    void copy(GpuBuffer target, GpuBuffer source, long bytes, GpuStream stream);

    @Override
    @Symbol("cuStreamBeginCapture_v2")
    void beginCapture(long stream, int mode);

    @Override
    @Symbol("cuStreamEndCapture")
    void endCapture(long stream, long[] graph);

    @Override
    @Symbol("cuGraphDestroy")
    void destroyGraph(long graph);

    @Override
    @Symbol("cuDeviceTotalMem_v2")
    void totalMemory(long[] bytes, Device device);
  }
}
