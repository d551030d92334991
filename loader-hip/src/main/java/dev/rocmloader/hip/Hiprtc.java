package dev.rocmloader.hip;

import dev.rocmloader.hip.internal.compile.Input;
import dev.rocmloader.hip.internal.compile.LlvmFacts;
import dev.rocmloader.hip.internal.compile.SourceText;
import dev.rocmloader.target.TargetId;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Compiles HIP source, through HIPRTC or, on NVIDIA, NVRTC. It needs no GPU. The compiler runs in a
 * worker process, so its crashes are exceptions. Results are cached on disk, and a hit loads
 * nothing native.
 */
public final class Hiprtc {
  private Hiprtc() {}

  /**
   * Compiles a source for one target.
   *
   * @throws CompileException with the log, if the source has errors
   * @throws IllegalArgumentException if the installed compiler does not know the target
   */
  public static CompiledCode compile(String source, TargetId target, String... options) {
    return source(source).target(target, options).compile();
  }

  /**
   * Asks ROCm's compiler what IR for a target must say. It needs no GPU, and the answer is cached.
   *
   * @throws IllegalArgumentException for NVIDIA's targets, or one that the compiler does not know
   * @throws dev.rocmloader.core.UnavailableException without ROCm 6.2 or later
   */
  public static Toolchain toolchain(TargetId target) {
    return new Toolchain(LlvmFacts.of(target, null));
  }

  /** Starts a compilation with headers, name expressions or several targets. */
  public static Compilation source(String source) {
    return new Compilation(Input.source("source.hip", SourceText.of(source), null));
  }

  /**
   * Starts a compilation of a file, which may include the files beside it. The compiler gets its
   * bytes in whatever encoding they have, except that UTF-16 with a byte order mark becomes UTF-8.
   *
   * @throws IllegalArgumentException if the file has over 256 MiB, or over a sixteenth of the heap
   */
  public static Compilation file(Path source) throws IOException {
    return new Compilation(
        Input.source(source.toString(), SourceText.read(source), source.resolveSibling("")));
  }

  /**
   * Starts a compilation that links files into one code object for each target. Bitcode, objects
   * and archives are known by their bytes; {@code .ll}, {@code .s} and {@code .ptx} by their names;
   * any other file is HIP source. Host objects built with {@code -fgpu-rdc} give their device code.
   *
   * @throws IllegalArgumentException if a file is too large, or is text with a NUL in it
   */
  public static Compilation files(Path... files) throws IOException {
    return new Compilation().files(files);
  }

  /** As {@link #files}, for what a compiler has in memory, under a name such as {@code k.ll}. */
  public static Compilation input(String name, byte[] content) {
    return new Compilation().input(name, content);
  }
}
