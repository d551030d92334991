package dev.rocmloader.core.internal.discovery;

/**
 * Everything that we do differently for some versions of ROCm, each with the first version known to
 * be free of it. The version is HIP's, unless the name starts with another library's.
 */
public enum RocmQuirk {
  /** A graph cannot hold a module's kernels, so captured work is replayed piece by piece. */
  GRAPHS_LACK_MODULE_KERNELS(6, 0),

  /**
   * A graph with branches has streams of its own. Running it crashes if too many of them share the
   * caller's queue, and so can their late destruction. So its pieces run one after the other.
   */
  BRANCHES_OF_GRAPHS_CRASH(7, 2),

  /**
   * A stream that is destroyed during a wait for the device goes away only as that wait ends, when
   * a call on the default stream may be looking at it.
   */
  DEVICE_WAITS_DESTROY_STREAMS(new Version(6, 0), new Version(7, 2)),

  /**
   * A call on the default stream puts markers on the others. The thread of the callbacks then
   * writes to such a stream when its marker ends, even if it has been destroyed since.
   */
  MARKERS_OUTLIVE_STREAMS(new Version(6, 0), new Version(7, 2)),

  /** The thread of the callbacks frees a stream, and can fall behind until memory runs out. */
  STREAMS_ARE_FREED_LATER(new Version(7, 2), Version.NEVER),

  /** The loader refuses code objects from version 5 on, and gives no reason. */
  NO_CODE_OBJECT_5(5, 3),

  /** The same, from version 6 on. */
  NO_CODE_OBJECT_6(6, 2),

  /** The same for code of a generic target, which HIPRTC can make one release earlier. */
  NO_GENERIC_CODE(6, 4),

  /** Code objects have no version or word of metadata that this library does not know. */
  NO_NEWER_CODE_OBJECTS(7, 3),

  /** The size of a kernel's arguments is kept in 16 bits, so a larger block arrives cut off. */
  ARGUMENT_SIZE_IN_16_BITS(6, 4),

  /** Their alignment is kept in 8 bits, so a launch with a larger one crashes. */
  ARGUMENT_ALIGNMENT_IN_8_BITS(6, 3),

  /** A fill never ends if its range lies strictly inside an 8-byte word, so that one is copied. */
  ENDLESS_SHORT_FILL(6, 0),

  /** A fill of the host's memory waits for its stream, so it is made on the device and copied. */
  HOST_FILLS_WAIT(7, 0),
  /** A kernel's fault aborts the process, unless we take the report in HIP's place. */
  FAULTS_ABORT(7, 0),
  /** HIP does not say whether a GPU has PCIe atomics, and launches kernels that need them. */
  ATOMICS_ARE_NOT_CHECKED(6, 0),
  /** Every PCI function is reported as 0, so partitions of one board look alike. */
  PCI_FUNCTION_ALWAYS_ZERO(6, 3),

  /** HIPRTC declares parts of namespace std, with which the C++ library's headers clash. */
  HIPRTC_DECLARES_STD(7, 0),

  /** As conda-forge builds it, HIPRTC ends the process over any source, so it runs in a child. */
  CONDA_COMPILER_EXITS(new Version(6, 0), new Version(6, 2)),

  /** HIPRTC then finds a name expression only if it is spelt as the demangler would spell it. */
  COMGR_LACKS_NAME_EXPRESSIONS(2, 6),

  /** It takes no LLVM IR as a source, so it cannot give bitcode the device libraries. */
  COMGR_CANNOT_COMPILE_IR(2, 8),

  /** comgr 3 dropped some actions and a language, and numbered the rest anew. */
  COMGR_HAS_OLD_NUMBERS(3, 0),

  /** comgr 3 keeps a cache, and ends the process if that disk is full. */
  COMGR_EXITS_ON_FULL_CACHE(new Version(3, 0), Version.NEVER),

  /** Two compiles at once abort the process. comgr 2.8 came with ROCm 6.3. */
  COMGR_ABORTS_WHEN_SHARED(2, 8);

  @SuppressWarnings("ImmutableEnumChecker") // A Version holds only two ints.
  private final Version first;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Version fixed;

  RocmQuirk(int major, int minor) {
    this(Version.UNKNOWN, new Version(major, minor));
  }

  /** For one that older versions do not have. */
  RocmQuirk(Version first, Version fixed) {
    this.first = first;
    this.fixed = fixed;
  }

  public boolean affects(Version version) {
    return version.atLeast(first) && !version.atLeast(fixed);
  }
}
