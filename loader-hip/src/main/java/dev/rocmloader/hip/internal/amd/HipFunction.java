package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.hip.internal.Op;
import dev.rocmloader.hip.internal.Operations;
import org.jspecify.annotations.Nullable;

/** HIP's table. */
public enum HipFunction implements Operations.Row {
  hipGetErrorName("p(i)"),
  hipRuntimeGetVersion("i(p)"),
  hipGetDeviceCount("i(p)"),
  hipGetDeviceProperties("i(pi)?"),
  hipGetDevicePropertiesR0600("i(pi)?"),
  hipDeviceGetAttribute("i(pii)"),
  hipDeviceTotalMem("i(pi)"),
  hipDeviceGetPCIBusId("i(pii)"),
  hipDeviceGetUuid("i(pi)?"),
  hipGetDevice("i(p)", Op.GET_CURRENT),
  hipSetDevice("i(i)", Op.SET_CURRENT),
  hipDeviceSynchronize("i()", Op.SYNCHRONIZE),
  hipMemGetInfo("i(pp)", Op.MEMORY_INFO),
  hipMalloc("i(pl)", Op.ALLOCATE),
  hipFree("i(p)", Op.FREE),
  hipMallocAsync("i(plp)?", Op.ALLOCATE_ORDERED),
  hipFreeAsync("i(pp)?", Op.FREE_ORDERED),
  hipHostMalloc("i(pli)", Op.ALLOCATE_PINNED),
  hipHostFree("i(p)", Op.FREE_PINNED),
  hipMallocManaged("i(pli)", Op.ALLOCATE_MANAGED),
  hipHostRegister("i(pli)", Op.REGISTER),
  hipHostUnregister("i(p)", Op.UNREGISTER),
  hipHostGetDevicePointer("i(ppi)", Op.DEVICE_ADDRESS),
  hipMemGetAddressRange("i(ppp)", Op.ADDRESS_RANGE),
  hipPointerGetAttribute("i(pip)", Op.POINTER_ATTRIBUTE),
  hipMemcpyAsync("i(pplip)", Op.COPY),
  hipMemsetD8Async("i(pblp)", Op.FILL_8),
  hipMemsetD16Async("i(pslp)", Op.FILL_16),
  hipMemsetD32Async("i(pilp)", Op.FILL_32),
  hipStreamCreateWithFlags("i(pi)", Op.STREAM_CREATE),
  hipStreamDestroy("i(p)", Op.STREAM_DESTROY),
  hipStreamSynchronize("i(p)", Op.STREAM_SYNCHRONIZE),
  hipStreamQuery("i(p)", Op.STREAM_QUERY),
  hipStreamWaitEvent("i(ppi)", Op.STREAM_WAIT),
  hipStreamAddCallback("i(pppi)", Op.STREAM_CALLBACK),
  hipEventCreateWithFlags("i(pi)", Op.EVENT_CREATE),
  hipEventDestroy("i(p)", Op.EVENT_DESTROY),
  hipEventRecord("i(pp)", Op.EVENT_RECORD),
  hipEventSynchronize("i(p)", Op.EVENT_SYNCHRONIZE),
  hipEventQuery("i(p)", Op.EVENT_QUERY),
  hipEventElapsedTime("i(ppp)", Op.EVENT_ELAPSED),
  hipModuleLoadData("i(pp)", Op.MODULE_LOAD),
  hipModuleUnload("i(p)", Op.MODULE_UNLOAD),
  hipModuleGetFunction("i(ppp)", Op.MODULE_FUNCTION),
  hipModuleGetGlobal("i(pppp)", Op.MODULE_GLOBAL),
  hipModuleOccupancyMaxActiveBlocksPerMultiprocessor("i(ppil)", Op.OCCUPANCY),
  hipModuleLaunchKernel("i(piiiiiiippp)", Op.LAUNCH),
  hipStreamBeginCapture("i(pi)?", Op.CAPTURE_BEGIN),
  hipStreamEndCapture("i(pp)?", Op.CAPTURE_END),
  hipGraphInstantiateWithFlags("i(ppl)?", Op.GRAPH_INSTANTIATE),
  hipGraphDestroy("i(p)?", Op.GRAPH_DESTROY),
  hipGraphLaunch("i(pp)?", Op.GRAPH_LAUNCH),
  hipGraphExecDestroy("i(p)?", Op.GRAPH_RELEASE);

  private final String signature;
  private final @Nullable Op op;

  HipFunction(String signature) {
    this(signature, null);
  }

  HipFunction(String signature, @Nullable Op op) {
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
