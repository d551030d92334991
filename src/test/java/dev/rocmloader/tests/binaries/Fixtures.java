package dev.rocmloader.tests.binaries;

import dev.rocmloader.tests.harness.Needs;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;

/** Our own kernels in every format, each compiled once per run. */
final class Fixtures {
  static final List<String> TARGETS = List.of("gfx1100", "gfx90a:xnack+", "gfx90a:xnack-");
  static final List<String> KERNELS = List.of("mixed", "hungry", "nothing");

  static final String PRELUDE =
      """
      #define __global__ __attribute__((global))
      #define __shared__ __attribute__((shared))
      struct dim3 { unsigned x, y, z; };
      extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);
      """;

  private static final String SOURCE =
      PRELUDE
          + """
      struct Pair { char c; double d; };
      extern "C" __global__ void mixed(char a, Pair p, float *out) {
        __shared__ float tile[33];
        tile[__builtin_amdgcn_workitem_id_x()] = a;
        __builtin_amdgcn_s_barrier();
        out[__builtin_amdgcn_workgroup_size_x()] = tile[a] + p.d;
      }
      extern "C" __global__ __attribute__((amdgpu_flat_work_group_size(1, 128), amdgpu_num_vgpr(24)))
      void hungry(volatile float *data) {
        float held[64];
        _Pragma("unroll") for (int i = 0; i < 64; i++) held[i] = data[i];
        _Pragma("unroll") for (int i = 0; i < 64; i++) data[i] = held[63 - i];
      }
      extern "C" __global__ void nothing() {}
      """;

  private static final String ALL = "--offload-arch=" + String.join(",", TARGETS);
  private static final Map<String, Path> PATHS = new ConcurrentHashMap<>();

  private Fixtures() {}

  private static Path once(String name, Consumer<Path> make) {
    Path path = PATHS.computeIfAbsent(name, key -> Llvm.FOLDER.resolve(key.replace(':', '_')));
    synchronized (path) {
      if (!Files.exists(path)) {
        make.accept(path);
      }
    }
    return path;
  }

  private static Path hip(String name, int llvm, String options) {
    return once(name, out -> compile(llvm, SOURCE, options, out));
  }

  static void compile(int llvm, String source, String options, Path out) {
    Needs.program("ld.lld-22");
    // Any lld links a code object, so the older clang borrows the newer one's.
    String linker = llvm == 22 ? "" : " -B" + once("lld", Fixtures::linkLld);
    Llvm.run(
        "clang-" + llvm + " -x hip -nogpuinc -nogpulib -O2 -fuse-cuid=none -fPIC " + options,
        Stream.of(linker.strip(), Llvm.write("k.hip", source), "-o", out)
            .filter(w -> !w.equals(""))
            .toArray());
  }

  private static void linkLld(Path folder) {
    try {
      Files.createSymbolicLink(
          Files.createDirectory(folder).resolve("lld"), Path.of(Needs.program("lld-22")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path codeObject(String target, int version) {
    return codeObject(22, target, version);
  }

  static Path codeObject(int llvm, String target, int version) {
    return hip(
        target + "-" + llvm + "-v" + version + ".co",
        llvm,
        "--cuda-device-only --no-gpu-bundle-output --offload-arch="
            + target
            + " -mcode-object-version="
            + version);
  }

  static Path withoutNote(Path codeObject) {
    return once(
        "bare-" + codeObject.getFileName(),
        out -> Llvm.run("llvm-objcopy-22 --remove-section .note", codeObject, out));
  }

  static Path bundle() {
    return hip("plain.hipfb", 22, "--cuda-device-only " + ALL);
  }

  /** The images of {@link #bundle}, as clang's bundler takes them out. */
  static Path unbundled(String target) {
    return once("unbundled-" + target, out -> unbundle(22, bundle(), target, out));
  }

  static void unbundle(int llvm, Path bundle, String target, Path out) {
    Llvm.run(
        "clang-offload-bundler-"
            + llvm
            + " --unbundle --type=o --targets=hipv4-amdgcn-amd-amdhsa--"
            + target,
        "--input=" + bundle,
        "--output=" + out);
  }

  /** The same images, compressed by LLVM 22 (version 3) or 19 (version 2). */
  static Path compressed(int llvm) {
    return once(
        "compressed-" + llvm + ".hsaco",
        out -> {
          List<String> words = new ArrayList<>(List.of("--output=" + out, "--input=/dev/null"));
          TARGETS.forEach(target -> words.add("--input=" + unbundled(target)));
          Llvm.run(
              "clang-offload-bundler-"
                  + llvm
                  + " --type=o --compress --bundle-align=4096"
                  + " --targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--"
                  + String.join(",hipv4-amdgcn-amd-amdhsa--", TARGETS),
              words.toArray());
        });
  }

  /** Version 1, which no LLVM here still writes: version 2 without its total size. */
  static Path compressedVersion1(boolean zlib) {
    return once(
        "compressed-v1-" + zlib,
        out -> {
          byte[] v2 = Llvm.read(compressed(19));
          try (OutputStream file = Files.newOutputStream(out)) {
            file.write(new byte[] {'C', 'C', 'O', 'B', 1, 0, (byte) (zlib ? 0 : 1), 0});
            if (zlib) {
              byte[] plain = Llvm.read(bundle());
              file.write(
                  ByteBuffer.allocate(4)
                      .order(ByteOrder.LITTLE_ENDIAN)
                      .putInt(plain.length)
                      .array());
              file.write(MessageDigest.getInstance("MD5").digest(plain), 0, 8);
              try (OutputStream deflating = new DeflaterOutputStream(file)) {
                deflating.write(plain);
              }
            } else {
              file.write(v2, 12, v2.length - 12);
            }
          } catch (IOException | NoSuchAlgorithmException e) {
            throw new AssertionError(e);
          }
        });
  }

  static Path offloadBinary(int llvm) {
    return once(
        "offload-" + llvm + ".bin",
        out -> {
          List<Object> words = new ArrayList<>(List.of("-o", out));
          for (String target : TARGETS) {
            words.add(
                "--image=file="
                    + unbundled(target)
                    + ",triple=amdgcn-amd-amdhsa,kind=hip,arch="
                    + target);
          }
          Llvm.run(
              llvm == 22 ? "llvm-offload-binary-22" : "clang-offload-packager-19", words.toArray());
        });
  }

  static Path object() {
    return hip(
        "an-object-with-a-long-name.o", 22, "-c --no-offload-new-driver --offload-compress " + ALL);
  }

  /** Bitcode, in .llvm.offloading or in the old driver's section for each entry. */
  static Path relocatableDeviceCode(boolean newDriver) {
    return newDriver
        ? hip("new.o", 22, "-c -fgpu-rdc --offload-new-driver --offload-arch=gfx942")
        : hip("old.o", 22, "-c -fgpu-rdc --no-offload-new-driver --offload-arch=gfx942");
  }

  /** {@link #object}, whose bundle is compressed, and then a plain bundle with one more kernel. */
  static Path linked(boolean shared) {
    Path second =
        once(
            "second.o",
            out ->
                compile(
                    22,
                    PRELUDE + "extern \"C\" __global__ void second() {}",
                    "-c -fuse-cuid=hash --offload-arch=gfx1030",
                    out));
    return once(
        shared ? "libk.so" : "program",
        out ->
            Llvm.run(
                "ld.lld-22 --unresolved-symbols=ignore-all " + (shared ? "-shared" : "-e 0"),
                object(),
                second,
                "-o",
                out));
  }

  static Path archive(String format) {
    return once(
        format + ".a",
        out ->
            Llvm.run(
                "llvm-ar-22 rc --format=" + format,
                out,
                object(),
                Llvm.write("notes.txt", "odd"),
                relocatableDeviceCode(true),
                codeObject("gfx1100", 5)));
  }

  /** One of each kind. */
  static List<Path> samples() {
    return List.of(
        codeObject("gfx1100", 5),
        withoutNote(codeObject("gfx90a:xnack+", 4)),
        hip(
            "described.hsaco",
            22,
            "-g --cuda-device-only --no-gpu-bundle-output --offload-arch=gfx942"),
        bundle(),
        compressed(22),
        compressed(19),
        compressedVersion1(true),
        compressedVersion1(false),
        offloadBinary(22),
        object(),
        relocatableDeviceCode(false),
        linked(true),
        archive("gnu"),
        archive("bsd"));
  }
}
