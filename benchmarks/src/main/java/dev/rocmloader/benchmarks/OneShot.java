package dev.rocmloader.benchmarks;

import com.sun.management.ThreadMXBean;
import dev.rocmloader.hip.Arch;
import dev.rocmloader.hip.Hip;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.concurrent.atomic.AtomicBoolean;

/** What JMH cannot measure, each in a JVM of its own. Prints one number. */
public final class OneShot {
  private OneShot() {}

  public static void main(String[] arguments) throws Throwable {
    long start = System.nanoTime();
    switch (arguments[0]) {
      case "processor" -> Arch.processor("native");
      case "resolve" -> Arch.resolve("native");
      case "devices" -> Hip.devices();
      case "linker" -> firstDowncall();
      default -> {
        System.out.println(
            arguments[0].equals("allocation")
                ? allocation()
                : longestCollection(arguments[0].equals("gc-copying")));
        return;
      }
    }
    System.out.println(System.nanoTime() - start);
  }

  /** What the JDK alone takes to make any one native call. */
  private static void firstDowncall() throws Throwable {
    Linker linker = Linker.nativeLinker();
    MemorySegment getpid = linker.defaultLookup().find("getpid").orElseThrow();
    linker.downcallHandle(getpid, FunctionDescriptor.ofVoid()).invokeExact();
  }

  /** Bytes per prepared launch, once it is compiled. */
  private static double allocation() throws IOException {
    Launches.Shared shared = new Launches.Shared();
    shared.load();
    Launches launches = new Launches();
    launches.prepare(shared);
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    int batches = Work.sized(100, 1);
    long before = 0;
    for (int batch = -batches; batch < batches; batch++) {
      before = batch <= 0 ? threads.getCurrentThreadAllocatedBytes() : before;
      launches.enqueue();
    }
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    launches.stream.synchronize();
    return (double) bytes / batches / Work.BATCH;
  }

  /** The longest of 40 full collections in nanoseconds, while another thread copies or idles. */
  private static long longestCollection(boolean copying) throws InterruptedException {
    Copies copies = new Copies();
    copies.prepare();
    AtomicBoolean stop = new AtomicBoolean();
    Runnable copy =
        () -> {
          while (copying && !stop.get()) {
            copies.uploadArray();
            copies.downloadArray();
          }
        };
    Thread copier = Thread.ofPlatform().start(copy);
    long longest = 0;
    for (int i = Work.sized(-10, 0); i < Work.sized(40, 1); i++) {
      Thread.sleep(13);
      long start = System.nanoTime();
      System.gc();
      longest = i < 0 ? 0 : Math.max(longest, System.nanoTime() - start);
    }
    stop.set(true);
    copier.join();
    Reference.reachabilityFence(copies);
    return longest;
  }
}
