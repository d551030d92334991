package dev.rocmloader.tests.isolation;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rocmloader.core.Rocm;
import dev.rocmloader.core.SharedLibrary;
import dev.rocmloader.hip.Segments;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** The namespace through raw Panama, as bindings from jextract use it. */
class PanamaChecks {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final FunctionDescriptor LONG_TO_LONG =
      FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
  private static final List<Thread> CALLERS = new CopyOnWriteArrayList<>();

  private final SharedLibrary hazards = open("hazards");
  private final SymbolLookup signatures = Segments.lookup(open("signatures"));

  private static SharedLibrary open(String name) {
    return Rocm.runtime().open(Path.of(System.getProperty(name)));
  }

  @Test
  void theLookupFindsFunctionsAndDataAndChainsToOthers() {
    assertThat(signatures.find("absent")).isEmpty();
    assertThat(signatures.find("weigh\0")).isEmpty();
    MemorySegment variable = signatures.find("variable").orElseThrow().reinterpret(4);
    assertThat(variable.get(JAVA_INT, 0)).isEqualTo(11);
    assertThat(signatures.or(Segments.lookup(hazards)).find("is_letter")).isPresent();
  }

  @Test
  void aStructPassesByValueOnANewThread() throws Exception {
    StructLayout block = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(40, JAVA_LONG));
    MethodHandle reversed =
        LINKER.downcallHandle(
            signatures.find("reversed").orElseThrow(), FunctionDescriptor.of(block, block));
    Arena arena = Arena.ofAuto();
    MemorySegment in = arena.allocateFrom(JAVA_LONG, LongStream.range(0, 40).toArray());
    MemorySegment out = (MemorySegment) C.onNewThread(calling(reversed, arena, in));
    assertThat(out.toArray(JAVA_LONG))
        .containsExactly(LongStream.range(0, 40).map(i -> 39 - i).toArray());
  }

  @Test
  void variadicDoublesPassOnANewThread() throws Exception {
    MethodHandle addUp =
        LINKER.downcallHandle(
            signatures.find("add_up").orElseThrow(),
            FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE),
            Linker.Option.firstVariadicArg(1));
    assertThat(C.onNewThread(calling(addUp, 2, 1.5, 2.25))).isEqualTo(3.75);
  }

  @Test
  void virtualThreadsMayCallFromAnyCarrier() throws Exception {
    MethodHandle isLetter =
        LINKER.downcallHandle(
            Segments.lookup(hazards).find("is_letter").orElseThrow(), LONG_TO_LONG);
    Callable<Object> task =
        () -> {
          calling(isLetter, (long) 'a').call();
          Thread.sleep(1);
          return calling(isLetter, (long) 'b').call();
        };
    List<Future<Object>> results = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 500; i++) {
        results.add(threads.submit(task));
      }
    }
    assertThat(results).map(Future::resultNow).containsOnly(1L);
  }

  @Test
  void errnoIsCapturedOnlyThroughTheViewThatSharesIt() throws Exception {
    assertThat(errnoAfterSetting(77, hazards.sharingErrno())).isEqualTo(77);
    assertThat(errnoAfterSetting(78, hazards)).isNotEqualTo(78);
  }

  private static int errnoAfterSetting(long value, SharedLibrary view) throws Exception {
    MethodHandle swap =
        LINKER.downcallHandle(
            Segments.lookup(view).find("swap_errno").orElseThrow(),
            LONG_TO_LONG,
            Linker.Option.captureCallState("errno"));
    MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());
    calling(swap, state, value).call();
    return state.get(JAVA_INT, 0);
  }

  @Test
  void threadsMadeInTheNamespaceCallUpAndThenDetach() throws Exception {
    assertThat(callersStillAttached(hazards)).isZero();
  }

  /** The control's scenario. */
  public static void main(String[] unused) throws Exception {
    System.out.print("attached: " + callersStillAttached(open("hazards")));
  }

  private static long callersStillAttached(SharedLibrary hazards) throws Exception {
    MethodHandle target =
        MethodHandles.lookup().findStatic(PanamaChecks.class, "note", LONG_TO_LONG.toMethodType());
    MemorySegment upcall = LINKER.upcallStub(target, LONG_TO_LONG, Arena.global());
    for (String name : List.of("call_on_posix_thread", "call_on_c11_thread")) {
      MethodHandle start =
          LINKER.downcallHandle(
              Segments.lookup(hazards).find(name).orElseThrow(),
              FunctionDescriptor.of(JAVA_LONG, ADDRESS));
      for (int i = 0; i < 20; i++) {
        calling(start, upcall).call();
      }
    }
    assertThat(CALLERS).hasSize(40).doesNotHaveDuplicates();
    return CALLERS.stream().filter(Thread::isAlive).count();
  }

  static long note(long value) {
    CALLERS.add(Thread.currentThread());
    return value;
  }

  private static Callable<Object> calling(MethodHandle function, Object... arguments) {
    return () -> {
      try {
        return function.invokeWithArguments(arguments);
      } catch (Throwable t) {
        throw new AssertionError(t);
      }
    };
  }
}
