package dev.rocmloader.hip.internal.nvidia;

import dev.rocmloader.core.internal.CFunction;

/** NVRTC's table, in the order of {@code Rtc.Step}. */
public enum NvrtcFunction implements CFunction {
  nvrtcCreateProgram("i(pppipp)"),
  nvrtcAddNameExpression("i(pp)"),
  nvrtcCompileProgram("i(pip)"),
  nvrtcGetProgramLogSize("i(pp)"),
  nvrtcGetProgramLog("i(pp)"),
  nvrtcGetCUBINSize("i(pp)"),
  nvrtcGetCUBIN("i(pp)"),
  nvrtcGetLoweredName("i(ppp)"),
  nvrtcDestroyProgram("i(p)"),
  nvrtcGetErrorString("p(i)");

  private final String signature;

  NvrtcFunction(String signature) {
    this.signature = signature;
  }

  @Override
  public String signature() {
    return signature;
  }
}
