package dev.rocmloader.tests.hsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.rocmloader.core.internal.ffi.LocalProcess;
import dev.rocmloader.core.internal.runtime.NativeRuntime;
import dev.rocmloader.core.internal.shim.Library;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaException;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.hsa.HsaSignal;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.file.Path;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Faults become exceptions. The last check ends the first GPU's use, so this class runs last. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HsaFaultChecks extends OnHsa {
  private static final int HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS = 0x100D;

  @Test
  void anEmulatedKernelsFaultFailsTheNextWaitOnly() throws Exception {
    HsaBuffer out = zeros(gpu, 4);
    HsaSignal done = own(Hsa.newSignal(1));
    dispatch("store", out, 1L << 42, 1);
    assertThatExceptionOfType(HsaException.class)
        .isThrownBy(() -> queue.await(LONG))
        .withMessageContainingAll("The kernel store", "outside");
    dispatch("store", null, 0L, 1);
    queue.decrement(done);
    assertThatExceptionOfType(HsaException.class).isThrownBy(() -> done.await(LONG));
    dispatch("store", out, 0L, 4);
    queue.await(LONG);
    assertThat(ints(out)).containsExactly(4);
  }

  @Test
  void anErrorThatTheGpuReportsFailsThatQueueAndItsSignals() throws Exception {
    HsaBuffer out = zeros(gpu, 16);
    dispatch("own_queue", out);
    queue.await(LONG);
    long struct = contents(out).getLong(RealRocm.current() == RealRocm.DEBIAN_5_2 ? 0 : 8);
    assertThat(struct).as("The queue's address").isNotZero();
    HsaSignal done = own(Hsa.newSignal(1));
    queue.waitFor(own(Hsa.newSignal(1)));
    queue.decrement(done);
    report("fail_queue", struct);
    assertThatExceptionOfType(HsaException.class)
        .isThrownBy(() -> done.await(LONG))
        .withMessageContaining("HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS")
        .matches(e -> e.status() == HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS);
    assertThatExceptionOfType(HsaException.class).isThrownBy(() -> queue.await(LONG));
    assertThatExceptionOfType(HsaException.class).isThrownBy(() -> dispatch("count", 1));
    queue.close();
    HsaQueue next = own(gpu.newQueue());
    next.dispatch(code.kernel("count"), ONE_THREAD, 2);
    next.await(LONG);
    assertThat(ints(code.global("total"))).containsExactly(42);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aPageFaultThatTheDriverReportsEndsThatGpusUseAndNotTheProcess() throws Exception {
    HsaBuffer buffer = zeros(gpu, 4);
    queue.waitFor(own(Hsa.newSignal(1)));
    report("fault_at", 0xbad000L);
    assertThatExceptionOfType(HsaException.class)
        .isThrownBy(() -> queue.await(LONG))
        .withMessageContainingAll(gpu.toString(), "memory fault at 0xbad000");
    assertThatExceptionOfType(HsaException.class).isThrownBy(() -> ints(buffer));
    assertThatExceptionOfType(HsaException.class).isThrownBy(gpu::newQueue);
    assertThat(ints(zeros(other, 4))).containsExactly(0);
  }

  private static void report(String function, long argument) {
    Library preload = NativeRuntime.get().open(Path.of(System.getProperty("rocm.loader.preload")));
    LocalProcess.get().call(preload.require(function), argument);
  }
}
