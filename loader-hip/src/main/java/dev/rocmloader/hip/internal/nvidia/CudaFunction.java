package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.hip.internal.Op;
import dev.rocmloader.hip.internal.Operations;
import org.jspecify.annotations.Nullable;

/** The CUDA driver's table. */
public enum CudaFunction implements Operations.Row {
  cuInit("i(i)"),
  cuGetErrorName("i(ip)"),
  cuGetErrorString("i(ip)"),
  cuDeviceGetCount("i(p)"),
  cuDeviceGet("i(pi)"),
  cuDeviceGetName("i(pii)"),
  cuDeviceGetAttribute("i(pii)"),
  cuDeviceTotalMem_v2("i(pi)"),
  cuDeviceGetPCIBusId("i(pii)"),
  cuDeviceGetUuid_v2("i(pi)"),
  cuDevicePrimaryCtxRetain("i(pi)"),
  cuFuncGetAttribute("i(pip)"),
  cuFuncSetAttribute("i(pii)"),
  cuFuncGetParamInfo("i(plpp)?"),
  cuFuncGetName("i(pp)?"),
  cuModuleGetFunctionCount("i(pp)?"),
  cuModuleEnumerateFunctions("i(pip)?"),
  cuCtxGetCurrent("i(p)", Op.GET_CURRENT),
  cuCtxSetCurrent("i(p)", Op.SET_CURRENT),
  cuCtxSynchronize("i()", Op.SYNCHRONIZE),
  cuMemGetInfo_v2("i(pp)", Op.MEMORY_INFO),
  cuMemAlloc_v2("i(pl)", Op.ALLOCATE),
  cuMemFree_v2("i(l)", Op.FREE),
  cuMemAllocAsync("i(plp)?", Op.ALLOCATE_ORDERED),
  cuMemFreeAsync("i(lp)?", Op.FREE_ORDERED),
  cuMemHostAlloc("i(pli)", Op.ALLOCATE_PINNED),
  cuMemFreeHost("i(p)", Op.FREE_PINNED),
  cuMemAllocManaged("i(pli)", Op.ALLOCATE_MANAGED),
  cuMemHostRegister_v2("i(pli)", Op.REGISTER),
  cuMemHostUnregister("i(p)", Op.UNREGISTER),
  cuMemHostGetDevicePointer_v2("i(ppi)", Op.DEVICE_ADDRESS),
  cuMemGetAddressRange_v2("i(ppl)", Op.ADDRESS_RANGE),
  cuPointerGetAttribute("i(pil)", Op.POINTER_ATTRIBUTE),
  cuMemcpyAsync("i(lllp)", Op.COPY),
  cuMemsetD8Async("i(lblp)", Op.FILL_8),
  cuMemsetD16Async("i(lslp)", Op.FILL_16),
  cuMemsetD32Async("i(lilp)", Op.FILL_32),
  cuStreamCreate("i(pi)", Op.STREAM_CREATE),
  cuStreamDestroy_v2("i(p)", Op.STREAM_DESTROY),
  cuStreamSynchronize("i(p)", Op.STREAM_SYNCHRONIZE),
  cuStreamQuery("i(p)", Op.STREAM_QUERY),
  cuStreamWaitEvent("i(ppi)", Op.STREAM_WAIT),
  cuStreamAddCallback("i(pppi)", Op.STREAM_CALLBACK),
  cuEventCreate("i(pi)", Op.EVENT_CREATE),
  cuEventDestroy_v2("i(p)", Op.EVENT_DESTROY),
  cuEventRecord("i(pp)", Op.EVENT_RECORD),
  cuEventSynchronize("i(p)", Op.EVENT_SYNCHRONIZE),
  cuEventQuery("i(p)", Op.EVENT_QUERY),
  cuEventElapsedTime("i(ppp)", Op.EVENT_ELAPSED),
  cuModuleLoadData("i(pp)", Op.MODULE_LOAD),
  cuModuleUnload("i(p)", Op.MODULE_UNLOAD),
  cuModuleGetFunction("i(ppp)", Op.MODULE_FUNCTION),
  cuModuleGetGlobal_v2("i(pppp)", Op.MODULE_GLOBAL),
  cuOccupancyMaxActiveBlocksPerMultiprocessor("i(ppil)", Op.OCCUPANCY),
  cuLaunchKernel("i(piiiiiiippp)", Op.LAUNCH),
  cuStreamBeginCapture_v2("i(pi)", Op.CAPTURE_BEGIN),
  cuStreamEndCapture("i(pp)", Op.CAPTURE_END),
  cuGraphInstantiateWithFlags("i(ppl)", Op.GRAPH_INSTANTIATE),
  cuGraphDestroy("i(p)", Op.GRAPH_DESTROY),
  cuGraphLaunch("i(pp)", Op.GRAPH_LAUNCH),
  cuGraphExecDestroy("i(p)", Op.GRAPH_RELEASE);

  private final String signature;
  private final @Nullable Op op;

  CudaFunction(String signature) {
    this(signature, null);
  }

  CudaFunction(String signature, @Nullable Op op) {
    this.signature = signature;
    this.op = op;
  }

  @Override
  public String signature() {
    return signature;
  }

  @Override
  public @Nullable Op op() {
    return op;
  }
}
