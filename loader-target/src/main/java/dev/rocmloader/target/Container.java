package dev.rocmloader.target;

/** What directly holds an image. */
public enum Container {
  /** Nothing: the image is a file, or a member of an archive. */
  NONE,
  /** A clang offload bundle, or the sections that stand for one in a relocatable object. */
  BUNDLE,
  /** A compressed offload bundle. */
  COMPRESSED_BUNDLE,
  /** LLVM's OffloadBinary, which the new offload driver writes. */
  OFFLOAD_BINARY
}
