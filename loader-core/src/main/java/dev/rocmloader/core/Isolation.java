package dev.rocmloader.core;

/** How far the runtime is kept apart from the rest of the process. */
public enum Isolation {
  /** In a link-map namespace of our own, with every safeguard. */
  NAMESPACE,
  /** Among the host's libraries, sharing its C++ library, LLVM and signal handlers. */
  LOCAL,
  /** In a namespace that other native code created. Calls are guarded, but there is no anchor. */
  ADOPTED
}
