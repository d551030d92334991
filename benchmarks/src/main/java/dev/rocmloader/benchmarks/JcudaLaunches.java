package dev.rocmloader.benchmarks;

import static dev.rocmloader.benchmarks.Work.BATCH;
import static dev.rocmloader.benchmarks.Work.N;

import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
@OperationsPerInvocation(BATCH)
public class JcudaLaunches {
  private final CUfunction saxpy = new CUfunction();
  private final CUstream stream = new CUstream();
  private final CUdeviceptr x = new CUdeviceptr();
  private final CUdeviceptr y = new CUdeviceptr();
  private Pointer reused;

  @Setup
  public void prepare() {
    JCudaDriver.setExceptionsEnabled(true);
    JCudaDriver.cuInit(0);
    CUdevice device = new CUdevice();
    JCudaDriver.cuDeviceGet(device, 0);
    CUcontext context = new CUcontext();
    JCudaDriver.cuDevicePrimaryCtxRetain(context, device);
    JCudaDriver.cuCtxSetCurrent(context);
    CUmodule module = new CUmodule();
    JCudaDriver.cuModuleLoad(module, Work.code().toString());
    JCudaDriver.cuModuleGetFunction(saxpy, module, "saxpy");
    JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
    JCudaDriver.cuMemAlloc(x, N * Float.BYTES);
    JCudaDriver.cuMemAlloc(y, N * Float.BYTES);
    reused = parameters();
  }

  @Benchmark
  public void built() {
    for (int i = 0; i < BATCH; i++) {
      JCudaDriver.cuLaunchKernel(saxpy, 1, 1, 1, N, 1, 1, 0, stream, parameters(), null);
    }
    JCudaDriver.cuStreamSynchronize(stream);
  }

  @Benchmark
  public void reused() {
    for (int i = 0; i < BATCH; i++) {
      JCudaDriver.cuLaunchKernel(saxpy, 1, 1, 1, N, 1, 1, 0, stream, reused, null);
    }
    JCudaDriver.cuStreamSynchronize(stream);
  }

  private Pointer parameters() {
    return Pointer.to(
        Pointer.to(new int[] {N}), Pointer.to(new float[] {2}), Pointer.to(x), Pointer.to(y));
  }
}
