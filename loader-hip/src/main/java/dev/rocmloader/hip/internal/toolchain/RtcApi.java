package dev.rocmloader.hip.internal.toolchain;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.internal.binding.Binder;
import dev.rocmloader.core.internal.binding.MayBeMissing;
import dev.rocmloader.core.internal.binding.Pointer;
import java.lang.invoke.MethodHandles;

/**
 * HIPRTC's C functions, which NVRTC has under other names. {@link Binder} explains the
 * declarations.
 */
@CheckStatus
public interface RtcApi {
  Binder<RtcApi> BINDER = Binder.of(MethodHandles.lookup(), RtcApi.class);

  String hiprtcGetErrorString(int status);

  @CheckStatus
  @Pointer
  long hiprtcCreateProgram(
      byte[] source, String name, int headerCount, byte[][] headers, String[] headerNames);

  void hiprtcAddNameExpression(@Pointer long program, String expression);

  int hiprtcCompileProgram(@Pointer long program, int optionCount, String[] options);

  void hiprtcGetProgramLogSize(@Pointer long program, long[] size);

  void hiprtcGetProgramLog(@Pointer long program, byte[] log);

  void hiprtcGetCodeSize(@Pointer long program, long[] size);

  void hiprtcGetCode(@Pointer long program, byte[] code);

  @MayBeMissing
  void hiprtcGetBitcodeSize(@Pointer long program, long[] size);

  @MayBeMissing
  void hiprtcGetBitcode(@Pointer long program, byte[] code);

  void hiprtcGetLoweredName(@Pointer long program, String expression, long[] name);

  int hiprtcDestroyProgram(long[] program);
}
