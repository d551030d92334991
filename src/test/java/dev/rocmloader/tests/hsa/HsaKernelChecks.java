package dev.rocmloader.tests.hsa;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.Hip;
import dev.rocmloader.hip.Hiprtc;
import dev.rocmloader.hip.Length;
import dev.rocmloader.hsa.Agent;
import dev.rocmloader.hsa.Hsa;
import dev.rocmloader.hsa.HsaBuffer;
import dev.rocmloader.hsa.HsaGrid;
import dev.rocmloader.hsa.HsaKernel;
import dev.rocmloader.hsa.HsaQueue;
import dev.rocmloader.hsa.HsaSignal;
import dev.rocmloader.hsa.MemoryPool;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What kernels compute through HSA. These run on every version of ROCm. */
class HsaKernelChecks extends OnHsa {
  @Test
  void saxpyRunsOnEachGpuInItsMemoryAndTheHosts() throws Exception {
    int n = 1000;
    for (Agent agent : Hsa.gpus()) {
      HsaBuffer x = own(Hsa.host().allocate(4 * n));
      HsaBuffer y = zeros(agent, 4 * n);
      FloatBuffer xs = x.asByteBuffer().asFloatBuffer();
      IntStream.range(0, n).forEach(i -> xs.put(i, i));
      HsaKernel saxpy = own(agent.load(codeFor(agent))).kernel("saxpy");
      HsaQueue its = own(agent.newQueue());
      its.dispatch(saxpy, HsaGrid.covering(n), n, 2f, x, y);
      its.dispatch(saxpy, HsaGrid.covering(n).withBlock(96), n, 0.5f, x, y);
      its.await(LONG);
      FloatBuffer ys = contents(y).asFloatBuffer();
      assertThat(IntStream.range(0, n)).allMatch(i -> ys.get(i) == 2.5f * i);
    }
  }

  record Job(@Length(2) int[] terms, HsaBuffer out) {}

  @Test
  void aNameExpressionTakesARecordWithABuffer() throws Exception {
    String source =
        """
        struct Job { int terms[2]; int *out; };
        template <int N> __global__ void sum(Job job) { *job.out = N + job.terms[0] + job.terms[1]; }
        """;
    byte[] saved =
        Hiprtc.source(source)
            .nameExpression("sum<100>")
            .target(gpu.isas().get(0))
            .compile()
            .bytes();
    HsaKernel sum = own(gpu.load(saved)).kernel("sum<100>");
    HsaBuffer out = zeros(gpu, 4);
    queue.dispatch(sum, ONE_THREAD, new Job(new int[] {20, 3}, out));
    assertThat(ints(out)).containsExactly(123);
    out.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> queue.dispatch(sum, ONE_THREAD, new Job(new int[2], out)))
        .withMessageContaining("closed buffer");
  }

  @Test
  void everyTypeOfArgumentArrives() throws Exception {
    HsaBuffer out = zeros(gpu, 56);
    ByteBuffer pair = bytes(20).put(4, (byte) 5).putDouble(12, 6.5).position(4);
    dispatch("mixed", true, (byte) -2, (short) -300, 4.25, pair, 1L << 40, out);
    queue.dispatch(code.kernel("store_if"), ONE_THREAD, (Object[]) null);
    queue.await(LONG);
    double[] values = new double[7];
    contents(out).asDoubleBuffer().get(values);
    assertThat(values).containsExactly(1, -2, -300, 4.25, 5, 6.5, 0x1p40);
    assertThat(pair.position()).isEqualTo(4);
  }

  @Test
  void hiddenArgumentsGiveTheGridInThreeDimensions() throws Exception {
    HsaBuffer out = zeros(gpu, 4 * 24 * 30);
    queue.dispatch(code.kernel("geometry"), HsaGrid.blocks(2, 3, 4).withBlock(5, 3, 2), out);
    queue.await(LONG);
    assertThat(ints(out)).isEqualTo(IntStream.range(0, 24 * 30).map(i -> 4000 + i / 30).toArray());
  }

  @Test
  void dynamicLdsComesAfterTheKernelsOwn() throws Exception {
    HsaBuffer data = own(Hsa.host().allocate(256));
    data.asByteBuffer().asIntBuffer().put(IntStream.range(0, 64).toArray());
    queue.dispatch(code.kernel("reverse"), HsaGrid.blocks(1).withLds(256), data);
    queue.await(LONG);
    assertThat(ints(data)).isEqualTo(IntStream.range(0, 64).map(i -> 1063 - i).toArray());
  }

  @Test
  void aVariableStartsWithItsValueAndIsSharedWithKernels() throws Exception {
    HsaBuffer total = code.global("total");
    assertThat(ints(total)).containsExactly(40);
    total.upload(bytes(4).putInt(0, 100));
    total.close();
    dispatch("count", 11);
    queue.await(LONG);
    assertThat(ints(total)).containsExactly(111);
  }

  @Test
  void copiesOfOddSizesAndOffsetsArriveBetweenAllAgents() {
    for (int size : new int[] {0, 1, 7, 4099, (2 << 20) + 13}) {
      byte[] data = new byte[size];
      new Random(size).nextBytes(data);
      HsaBuffer last = own(gpu.allocate(size + 3)).slice(3, size);
      last.upload(ByteBuffer.wrap(data).asReadOnlyBuffer().order(LITTLE_ENDIAN));
      int offset = 0;
      for (Agent agent : List.of(gpu, other, Hsa.host(), Hsa.host(), gpu)) {
        HsaBuffer whole = zeros(agent, size + 8);
        HsaBuffer next = whole.slice(++offset, size);
        next.copyFrom(last);
        byte[] expected = bytes(size + 8).put(offset, data).array();
        assertThat(Arrays.mismatch(contents(whole).array(), expected)).isEqualTo(-1);
        last = next;
      }
    }
  }

  @Test
  void everyPoolThatAllowsItGivesMemoryThatAKernelCanWrite() throws Exception {
    for (Agent agent : List.of(Hsa.host(), gpu)) {
      for (MemoryPool pool : agent.pools()) {
        if (pool.allocatable()) {
          HsaBuffer buffer = own(pool.allocate(4));
          dispatch("store", buffer, 0L, 9);
          queue.await(LONG);
          assertThat(ints(buffer)).containsExactly(9);
          assertThat(buffer.agent()).isSameAs(agent);
        } else {
          assertThatIllegalArgumentException().isThrownBy(() -> pool.allocate(4));
        }
      }
    }
  }

  @Test
  void aKernelWritesToAnotherGpusMemoryOnceThatIsAllowed() throws Exception {
    HsaBuffer theirs = zeros(other, 8);
    theirs.slice(0, 1).allowAccess(gpu);
    theirs.allowAccess(gpu);
    dispatch("store", theirs, 1L, 9);
    queue.await(LONG);
    assertThat(ints(theirs)).containsExactly(0, 9);
  }

  @Test
  void signalsOrderTheQueuesOfTwoGpusAndTheHost() throws Exception {
    HsaBuffer out = zeros(Hsa.host(), 4);
    HsaSignal start = own(Hsa.newSignal(1));
    HsaSignal stored = own(Hsa.newSignal(2));
    HsaSignal done = own(Hsa.newSignal(1));
    HsaQueue second = own(other.newQueue());
    second.waitFor(stored);
    second.dispatch(own(other.load(codeFor(other))).kernel("store"), ONE_THREAD, out, 0L, 2);
    second.decrement(done);
    queue.waitFor(start);
    dispatch("store", out, 0L, 1);
    queue.decrement(stored);
    assertThatExceptionOfType(TimeoutException.class)
        .isThrownBy(() -> stored.await(SHORT))
        .withMessageContaining("value is still 2");
    assertThat(out.asByteBuffer().getInt(0)).isZero();
    start.set(0);
    assertThat(stored.await(value -> value < 2, LONG)).isEqualTo(1);
    assertThat(out.asByteBuffer().getInt(0)).isOne();
    assertThat(second.pending()).isEqualTo(3);
    stored.add(-1);
    done.await(LONG);
    assertThat(ints(out)).containsExactly(2);
  }

  @Test
  void hipWorksOnTheSameMemory() throws Exception {
    Device device = Hip.device(0);
    HsaBuffer ours = zeros(gpu, 8);
    DeviceBuffer hips = own(device.upload(new int[1]));
    own(device.load(codeFor(gpu)))
        .kernel("store")
        .launch(Grid.blocks(1).withBlock(1), bytes(8).putLong(0, ours.address()), 1L, 5);
    device.synchronize();
    dispatch("store", bytes(8).putLong(0, hips.address()), 0L, 6);
    queue.await(LONG);
    int[] value = new int[1];
    hips.download(value);
    assertThat(ints(ours)).containsExactly(0, 5);
    assertThat(value).containsExactly(6);
  }

  @Test
  void argumentsAreConvertedSpreadAndCheckedAsInHip() throws Exception {
    record Span(int length, HsaBuffer data) {}
    record Turned(HsaBuffer data, int length) {}
    String source = "__global__ void put(float a, int length, float *data) { *data = a * length; }";
    HsaKernel put = own(gpu.load(Hiprtc.compile(source, gpu.isas().get(0)).bytes())).kernel("put");
    HsaBuffer out = zeros(gpu, 4);
    queue.dispatch(put, ONE_THREAD, 3, new Span(2, out));
    assertThat(contents(out).getFloat(0)).isEqualTo(6);
    assertThatThrownBy(() -> queue.dispatch(put, ONE_THREAD, 3, 2f, out))
        .hasMessageContaining("(length) of put is int");
    assertThatThrownBy(() -> queue.dispatch(put, ONE_THREAD, 3, new Turned(out, 2)))
        .hasMessageContaining("int length");
    assertThatThrownBy(() -> out.upload(ByteBuffer.allocate(4))).hasMessageContaining("big-endian");
  }
}
