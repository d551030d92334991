package dev.rocmloader.core;

/** Whose runtime the calls go to. A process has one. */
public enum Platform {
  /** HIP, HIPRTC and HSA. */
  AMD,
  /** The CUDA driver and NVRTC. */
  NVIDIA
}
