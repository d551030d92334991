package dev.rocmloader.hip.internal.amd.compiler;

import static dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi.AMD_COMGR_DATA_KIND_BC;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi.AMD_COMGR_DATA_KIND_EXECUTABLE;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi.AMD_COMGR_DATA_KIND_RELOCATABLE;
import static dev.rocmloader.hip.internal.amd.compiler.ComgrActionApi.AMD_COMGR_DATA_KIND_SOURCE;

/** The steps that we ask of comgr, by the header's names. comgr 3 gave them new numbers. */
public enum ComgrAction {
  COMPILE_SOURCE_TO_BC(2, 2, AMD_COMGR_DATA_KIND_SOURCE, AMD_COMGR_DATA_KIND_BC),
  COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC(15, 12, AMD_COMGR_DATA_KIND_SOURCE, AMD_COMGR_DATA_KIND_BC),
  /** comgr 3 has dropped it. */
  ADD_DEVICE_LIBRARIES(3, -1, AMD_COMGR_DATA_KIND_BC, AMD_COMGR_DATA_KIND_BC),
  LINK_BC_TO_BC(4, 3, AMD_COMGR_DATA_KIND_BC, AMD_COMGR_DATA_KIND_BC),
  CODEGEN_BC_TO_RELOCATABLE(6, 4, AMD_COMGR_DATA_KIND_BC, AMD_COMGR_DATA_KIND_RELOCATABLE),
  CODEGEN_BC_TO_ASSEMBLY(7, 5, AMD_COMGR_DATA_KIND_BC, AMD_COMGR_DATA_KIND_SOURCE),
  ASSEMBLE_SOURCE_TO_RELOCATABLE(
      10, 8, AMD_COMGR_DATA_KIND_SOURCE, AMD_COMGR_DATA_KIND_RELOCATABLE),
  LINK_RELOCATABLE_TO_EXECUTABLE(
      9, 7, AMD_COMGR_DATA_KIND_RELOCATABLE, AMD_COMGR_DATA_KIND_EXECUTABLE);

  final int takes;
  final int gives;

  private final int before;
  private final int renumbered;

  ComgrAction(int before, int renumbered, int takes, int gives) {
    this.before = before;
    this.renumbered = renumbered;
    this.takes = takes;
    this.gives = gives;
  }

  public int number(boolean old) {
    return old ? before : renumbered;
  }

  /** {@code AMD_COMGR_LANGUAGE_HIP}. */
  public static int hipLanguage(boolean old) {
    return old ? 4 : 3;
  }

  /** {@code AMD_COMGR_LANGUAGE_LLVM_IR}. */
  public static int irLanguage(boolean old) {
    return old ? 5 : 4;
  }
}
