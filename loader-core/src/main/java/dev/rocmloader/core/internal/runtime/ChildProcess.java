package dev.rocmloader.core.internal.runtime;

import dev.rocmloader.core.UnavailableException;
import dev.rocmloader.core.internal.ffi.CStrings;
import dev.rocmloader.core.internal.ffi.CType;
import dev.rocmloader.core.internal.ffi.Cell;
import dev.rocmloader.core.internal.ffi.CurrentDevice;
import dev.rocmloader.core.internal.ffi.NativeProcess;
import dev.rocmloader.core.internal.host.Host;
import dev.rocmloader.core.internal.host.Threads;
import dev.rocmloader.core.internal.shim.LibcApi;
import dev.rocmloader.core.internal.shim.StoredImages;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The probe program, and the pipes through which it makes C calls. probe.c has the protocol. */
final class ChildProcess implements NativeProcess {
  private static final String PROGRAM = "rocm-loader-probe";

  /** A child counts as one, and has a few. The JDK takes one to wait for it, and we take two. */
  private static final int SPARE_THREADS = 6;

  private static final List<String> GREETING = List.of("dlopen", "dlsym", "dlerror");

  final StoredImages images = new StoredImages(true);
  private final long[] loader = new long[GREETING.size()];
  private final Process child;
  private final Thread drain;
  private final ChildOutput output = new ChildOutput();
  private volatile boolean ended;
  private @Nullable LibcApi libc;

  ChildProcess(List<String> arguments, Map<String, String> variables) {
    Threads.checkSpare(SPARE_THREADS);
    try {
      List<String> command =
          new ArrayList<>(List.of(images.store(PROGRAM, Host.nativeImage(PROGRAM))));
      command.addAll(arguments);
      ProcessBuilder builder = new ProcessBuilder(command);
      builder.environment().putAll(variables);
      child = builder.start();
    } catch (IOException e) {
      removeFiles();
      throw new UnavailableException(
          "The probe did not start: " + e.getMessage(), new ChildRuntime.NotStarted(e));
    } catch (UnavailableException e) {
      throw new UnavailableException(
          String.valueOf(e.getMessage()), new ChildRuntime.NotStarted(e));
    }
    drain = daemon(() -> output.drain(child.getErrorStream()));
  }

  /** Waits until the program is ready for calls. */
  void greet() {
    try {
      for (int i = 0; i < loader.length; i++) {
        loader[i] = readWord();
      }
    } catch (IOException e) {
      UnavailableException death = died(e);
      throw new UnavailableException(
          "The probe did not start: it " + ending() + ". " + output.tail(),
          new ChildRuntime.NotStarted(death));
    }
  }

  boolean isAlive() {
    return !ended && child.isAlive();
  }

  /** So that a failure does not show what was printed for earlier work. */
  void forgetOutput() {
    output.forget();
  }

  /** All that it has printed since then. */
  String printed() {
    call(function("fflush"), 0L);
    call(function("write"), 2, ChildOutput.mark(), (long) ChildOutput.mark().length);
    return output.untilMark();
  }

  void kill() {
    child.destroyForcibly();
    removeFiles();
  }

  /** Waits a moment at most, as a process that is stuck in the kernel survives being killed. */
  void awaitEnd() {
    boolean interrupted = Thread.interrupted();
    try {
      drain.join(1000);
      child.waitFor(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public long invoke(
      @Nullable CurrentDevice device, long function, CType returned, Object[] arguments) {
    if (device != null) {
      throw new IllegalArgumentException("Only this JVM's devices can be made current.");
    }
    List<byte[]> buffers = new ArrayList<>();
    // Whole or not at all: an argument that is refused must not leave half a request in the pipe.
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      out.write(words(function, arguments.length));
      out.write(CType.kinds(returned, arguments), 0, arguments.length + 1);
      for (Object argument : arguments) {
        if (argument instanceof Number number) {
          out.write(words(0, CType.bits(number)));
        } else {
          byte[] bytes = Cell.bytesOf(argument);
          buffers.add(bytes);
          out.write(bytes.length == 0 ? words(0, 0) : words(bytes.length));
          out.write(bytes);
        }
      }
      out.writeTo(child.getOutputStream());
      child.getOutputStream().flush();
      long result = readWord();
      for (byte[] bytes : buffers) {
        read(bytes);
      }
      return result;
    } catch (IOException e) {
      throw died(e);
    }
  }

  @Override
  public String text(long address) {
    byte[] bytes = new byte[(int) libc().strlen(address)];
    libc().memcpy(bytes, address, bytes.length);
    return CStrings.text(bytes);
  }

  @Override
  public StringArray stringArray(List<byte[]> texts) {
    long[] copies = texts.stream().mapToLong(this::copy).toArray();
    long array = copy(words(copies));
    return new StringArray(
        array,
        () -> {
          Arrays.stream(copies).forEach(libc()::free);
          libc().free(array);
        });
  }

  private long copy(byte[] bytes) {
    return libc().memcpy(libc().malloc(bytes.length + 1L), bytes, bytes.length);
  }

  private LibcApi libc() {
    if (libc == null) {
      libc = LibcApi.BINDER.bind(this).functions();
    }
    return libc;
  }

  @Override
  public long function(String name) {
    int index = GREETING.indexOf(name);
    return index >= 0 ? loader[index] : call(function("dlsym"), 0, name);
  }

  private void removeFiles() {
    ended = true;
    images.close();
  }

  private UnavailableException died(IOException cause) {
    awaitEnd();
    removeFiles();
    return failure(ending(), cause);
  }

  private String ending() {
    if (child.isAlive()) {
      return "stopped answering";
    }
    int status = child.exitValue();
    return status > 128 ? "crashed with signal " + (status - 128) : "exited with status " + status;
  }

  UnavailableException failure(String what, Exception cause) {
    String said = output.tail();
    return new UnavailableException(
        "The GPU runtime %s in a child process. Check the driver (dmesg) and the installation.%s"
            .formatted(what, said.isEmpty() ? "" : " It printed:\n" + said),
        new ChildRuntime.Ended(what, said, cause));
  }

  private long readWord() throws IOException {
    Cell word = new Cell();
    read(word.array());
    return word.asLong();
  }

  private void read(byte[] bytes) throws IOException {
    if (child.getInputStream().readNBytes(bytes, 0, bytes.length) < bytes.length) {
      throw new EOFException();
    }
  }

  private static byte[] words(long... values) {
    byte[] bytes = new byte[values.length * Long.BYTES];
    ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer().put(values);
    return bytes;
  }

  static Thread daemon(Runnable work) {
    return Threads.start(PROGRAM, work);
  }
}
