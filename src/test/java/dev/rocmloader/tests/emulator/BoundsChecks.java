package dev.rocmloader.tests.emulator;

import static dev.rocmloader.tests.emulator.OnEmulator.ONE_THREAD;
import static dev.rocmloader.tests.emulator.OnEmulator.ints;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rocmloader.core.CheckStatus;
import dev.rocmloader.core.Rocm;
import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.Grid;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.junit.OnEachGpu;
import dev.rocmloader.tests.harness.RealRocm;
import java.nio.ByteBuffer;
import java.util.List;

/** Accesses outside buffers, variables and stacks. */
class BoundsChecks extends OnBugs {
  private static final Grid PLANES = Grid.blocks(1, 3).withBlock(8, 16);

  BoundsChecks() {
    super("bugs.hip");
  }

  @CheckStatus
  interface RawHip {
    void hipMalloc(long[] address, long bytes);

    void hipFree(long address);
  }

  @OnEachGpu
  void aMillionElementsDoNotFitInBuffersOfThree(Device gpu) {
    int n = 1_000_000;
    DeviceBuffer x = own(gpu.upload(new float[3]));
    DeviceBuffer y = own(gpu.upload(new float[3]));
    assertThat(faultOf(gpu, "saxpy", Grid.covering(n), n, 2f, x, y))
        .contains(
            "read 4 bytes at 0x",
            "past the end of a buffer of 12 bytes",
            "(offset 12)",
            "block (0, 0, 0), thread (3, 0, 0)",
            at("saxpy"));
  }

  @OnEachGpu
  void everyKindOfBufferIsCheckedToTheByte(Device gpu) {
    for (GpuBuffer buffer :
        List.of(
            own(gpu.allocate(13)),
            own(gpu.allocate(512)),
            own(gpu.allocate((4 << 20) + 1)),
            own(gpu.allocatePinned(13)),
            own(gpu.allocateManaged(13)),
            own(gpu.register(ByteBuffer.allocateDirect(64).slice(16, 13).order(LITTLE_ENDIAN))))) {
      long size = buffer.size();
      String named = "a buffer of %d bytes at %#x".formatted(size, buffer.address());
      run(gpu, "set_byte", PLANES, buffer, 0L);
      run(gpu, "set_byte", PLANES, buffer, size - 1);
      assertThat(faultOf(gpu, "set_byte", PLANES, buffer, size))
          .contains(
              "wrote 1 byte at %#x".formatted(buffer.address() + size),
              "past the end of " + named,
              "block (0, 2, 0), thread (5, 9, 0)",
              at("set_byte"));
      assertThat(faultOf(gpu, "set_byte", PLANES, buffer, -1L))
          .contains("before the start of " + named, "(offset -1)");
    }
  }

  @OnEachGpu
  void anEmptyBufferHasNoByte(Device gpu) {
    assertThat(faultOf(gpu, "set_byte", PLANES, own(gpu.allocate(0)), 0L))
        .contains("a buffer of 0 bytes");
  }

  @OnEachGpu
  void memoryFromHipItselfIsCheckedToo(Device gpu) {
    RawHip hip = Rocm.runtime().open("amdhip64").bind(RawHip.class);
    long[] address = new long[1];
    gpu.defaultStream().enqueue(unused -> hip.hipMalloc(address, 13));
    run(gpu, "set_at", ONE_THREAD, address[0] + 12);
    assertThat(faultOf(gpu, "set_at", ONE_THREAD, address[0] + 13))
        .contains("past the end of a buffer of 13 bytes");
    zeros(gpu, 1).close(); // The pool then has what faultOf needs, and takes no freed address.
    hip.hipFree(address[0]);
    assertThat(faultOf(gpu, "set_at", ONE_THREAD, address[0]))
        .contains("in a closed buffer of 13 bytes");
  }

  @OnEachGpu
  void aClosedBufferIsAFaultThoughItsMemoryIsKept(Device gpu) {
    HostBuffer pinned = gpu.allocatePinned(5000);
    ByteBuffer view = pinned.asByteBuffer();
    for (GpuBuffer buffer : List.of(gpu.allocate(5000), pinned)) {
      long address = buffer.address();
      buffer.close();
      assertThat(faultOf(gpu, "set_at", ONE_THREAD, address + 8))
          .contains("in a closed buffer of 5000 bytes", "(offset 8)");
    }
    assertThat(view.get(8)).isZero();
  }

  @OnEachGpu
  void pooledMemoryHasTheSizeOfItsPresentBuffer(Device gpu) {
    long address;
    try (DeviceBuffer first = gpu.allocate(3000)) {
      address = first.address();
    }
    DeviceBuffer second = own(gpu.allocate(2900));
    assertThat(second.address()).isEqualTo(address);
    run(gpu, "set_at", ONE_THREAD, address + 2899);
    assertThat(faultOf(gpu, "set_at", ONE_THREAD, address + 2900))
        .contains("past the end of a buffer of 2900 bytes");
  }

  @OnEachGpu
  void aCloseInStreamOrderSparesTheWorkBeforeIt(Device gpu) {
    GpuStream stream = own(gpu.newStream());
    HostBuffer flag = own(gpu.allocatePinned(4));
    DeviceBuffer out = zeros(gpu, 1);
    flag.asByteBuffer().putInt(0, 0);
    stream.allocate(2000).close();
    module(gpu).kernel("set_byte").launch(stream, PLANES, out, 1L);
    module(gpu).kernel("wait_then_set").launch(stream, ONE_THREAD, flag, out);
    for (long size = 2000; size > 1960; size--) {
      try (DeviceBuffer passing = stream.allocate(size)) {
        module(gpu).kernel("set_byte").launch(stream, PLANES, passing, size - 1);
      }
    }
    flag.asByteBuffer().putInt(0, 1);
    stream.synchronize();
    assertThat(ints(out)).containsExactly(1);
  }

  @OnEachGpu
  void aScalarLoadAndAnAtomicAreChecked(Device gpu) {
    DeviceBuffer three = zeros(gpu, 3);
    assertThat(faultOf(gpu, "get_int", ONE_THREAD, three, 3, zeros(gpu, 1)))
        .contains("read 4 bytes", "(offset 12)", at("fetch") + " called from " + at("get_int"));
    assertThat(faultOf(gpu, "count_at", ONE_THREAD, three, 3))
        .contains("atomically updated 4 bytes", "past the end of a buffer of 12 bytes");
  }

  @OnEachGpu
  void aLoadThatEndsOutsideCountsOnlyIfThatPartIsUsed(Device gpu) {
    DeviceBuffer three = own(gpu.upload(new int[] {1, 20, 300}));
    DeviceBuffer out = zeros(gpu, 2);
    run(gpu, "sum_of_first", ONE_THREAD, three, 3, out);
    assertThat(ints(out)[0]).isEqualTo(321);
    assertThat(faultOf(gpu, "sum_of_first", ONE_THREAD, three, 4, out))
        .contains("read 16 bytes", "a buffer of 12 bytes", "The value reached global memory at");
  }

  @OnEachGpu
  void anAtomicOnTheLastShortMayReachOverTheEnd(Device gpu) {
    DeviceBuffer three = own(gpu.upload(new short[3]));
    run(gpu, "count_short", BLOCK, three, 2);
    short[] counts = new short[3];
    three.download(counts);
    assertThat(counts).containsExactly(0, 0, 128);
    assertThat(faultOf(gpu, "count_short", BLOCK, three, 3)).contains("a buffer of 6 bytes");
  }

  @OnEachGpu
  void aDescriptorThatIsLargerThanItsBufferDoesNotHideAnOverrun(Device gpu) {
    assumeTrue(RealRocm.current() == RealRocm.DEBIAN_7_2, "older compilers lack the builtin");
    DeviceBuffer three = zeros(gpu, 3);
    run(gpu, "set_through_descriptor", BLOCK, three, 12);
    assertThat(ints(three)).containsOnly(1);
    assertThat(faultOf(gpu, "set_through_descriptor", BLOCK, three, 16))
        .contains("past the end of a buffer of 12 bytes", "thread (3, 0, 0)", "\"buffer_store");
  }

  @OnEachGpu
  void aVariableIsNamed(Device gpu) {
    run(gpu, "set_table", ONE_THREAD, 4);
    assertThat(faultOf(gpu, "set_table", ONE_THREAD, 5))
        .contains("past the end of the variable table of 20 bytes");
  }

  @OnEachGpu
  void scratchHasBounds(Device gpu) {
    DeviceBuffer out = zeros(gpu, 1);
    run(gpu, "scratch_at", ONE_THREAD, 31, 31, out);
    assertThat(ints(out)).containsExactly(7);
    assertThat(faultOf(gpu, "scratch_at", ONE_THREAD, 64, 0, out))
        .contains("wrote 4 bytes", "bytes of scratch memory", at("scratch write"));
    assertThat(faultOf(gpu, "scratch_at", ONE_THREAD, 0, -8, out))
        .contains("read 4 bytes", "bytes of scratch memory", at("scratch read"));
  }

  @OnEachGpu
  void withoutTheCheckAnOverrunPassesAsOnACard(Device gpu) {
    set("checks", "off");
    DeviceBuffer small = own(gpu.allocate(13));
    run(gpu, "set_byte", PLANES, small, 13L);
    assertThat(faultOf(gpu, "set_byte", PLANES, small, 1L << 44))
        .contains("outside the GPU's memory");
  }
}
