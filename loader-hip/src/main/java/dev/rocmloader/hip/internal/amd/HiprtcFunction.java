package dev.rocmloader.hip.internal.amd;

import dev.rocmloader.core.internal.CFunction;

/** HIPRTC's table, in the order of {@code Rtc.Step}. */
public enum HiprtcFunction implements CFunction {
  hiprtcCreateProgram("i(pppipp)"),
  hiprtcAddNameExpression("i(pp)"),
  hiprtcCompileProgram("i(pip)"),
  hiprtcGetProgramLogSize("i(pp)"),
  hiprtcGetProgramLog("i(pp)"),
  hiprtcGetCodeSize("i(pp)"),
  hiprtcGetCode("i(pp)"),
  hiprtcGetLoweredName("i(ppp)"),
  hiprtcDestroyProgram("i(p)"),
  hiprtcGetErrorString("p(i)");

  private final String signature;

  HiprtcFunction(String signature) {
    this.signature = signature;
  }

  @Override
  public String signature() {
    return signature;
  }
}
