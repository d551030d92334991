package dev.rocmloader.tests.gpu;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rocmloader.hip.Device;
import dev.rocmloader.hip.DeviceBuffer;
import dev.rocmloader.hip.GpuBuffer;
import dev.rocmloader.hip.GpuEvent;
import dev.rocmloader.hip.GpuGraph;
import dev.rocmloader.hip.GpuModule;
import dev.rocmloader.hip.GpuStream;
import dev.rocmloader.hip.HostBuffer;
import dev.rocmloader.hip.HostData;
import dev.rocmloader.hip.Kernel;
import dev.rocmloader.hip.Launch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class MisuseChecks extends OnGpu {
  @Test
  void aClosedBufferIsRefusedEverywhere() {
    DeviceBuffer open = own(gpu.allocate(8));
    for (GpuBuffer closed : List.of(gpu.allocate(8), stream.allocate(8), gpu.allocatePinned(8))) {
      GpuBuffer slice = closed.slice(0, 8);
      Launch launch = module.kernel("append").prepare(ONE_THREAD, slice, 1);
      closed.close();
      closed.close();
      allClosed(
          closed::address,
          () -> closed.slice(0, 1),
          () -> slice.upload(new byte[1]),
          () -> slice.download(new byte[1]),
          () -> slice.downloadAsync(HostData.of(new byte[1]), stream),
          () -> slice.fill8(0, stream),
          () -> slice.copyFrom(open),
          () -> open.copyFrom(slice),
          () -> append(stream, slice, 1),
          () -> launch.run(stream));
    }
  }

  @Test
  void aClosedModuleEndsItsKernelsAndGlobals() {
    Kernel kernel = module.kernel("nothing");
    Launch launch = kernel.prepare(ONE_THREAD);
    DeviceBuffer global = module.global("counter");
    module.close();
    allClosed(
        () -> kernel.launch(ONE_THREAD),
        launch::run,
        () -> kernel.blocksPerMultiprocessor(64, 0),
        () -> module.kernel("nothing"),
        module::kernelNames,
        () -> bytesOf(global));
  }

  @Test
  void closedStreamsEventsAndGraphsAreRefused() {
    GpuEvent event = gpu.newEvent();
    GpuGraph graph = stream.capture(() -> module.kernel("nothing").launch(stream, ONE_THREAD));
    for (int twice = 0; twice < 2; twice++) {
      event.close();
      graph.close();
    }
    allClosed(
        event::synchronize,
        event::isDone,
        () -> stream.record(event),
        () -> stream.waitFor(event),
        () -> graph.run(stream));
    stream.close();
    allClosed(
        stream::synchronize,
        stream::isDone,
        stream::whenDone,
        stream::handle,
        () -> stream.allocate(1),
        () -> own(gpu.allocate(1)).upload(new byte[0], stream),
        () -> module.kernel("nothing").launch(stream, ONE_THREAD));
  }

  @Test
  void closeRacingWithUseIsAnExceptionAtWorst() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(3);
    for (int round = 0; round < 24; round++) {
      GpuModule code = gpu.load(code());
      GpuStream queue = gpu.newStream();
      DeviceBuffer buffer = round % 2 == 0 ? gpu.allocate(1 << 16) : queue.allocate(1 << 16);
      Kernel kernel = code.kernel("append");
      CountDownLatch running = new CountDownLatch(3);
      List<Future<?>> users = new ArrayList<>();
      for (Runnable use :
          List.<Runnable>of(
              () -> kernel.launch(queue, ONE_THREAD, buffer, 1),
              () -> kernel.launch(stream, ONE_THREAD, buffer, 1),
              () -> buffer.download(new byte[1 << 16], queue))) {
        users.add(
            threads.submit(
                () -> {
                  use.run();
                  running.countDown();
                  for (int uses = 1; true; uses++) {
                    use.run();
                    // The emulator would take seconds over a full queue.
                    if (uses % 100 == 0 && gpu.info().emulated()) {
                      gpu.synchronize();
                    }
                  }
                }));
      }
      assertThat(running.await(1, TimeUnit.MINUTES)).isTrue();
      List<AutoCloseable> victims = new ArrayList<>(List.of(code, queue, buffer));
      Collections.rotate(victims, round);
      for (AutoCloseable victim : victims) {
        victim.close();
      }
      for (Future<?> user : users) {
        assertThatThrownBy(user::get)
            .cause()
            .isInstanceOf(IllegalStateException.class)
            .hasMessageContaining("closed");
      }
    }
    threads.shutdown();
    gpu.synchronize();
  }

  @Test
  void copiesOutOfBoundsChangeNothing() {
    DeviceBuffer small = own(gpu.upload(new byte[] {1, 2, 3}));
    DeviceBuffer large = own(gpu.allocate(4));
    for (Runnable misuse :
        List.<Runnable>of(
            () -> small.upload(new int[1]),
            () -> small.download(new int[1]),
            () -> small.uploadAsync(HostData.of(new byte[4]), stream),
            () -> small.copyFrom(large),
            () -> small.slice(2, 2),
            () -> small.slice(-1, 1),
            () -> small.slice(1, Long.MAX_VALUE),
            () -> HostData.of(new int[1]).slice(4, 4))) {
      assertThatIndexOutOfBoundsException().isThrownBy(misuse::run);
    }
    for (Runnable misuse :
        List.<Runnable>of(
            () -> gpu.allocate(-1),
            () -> small.fill16(0, stream),
            () -> large.slice(1, 2).fill16(0, stream),
            () -> small.slice(1, 2).copyFrom(small.slice(0, 2)),
            () ->
                small.download(
                    HostData.of(ByteBuffer.allocate(1).asReadOnlyBuffer().order(LITTLE_ENDIAN))),
            () -> gpu.register(ByteBuffer.allocate(1).order(LITTLE_ENDIAN)))) {
      assertThatIllegalArgumentException().isThrownBy(misuse::run);
    }
    assertThat(bytesOf(small)).containsExactly(1, 2, 3);
  }

  @Test
  void whatBelongsToAnotherDeviceIsRefused() {
    Device other = anotherDevice();
    DeviceBuffer foreign = own(other.allocate(8));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> append(stream, foreign, 1))
        .withMessageContainingAll("Argument 0", "append", "device 1", "device 0");
    assertThatIllegalArgumentException().isThrownBy(() -> foreign.fill8(0, stream));
    assertThatIllegalArgumentException().isThrownBy(() -> foreign.upload(new byte[1], stream));
    assertThatIllegalArgumentException().isThrownBy(() -> stream.record(own(other.newEvent())));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> module.kernel("nothing").launch(other.defaultStream(), ONE_THREAD));
  }

  @Test
  void hostMemoryOutlivesACloseOrCollectionDuringACopy() throws Exception {
    byte[] sent = randomBytes(1 << 20);
    HostBuffer pinned = gpu.allocatePinned(sent.length);
    ByteBuffer view = pinned.asByteBuffer().put(0, sent).order(LITTLE_ENDIAN);
    HostBuffer dropped =
        gpu.register(ByteBuffer.allocateDirect(sent.length).put(0, sent).order(LITTLE_ENDIAN));
    DeviceBuffer first = own(gpu.allocate(sent.length));
    DeviceBuffer second = own(gpu.allocate(sent.length));
    first.copyFrom(dropped); // The first copy may wait for the whole device.

    Runnable release = block(stream);
    first.copyFrom(pinned, stream);
    second.copyFrom(dropped, stream);
    dropped = null;
    System.gc();
    CompletableFuture<Void> closing = CompletableFuture.runAsync(pinned::close);
    assertThat(closing).failsWithin(Duration.ofMillis(50));
    release.run();
    closing.get(1, TimeUnit.MINUTES);
    assertThat(bytesOf(first)).isEqualTo(sent);
    assertThat(bytesOf(second)).isEqualTo(sent);
    assertThat(view).isEqualTo(ByteBuffer.wrap(sent));
  }

  private static void allClosed(Runnable... uses) {
    for (Runnable use : uses) {
      assertThatIllegalStateException().isThrownBy(use::run).withMessageContaining("closed");
    }
  }
}
