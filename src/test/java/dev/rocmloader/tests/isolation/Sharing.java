package dev.rocmloader.tests.isolation;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.RocmRuntime;
import dev.rocmloader.core.internal.ffi.Cell;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Scenarios in which several parties want the runtime. Arguments: its name, then its own. */
public final class Sharing {
  private final List<String> arguments;

  private Sharing(List<String> arguments) {
    this.arguments = arguments;
  }

  public static void main(String[] words) throws Exception {
    Sharing sharing = new Sharing(List.of(words).subList(1, words.length));
    System.out.print(Sharing.class.getDeclaredMethod(words[0]).invoke(sharing));
  }

  /** Two threads in each of eight class loaders, all at once. */
  String race() throws Exception {
    CyclicBarrier start = new CyclicBarrier(16);
    List<Callable<String>> racers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      ClassLoader loader = Application.newLoader(0);
      Callable<String> racer =
          () -> {
            start.await();
            return Application.runIn(loader, Application.class);
          };
      racers.addAll(List.of(racer, racer));
    }
    ExecutorService threads = Executors.newFixedThreadPool(racers.size());
    Set<String> answers = new HashSet<>();
    for (Future<String> answer : threads.invokeAll(racers)) {
      answers.add(answer.get());
    }
    threads.shutdown();
    return answers + " " + copies();
  }

  private static String copies() throws Exception {
    return "shims=" + C.mapped("loader-shim").size() + " hips=" + C.mapped("libamdhip64").size();
  }

  String redeploy() throws Exception {
    Set<String> answers = new HashSet<>();
    List<Reference<ClassLoader>> loaders = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      try (URLClassLoader loader = Application.newLoader(0)) {
        answers.add(Application.runIn(loader, GpuApplication.class));
        loaders.add(new WeakReference<>(loader));
      }
    }
    // JNA's cleaner thread lingers for half a minute after its last object.
    for (int i = 0; i < 300 && !loaders.isEmpty(); i++) {
      System.gc();
      Thread.sleep(300);
      loaders.removeIf(loader -> loader.refersTo(null));
    }
    return answers + " " + copies() + " uncollected=" + loaders.size();
  }

  /** The first class path entry has another version's shim, which only the first copy sees. */
  String twoVersions() throws Exception {
    return Application.runIn(Application.newLoader(0), Application.class)
        + "\n"
        + Application.runIn(Application.newLoader(1), Application.class)
        + "\n"
        + copies();
  }

  String secondCopyWithSetting() throws Exception {
    Rocm.runtime();
    System.setProperty("rocm.loader." + arguments.get(0), arguments.get(1));
    return Application.runIn(Application.newLoader(0), Application.class);
  }

  String secondCopyAfterUpgrade() throws Exception {
    String first = new Application().call();
    Files.move(Rocm.runtime().folder(), Path.of(arguments.get(0)));
    return first + "\n" + Application.runIn(Application.newLoader(0), Application.class);
  }

  String reconfigure() {
    RocmRuntime first = Rocm.runtime();
    Rocm.configure().set("path", first.folder().toString()).set("isolation", "namespace").apply();
    try {
      Rocm.configure().set("path", arguments.get(0)).apply();
      return "accepted";
    } catch (IllegalStateException e) {
      return e.getMessage() + "\nstill " + Rocm.runtime().folder();
    }
  }

  /** The library is an owner of HIP, or HIP itself. */
  String adoptAfterSystemLoad() throws Exception {
    System.load(arguments.get(0));
    return adopt();
  }

  String adoptAfterDlopen() throws Exception {
    C.host("dlopen", arguments.get(0), C.RTLD_NOW);
    return adopt();
  }

  private static String adopt() throws Exception {
    RocmRuntime runtime = Rocm.runtime();
    long create = runtime.open("hiprtc").require("hiprtcCreateProgram");
    long status = C.onNewThread(() -> C.call(create, new Cell(), "int x;", "k.hip", 0, 0, 0));
    runtime.open("hsa-runtime64").require("hsa_init");
    return String.format(
        "%s%nstatus=%d hips=%d hsas=%d libcs=%d",
        runtime,
        (int) status,
        C.mapped("libamdhip64").size(),
        C.mapped("libhsa-runtime64").size(),
        C.mapped("/libc.so").size());
  }

  String offer() throws Exception {
    long borrow = C.host("dlsym", C.host("dlopen", arguments.get(0), C.RTLD_NOW), "borrow");
    long before = C.call(borrow);
    Path ours = Rocm.runtime().open("amdhip64").path();
    return C.onNewThread(
        () -> {
          long hip = C.call(borrow);
          // These pointers have no guard; asking for the handle has prepared this thread.
          long letter = C.call(C.host("dlsym", hip, "isalpha"), (int) 'a');
          Cell space = new Cell();
          C.host("dlinfo", hip, 1 /* RTLD_DI_LMID */, space);
          long again = C.host("dlmopen", space.asLong(), ours.toString(), C.RTLD_NOW);
          return String.format(
              "before=%d same=%b usable=%b %s", before, again == hip, (int) letter != 0, copies());
        });
  }
}
